/* The ways in which a directory's codelets can be compiled. */
#ifndef MADWARP_CLI_KERNELS_VARIANTS_H
#define MADWARP_CLI_KERNELS_VARIANTS_H

#include <glib.h>

/* One compilation of the codelets. Its strings last as long as the program. */
typedef struct codelet_variant {
    const char *backend, *precision; /* as a codelet_set names them */
    const char *gpu_compiler;        /* a command that makes an image for a card; NULL for the C compiler */
    const char *flags;
} codelet_variant;

/* Returns an array of codelet_variant for the lists of kernels_options. */
GArray *codelet_variants(const char *backends, const char *precisions, GError **error);

/* The name of the variant's table of codelets. Kernels of several directories can meet in one program. */
char *codelet_table_name(const codelet_variant *variant, const char *checksum);

#endif
