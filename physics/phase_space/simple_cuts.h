/* The cuts on single legs and on pairs, for a warp of trials in lockstep. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_SIMPLE_CUTS_H
#define MADWARP_PHYSICS_PHASE_SPACE_SIMPLE_CUTS_H

#include "physics/phase_space/channel.h"

/* By outgoing leg, from 0. A pair's limits have the lower leg first. A limit that is not positive is none. */
typedef struct madwarp_simple_cuts {
    int incoming, outgoing;
    double least_pt[MADWARP_SAMPLER_LEGS], most_rapidity[MADWARP_SAMPLER_LEGS];
    double least_delta_r_squared[MADWARP_SAMPLER_LEGS][MADWARP_SAMPLER_LEGS];
    double least_mass_squared[MADWARP_SAMPLER_LEGS][MADWARP_SAMPLER_LEGS];
} madwarp_simple_cuts;

/* Takes the weight from trials that fail, however one rounds, and returns their number. A few that fail
 * narrowly keep theirs. */
int madwarp_trials_cut(madwarp_trials *trials, const madwarp_simple_cuts *cuts);

#endif
