/* A harness is a short program, which ends at its first failure. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_FAILURE_H
#define MADWARP_CLI_CHECK_PROGRAM_FAILURE_H

#include <stddef.h>

/* Prints the message and ends the program with status 2. */
_Noreturn void harness_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, which lasts until the program ends. */
void *harness_allocate(size_t count, size_t size);

#endif
