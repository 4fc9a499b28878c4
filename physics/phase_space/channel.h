/* One integration channel as the vector sampler maps it, and a warp of trials in it. Nothing here knows
 * madevent.
 *
 * Lines are numbered as in madevent: legs from 1 up, and the branches of the channel's tree from -1 down. The
 * s-channel branches come first, from the leaves inwards, and then the t-channel chain. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_CHANNEL_H
#define MADWARP_PHYSICS_PHASE_SPACE_CHANNEL_H

#include "backends/lanes_loop.h"
#include "physics/sampling/peak.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

/* The trials that one thread maps. A GPU has a thread for each, and keeps them in lockstep itself. */
#define MADWARP_SAMPLER_WARP LOCKSTEP_LANES

enum {
    MADWARP_SAMPLER_LEGS = 16,
    MADWARP_SAMPLER_LINES = 2 * MADWARP_SAMPLER_LEGS,
    MADWARP_SAMPLER_VARIABLES = 3 * MADWARP_SAMPLER_LEGS,
    MADWARP_SAMPLER_EDGES = 128,
};

/* The place of a line in the arrays below. */
MADWARP_INLINE int madwarp_line(int line)
{
    return MADWARP_SAMPLER_LEGS - 1 + line;
}

typedef struct madwarp_axis {
    madwarp_peak peak;
    double edges[MADWARP_SAMPLER_EDGES + 1]; /* from -1 to 1, and infinite after that */
    double unit_positions[2];                /* how many bins lie below 0, and below 1 */
} madwarp_axis;

typedef struct madwarp_channel {
    int legs, incoming, bins;
    double masses[MADWARP_SAMPLER_LINES];
    int daughters[MADWARP_SAMPLER_LINES][2];
    /* The beam at the far end of the t-channel chain; negative if the chain is built from both ends in turn.
     */
    int strategy;
    bool has_partons[2];
    double beam_energies[2], beam_masses[2], total_s;
    madwarp_axis axes[MADWARP_SAMPLER_VARIABLES];
} madwarp_channel;

typedef double madwarp_sampler_lanes[MADWARP_SAMPLER_WARP];

typedef struct madwarp_trials {
    /* In the order that stock draws. */
    alignas(MADWARP_SAMPLER_WARP > 1 ? 64 : 8) madwarp_sampler_lanes uniforms[MADWARP_SAMPLER_VARIABLES];

    madwarp_sampler_lanes weight; /* with the flux and every 2 pi; 0 for a trial that has no momenta */
    madwarp_sampler_lanes momenta[MADWARP_SAMPLER_LINES][4];
    madwarp_sampler_lanes variables[MADWARP_SAMPLER_VARIABLES], parton_x[2], rapidity;
    int bins[MADWARP_SAMPLER_VARIABLES][MADWARP_SAMPLER_WARP]; /* from 0 */

    madwarp_sampler_lanes masses[MADWARP_SAMPLER_LINES], virtualities[MADWARP_SAMPLER_LINES];
    int drawn;
} madwarp_trials;

/* Completes an axis whose first `bins` + 1 edges are set. */
void madwarp_axis_finish(madwarp_axis *axis, int bins);

/* NULL, or why the sampler cannot map this tree. */
const char *madwarp_channel_refusal(const madwarp_channel *channel);

MADWARP_INLINE int madwarp_channel_variables(const madwarp_channel *channel)
{
    const int outgoing = channel->legs - channel->incoming;
    return (outgoing > 1 ? 3 * outgoing - 4 : 0) + channel->has_partons[0] + channel->has_partons[1];
}

/* What sets a job's random numbers apart from every other job's. */
typedef struct madwarp_stream {
    uint64_t seed;
    uint32_t process, job, channel, resonances;
} madwarp_stream;

/* Fills `uniforms` for the trials from `first` on. A trial's numbers depend on nothing but its own number. */
void madwarp_trials_draw(madwarp_trials *trials, const madwarp_stream *stream, uint64_t first, int count);

/* From `uniforms` to all the rest. */
void madwarp_trials_map(madwarp_trials *trials, const madwarp_channel *channel);

#endif
