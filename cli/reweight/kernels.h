/* The kernels on which a directory's events are reweighted. */
#ifndef MADWARP_CLI_REWEIGHT_KERNELS_H
#define MADWARP_CLI_REWEIGHT_KERNELS_H

#include "cli/directory/attachment.h"

/* Leaves in `output` what kernels_build() does. Fails unless the sources show a kernel to be safe for every
 * subprocess. A gridpack's are portable: they are for every backend, and not only for the one that is named.
 */
gboolean reweight_build_kernels(const attachment *place, const char *backend, const char *output,
                                gboolean *is_portable, GError **error);

#endif
