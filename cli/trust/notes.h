/* A note on each object that an attached directory compiles: the outlines of its routines, and the compiler's
 * options. MadGraph's makefiles miss most includes, and a restored file may be older than its object, so only
 * the note says what an object holds. */
#ifndef MADWARP_CLI_TRUST_NOTES_H
#define MADWARP_CLI_TRUST_NOTES_H

#include "cli/support/failure.h"
#include "compiler/outline/outline.h"

/* A key file. This group has `digest`, of the object's bytes, and `command`, the compiler with its options.
 * Each other group is an outline. */
#define NOTE_OBJECT "object"

/* Runs a compiler's command, which ends with NULL, and notes the object that it makes. Returns its status. */
int notes_compile(char **words, GError **error);

/* A table from an object's digest to its note, for those under these folders of the directory. */
GHashTable *notes_read(const char *home, const char *const *folders);

/* NULL if the file cannot be read. */
char *notes_digest(const char *object);

/* Adds the outlines of a source file, with paths from `top`. `command` is NULL, or the compiler and the
 * options with which to preprocess it. Returns FALSE if the one outline is only that of a foreign file. */
gboolean notes_outline(const char *top, const char *path, const source_dialect *dialect,
                       const char *const *command, GPtrArray *outlines);

#endif
