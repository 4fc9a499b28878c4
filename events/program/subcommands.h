/* The subcommands of madwarp-events. Each takes the arguments from its own name on, and returns the exit
 * status. Unless that is MADWARP_DONE, it leaves the reason in `error`, and has changed no file. */
#ifndef MADWARP_EVENTS_PROGRAM_SUBCOMMANDS_H
#define MADWARP_EVENTS_PROGRAM_SUBCOMMANDS_H

#include "base/error.h"

/* After MADWARP_DECLINED, the plugin runs MadGraph's own step. */
enum { MADWARP_DONE = 0, MADWARP_FAILED = 1, MADWARP_MISUSED = 2, MADWARP_DECLINED = 3 };

typedef int madwarp_subcommand(int argc, char **argv, madwarp_error *error);

madwarp_subcommand madwarp_copy_main, madwarp_sum_main;
madwarp_subcommand madwarp_combine_main, madwarp_join_main, madwarp_merge_main;
madwarp_subcommand madwarp_sum_unbiased_main, madwarp_unbias_main;
madwarp_subcommand madwarp_systematics_main, madwarp_reweight_main;

#endif
