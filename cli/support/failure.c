/* How the work of a command fails. */
#include "cli/support/failure.h"

gboolean command_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(COMMAND_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
}
