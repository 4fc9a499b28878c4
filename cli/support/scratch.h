/* Temporary folders. */
#ifndef MADWARP_CLI_SUPPORT_SCRATCH_H
#define MADWARP_CLI_SUPPORT_SCRATCH_H

#include <glib.h>

/* A new folder under TMPDIR. */
char *scratch_make(GError **error);

/* Removes the folder with all that it holds, and frees `folder`. */
void scratch_remove(char *folder);

#endif
