/* `madwarp attach` and `madwarp detach`. */
#ifndef MADWARP_CLI_ATTACH_H
#define MADWARP_CLI_ATTACH_H

#include "cli/attachment.h"
#include "cli/command.h"

command_function attach_command, detach_command;

/* What the two commands do to the files. Attaching writes the directory's record as it stands in memory. */
gboolean attach_files(attachment *self, GError **error);
gboolean detach_files(attachment *self, GError **error);

#endif
