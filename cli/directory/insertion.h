/* Lines that madwarp adds to one of MadGraph's files, and can take out again byte for byte. */
#ifndef MADWARP_CLI_DIRECTORY_INSERTION_H
#define MADWARP_CLI_DIRECTORY_INSERTION_H

#include <glib.h>

typedef struct insertion {
    const char *path;   /* within a directory or an installation */
    const char *text;   /* it starts with a line end of its own, so that taking it away restores any file */
    const char *anchor; /* in a script, what the text goes in front of; otherwise NULL, for the file's end */
} insertion;

/* Makes the text present or absent. A script that is missing, or lacks the anchor, is left alone. */
gboolean insertion_set(const insertion *self, const char *top, gboolean is_present, GError **error);

#endif
