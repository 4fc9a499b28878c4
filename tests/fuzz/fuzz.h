/* The entry point that libFuzzer calls. scripts/fuzz builds and runs the targets. */
#ifndef MADWARP_TESTS_FUZZ_FUZZ_H
#define MADWARP_TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* GLib's way waits for the disk. */
static inline void replace_file(const char *path, const void *contents, size_t size)
{
    FILE *file = fopen(path, "w");
    if (!file || fwrite(contents, 1, size, file) != size || fclose(file) != 0)
        abort();
}

#endif
