/* The lines that `madwarp attach` adds to MadGraph's makefiles and scripts. */
#ifndef MADWARP_CLI_DIRECTORY_ADDITIONS_H
#define MADWARP_CLI_DIRECTORY_ADDITIONS_H

#include "cli/directory/attachment.h"

/* What the scripts of format 2 ran, in lib/madwarp. */
#define ADDITIONS_RETIRED_SCRIPT "exit_status.py"

/* Fails if a file that must get a line cannot be read. */
gboolean additions_check(const attachment *self, GError **error);

/* Both can be repeated, and change each file in one step. */
gboolean additions_insert(const attachment *self, GError **error);
/* Only the one in Source/make_opts. */
gboolean additions_renew(const attachment *self, GError **error);
gboolean additions_remove(const attachment *self, GError **error);

#endif
