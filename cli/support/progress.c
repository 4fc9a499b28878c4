/* One line of progress on standard error, shown only if that is a terminal. */
#include "cli/support/progress.h"

#include <unistd.h>

void progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        g_printerr("\r\033[K");
}

void progress_show(guint step, guint total, const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_clear();
    g_printerr("[%u/%u] %s", step, total, what);
}
