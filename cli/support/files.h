/* Copying files, and making and removing folders. */
#ifndef MADWARP_CLI_SUPPORT_FILES_H
#define MADWARP_CLI_SUPPORT_FILES_H

#include <glib.h>

/* Replaces `to`. It gets the mode of `from` if `keeps_mode`, and otherwise that of any new file. */
gboolean files_copy(const char *from, const char *to, gboolean keeps_mode, GError **error);

/* Removes a file, or a folder with all that it holds. Links are not followed. A missing one is no error. */
gboolean files_remove(const char *path, GError **error);

/* A new folder under TMPDIR. */
char *files_make_scratch(GError **error);
/* Removes the folder, and frees `folder`. */
void files_remove_scratch(char *folder);

#endif
