/* Outside programs, such as make and the compilers. */
#ifndef MADWARP_CLI_SUPPORT_TOOL_H
#define MADWARP_CLI_SUPPORT_TOOL_H

#include <glib.h>

/* Runs a program from PATH in `folder`, or here if that is NULL. `command` ends with NULL. If the program
 * fails, the error holds the end of what it wrote to standard error. A make that it starts is no part of the
 * caller's. */
gboolean tool_run(const char *folder, const char *const *command, GError **error);
/* The same, with its temporary files in `folder` too: hipcc leaves some behind. */
gboolean tool_run_confined(const char *folder, const char *const *command, GError **error);

/* The same here, in the C locale. Returns what the program printed, or NULL. */
char *tool_output(const char *const *command, GError **error);

/* A command line: $CC, or else the first of cc, gcc and clang that is on PATH. */
const char *tool_c_compiler(void);

#endif
