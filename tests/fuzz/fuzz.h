/* The entry point that libFuzzer calls. scripts/fuzz builds and runs the targets. */
#ifndef MADWARP_TESTS_FUZZ_FUZZ_H
#define MADWARP_TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
