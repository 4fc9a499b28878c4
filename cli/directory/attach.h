/* `madwarp attach` and `madwarp detach`. */
#ifndef MADWARP_CLI_DIRECTORY_ATTACH_H
#define MADWARP_CLI_DIRECTORY_ATTACH_H

#include "cli/commands/command.h"
#include "cli/directory/attachment.h"

command_function attach_command, detach_command;

/* What `attach` does to the files. It writes the directory's record as it stands in memory. */
gboolean attach_files(attachment *self, GError **error);

#endif
