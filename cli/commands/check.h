/* `madwarp check`: compares every subprocess's kernels with the directory's own Fortran, and prints TAP. */
#ifndef MADWARP_CLI_COMMANDS_CHECK_H
#define MADWARP_CLI_COMMANDS_CHECK_H

#include "cli/commands/command.h"

command_function check_command;

#endif
