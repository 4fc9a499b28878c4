/* What `madwarp attach` and `madwarp detach` do to the files. */
#ifndef MADWARP_CLI_DIRECTORY_ATTACH_H
#define MADWARP_CLI_DIRECTORY_ATTACH_H

#include "cli/directory/attachment.h"

gboolean attach_check_release(const attachment *self, GError **error);
/* Refuses a directory that is too old or read-only, or whose Fortran compiler is too old. */
gboolean attach_check(const attachment *self, GError **error);

/* Writes the manifest as it stands in memory. */
gboolean attach_files(attachment *self, GError **error);
gboolean detach_files(attachment *self, GError **error);

/* Whether the directory is part of an unpacked gridpack, whose run.sh builds nothing. */
gboolean attach_meets_gridpack(const attachment *self);

#endif
