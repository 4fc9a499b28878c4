/* `madwarp compile`. */
#ifndef MADWARP_CLI_COMMANDS_COMPILE_H
#define MADWARP_CLI_COMMANDS_COMPILE_H

#include "cli/commands/command.h"

command_function compile_command;

#endif
