/* `madwarp prepare DIR`, which an attached directory's makefiles run before they build anything. */
#ifndef MADWARP_CLI_PREPARE_H
#define MADWARP_CLI_PREPARE_H

#include "cli/command.h"

command_function prepare_command;

#endif
