/* What the subcommands of `madwarp` have in common. */
#ifndef MADWARP_CLI_COMMANDS_COMMAND_H
#define MADWARP_CLI_COMMANDS_COMMAND_H

#include "cli/support/glib_additions.h"

/* The domain of the tool's errors. A message names the cause and the cure. */
#define COMMAND_ERROR g_quark_from_static_string("madwarp")

/* A subcommand gets its own name as argv[0] and returns the exit status. If it sets `error`, main() prints
 * the message and exits with status 2. */
typedef int command_function(int argc, char **argv, GError **error);

/* Sets `error` and returns FALSE. */
gboolean command_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Parses `entries`, --help and --version, and returns the one DIR argument, or NULL after an error. */
const char *command_parse(int argc, char **argv, const char *summary, const GOptionEntry *entries,
                          GError **error);

void command_print_version(void);

#endif
