/* Writes the C files of a directory's kernels into a folder. */
#ifndef MADWARP_CLI_KERNELS_SOURCES_H
#define MADWARP_CLI_KERNELS_SOURCES_H

#include "cli/directory/directory.h"
#include "cli/kernels/variants.h"
#include "compiler/compiler.h"

#define CODELET_SOURCE "codelets.c"

gboolean write_codelet_source(const char *folder, const compiler *from, GError **error);

/* `results` has a `compiled` for each of the directory's subprocesses. Each P directory gets objects of its
 * own, so that a program links only the plans that it uses. */
gboolean write_process_sources(const char *folder, const directory *source, const GArray *results,
                               GError **error);
GPtrArray *process_source_names(const directory *source);

/* Writes what those files include. Returns a checksum of CODELET_SOURCE and its headers. */
char *write_headers(const char *folder, const GArray *variants, GError **error);

#endif
