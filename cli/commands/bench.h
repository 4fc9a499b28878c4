/* `madwarp bench`: times every subprocess's kernels beside the directory's own Fortran. */
#ifndef MADWARP_CLI_COMMANDS_BENCH_H
#define MADWARP_CLI_COMMANDS_BENCH_H

#include "cli/commands/command.h"

command_function bench_command;

#endif
