/* Builds the libraries that link in cudacpp's place. */
#ifndef MADWARP_CLI_KERNELS_FBRIDGE_H
#define MADWARP_CLI_KERNELS_FBRIDGE_H

#include "cli/directory/directory.h"

/* Which of FBRIDGESEQUENCE's two signatures the directory calls. Fails if it calls neither. */
gboolean fbridge_read_interface(const directory *source, gboolean *has_igraph, GError **error);

/* Writes libfbridge_NAME.a beside the kernel archive in `output`. It needs no other file of ours. The first
 * of `precisions`, which may be NULL, is its default. */
gboolean fbridge_build(const subprocess *of, gboolean has_igraph, const char *precisions, const char *output,
                       GError **error);

#endif
