/* Writes the C files of a directory's kernels into a folder. */
#ifndef MADWARP_CLI_KERNELS_SOURCES_H
#define MADWARP_CLI_KERNELS_SOURCES_H

#include "cli/directory/directory.h"
#include "cli/kernels/variants.h"
#include "compiler/compiler.h"

#define CODELET_SOURCE "codelets.c"

/* Writes CODELET_SOURCE and the headers that it includes, and returns a checksum of them all. */
char *write_codelet_sources(const char *folder, const compiler *from, GError **error);

/* `results` has a `compiled` for each of the directory's subprocesses. Each P directory gets objects of its
 * own, so that a program links only the plans that it uses. The C files' names are added to `files`. */
gboolean write_process_sources(const char *folder, const directory *source, const GArray *results,
                               const GArray *variants, const char *checksum, GPtrArray *files,
                               GError **error);

#endif
