/* What a harness program can do with its sample. Both return the exit status. */
#ifndef MADWARP_HARNESS_MODES_H
#define MADWARP_HARNESS_MODES_H

#include "harness/sample.h"

/* Prints TAP: one unnumbered line for each bridge, and then the plan. */
int harness_compare(const sample *events, madwarp_bridge **bridges);

/* Prints "subprocess backend precision events-a-second flops-an-event" for the Fortran and for each bridge,
 * with "auto" after the one that a job would pick. Each is timed for about `seconds`. */
int harness_time(const sample *events, madwarp_bridge **bridges, int sde_strategy, double seconds);

#endif
