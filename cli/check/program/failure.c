/* A harness is a short program, which ends at its first failure. */
#include "cli/check/program/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void harness_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}

void *harness_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        harness_fail("out of memory: ask for fewer points");
    return memory;
}
