/* A note on each object that an attached directory compiles: the outlines of its routines, and the compiler's
 * options. MadGraph's makefiles miss most includes, and a restored file may be older than its object, so only
 * the note says what an object holds. */
#ifndef MADWARP_CLI_TRUST_NOTES_H
#define MADWARP_CLI_TRUST_NOTES_H

#include "cli/cache/compilation.h"
#include "cli/support/failure.h"
#include "compiler/outline/outline.h"

/* A key file. This group has `digest`, of the object's bytes, and `command`, the compiler with its options.
 * Its key NOTE_REDUCED is true if madwarp added an option to optimise less. Each other group is an outline.
 */
#define NOTE_OBJECT "object"
#define NOTE_REDUCED "reduced_optimisation"

/* The note of a compilation of one source. It is not yet tied to an object or a directory. */
GKeyFile *notes_begin(const compilation *of);

/* Ties it to these, and writes it. If that fails it is only missing, which the link step mends or reports. */
void notes_finish(GKeyFile *note, const char *top, const char *object);

/* Links are followed, so that the P directories' cuts.f has one name. NULL if the file is outside `top`. */
char *notes_path_from(const char *top, const char *path);

/* A table from an object's digest to its note, for those under these folders of the directory. */
GHashTable *notes_read(const char *home, const char *const *folders);

/* `note` may be NULL. */
gboolean notes_is_reduced(GKeyFile *note);

/* NULL if the file cannot be read. */
char *notes_digest(const char *object);

/* Adds the outlines of a source file, with paths from `top` unless that is NULL. `command` is NULL, or the
 * compiler and the options with which to preprocess it. Returns FALSE if the one outline is only that of a
 * foreign file. */
gboolean notes_outline(const char *top, const char *path, const source_dialect *dialect,
                       const char *const *command, GPtrArray *outlines);

#endif
