/* Temporary folders, and the outside programs that work in them. */
#ifndef MADWARP_CLI_SCRATCH_H
#define MADWARP_CLI_SCRATCH_H

#include <glib.h>

/* A new folder under TMPDIR. */
char *scratch_make(GError **error);

/* Removes the folder with all that it holds, and frees `folder`. */
void scratch_remove(char *folder);

/* Runs a program from PATH in `folder`, or here if that is NULL. `command` ends with NULL. If the program
 * fails, the error holds the end of what it wrote to standard error. A make that it starts is no part of the
 * caller's. */
gboolean scratch_run(const char *folder, const char *const *command, GError **error);
/* The same, with its temporary files in `folder` too: hipcc leaves some behind. */
gboolean scratch_run_confined(const char *folder, const char *const *command, GError **error);

/* The same here, in the C locale. Returns what the program printed, or NULL. */
char *scratch_output(const char *const *command, GError **error);

#endif
