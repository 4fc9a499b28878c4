/* `madwarp status`: what a directory's next launch will use, and what its last one did. */
#ifndef MADWARP_CLI_COMMANDS_STATUS_H
#define MADWARP_CLI_COMMANDS_STATUS_H

#include "cli/commands/command.h"
#include "cli/directory/attachment.h"

command_function status_command;

/* A line for each subprocess, with its backend or why it stays in Fortran, and one for each other speed-up
 * that is off. `kernels` is the report of kernels.h. */
void status_print_speed_ups(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings);

#endif
