/* Writes the C files of a directory's kernels into a folder. */
#ifndef MADWARP_CLI_KERNEL_SOURCES_H
#define MADWARP_CLI_KERNEL_SOURCES_H

#include "cli/directory.h"
#include "compiler/compiler.h"

#define CODELET_SOURCE "codelets.c"

/* One compilation of the codelets. */
typedef struct codelet_variant {
    const char *backend, *flags;
    gboolean single;
} codelet_variant;

/* Returns an array of codelet_variant for the lists of kernels_options. */
GArray *codelet_variants(const char *backends, const char *precisions, GError **error);

/* Writes CODELET_SOURCE and the headers that it includes, and returns a checksum of them all. */
char *write_codelet_sources(const char *folder, const compiler *from, GError **error);

/* The name of the variant's table of codelets. Kernels of several directories can meet in one program. */
char *codelet_table_name(const codelet_variant *variant, const char *checksum);

/* `results` has a `compiled` for each of the directory's subprocesses. Each P directory gets objects of its
 * own, so that a program links only the plans that it uses. The C files' names are added to `files`. */
gboolean write_process_sources(const char *folder, const directory *source, const GArray *results,
                               const GArray *variants, const char *checksum, GPtrArray *files,
                               GError **error);

#endif
