/* What the subcommands of the combine step share. They decline events that they cannot read, so that MadGraph
 * makes of those what it always did, and fail if they cannot write. */
#ifndef MADWARP_EVENTS_PROGRAM_COMBINING_H
#define MADWARP_EVENTS_PROGRAM_COMBINING_H

#include "events/combine/rewrite.h"

/* False unless the argument is one finite number. */
bool madwarp_real_argument(const char *argument, double *value);

/* Takes THREADS and OUT from argv[1] and argv[2]. False if they are not there. */
bool madwarp_output_arguments(int argc, char **argv, madwarp_rewriting *rewriting);

/* With the rest of standard input as the header. Returns the exit status. */
int madwarp_rewrite_after_input(madwarp_rewriting *rewriting, madwarp_error *error);

#endif
