/* Runs the C compiler on a folder of kernel sources, and archives the objects. */
#ifndef MADWARP_CLI_KERNELS_OBJECTS_H
#define MADWARP_CLI_KERNELS_OBJECTS_H

#include "cli/kernels/sources.h"

/* Leaves `archive` in the folder. `checksum` is that of the codelets, and `files` are the other C files. */
gboolean build_kernel_archive(const char *folder, const char *archive, const GArray *variants,
                              const char *checksum, const GPtrArray *files, GError **error);

#endif
