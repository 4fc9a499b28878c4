/* `madwarp prepare DIR`, which an attached directory's makefiles run before they build anything. */
#ifndef MADWARP_CLI_LINK_PREPARE_H
#define MADWARP_CLI_LINK_PREPARE_H

#include "cli/support/failure.h"

/* In the environment of a make that madwarp runs while it holds the directory. */
#define PREPARE_NESTED "MADWARP_PREPARING"

gboolean prepare_directory(const char *path, GError **error);

#endif
