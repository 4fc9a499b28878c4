/* `madwarp link COMMAND...`, which a P directory's makefile runs in place of the command that links madevent.
 */
#ifndef MADWARP_CLI_LINK_LINK_H
#define MADWARP_CLI_LINK_LINK_H

#include "cli/commands/command.h"

command_function link_command;

#endif
