/* One line of progress on standard error, shown only if that is a terminal. */
#ifndef MADWARP_CLI_SUPPORT_PROGRESS_H
#define MADWARP_CLI_SUPPORT_PROGRESS_H

#include <glib.h>

/* Replaces the line with "[step/total] what". */
void progress_show(guint step, guint total, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Erases the line. Call it before printing anything else. */
void progress_clear(void);

#endif
