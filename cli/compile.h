/* `madwarp compile`. */
#ifndef MADWARP_CLI_COMPILE_H
#define MADWARP_CLI_COMPILE_H

#include "cli/command.h"

command_function compile_command;

#endif
