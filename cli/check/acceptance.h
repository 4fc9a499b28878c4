/* `madwarp attach --trust`: the user's own decision to speed up sources that the rules leave in doubt. */
#ifndef MADWARP_CLI_CHECK_ACCEPTANCE_H
#define MADWARP_CLI_CHECK_ACCEPTANCE_H

#include "cli/directory/attachment.h"

/* Compares the jobs of every channel with stock's, in a copy that trusts any source, and prints TAP. If all
 * agree, it puts the digests of the sources into the record, which it does not write, and sets `is_accepted`.
 * `kernels` is the report of kernels.h. */
gboolean acceptance_seek(attachment *place, GKeyFile *kernels, gboolean *is_accepted, GError **error);

#endif
