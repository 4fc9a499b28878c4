/* `madwarp bench`: times every subprocess's kernels beside the directory's own Fortran. */
#ifndef MADWARP_CLI_BENCH_H
#define MADWARP_CLI_BENCH_H

#include "cli/command.h"

command_function bench_command;

#endif
