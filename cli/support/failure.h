/* How the work of a command fails. A message names the cause and the cure. */
#ifndef MADWARP_CLI_SUPPORT_FAILURE_H
#define MADWARP_CLI_SUPPORT_FAILURE_H

#include "cli/support/glib_additions.h"

#define COMMAND_ERROR g_quark_from_static_string("madwarp")

/* Sets `error` and returns FALSE. */
gboolean command_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
