/* How the run time reports a failure to its caller. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

int madwarp_error_set(madwarp_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return -1;
}
