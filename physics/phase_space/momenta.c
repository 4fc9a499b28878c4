/* The mapping on a CPU, and what a channel needs before any trial. */
#include "physics/phase_space/mapping.h"

void madwarp_axis_finish(madwarp_axis *axis, int bins)
{
    for (int edge = bins + 1; edge <= MADWARP_SAMPLER_EDGES; edge++)
        axis->edges[edge] = INFINITY;
    lanes ends = {0, 1};
    flat_to_positions(axis, bins, ends);
    axis->unit_positions[0] = ends[0];
    axis->unit_positions[1] = ends[1];
}

const char *madwarp_channel_refusal(const madwarp_channel *channel)
{
    for (int variable = 0; variable < madwarp_channel_variables(channel); variable++)
        if (channel->axes[variable].peak.kind == MADWARP_PEAK_UNKNOWN)
            return "it has a peak of an unknown shape";
    const tree shape = tree_of(channel);
    if (shape.t_branches && abs(channel->strategy) != 1 && abs(channel->strategy) != 2)
        return "its t-channel strategy is unknown";
    const int used = shape.branches - (shape.t_branches == 0 && channel->incoming == 2);
    for (int branch = -1; branch >= -used; branch--)
        for (int which = 0; which < 2; which++)
            if (daughter(channel, branch, which) <= branch ||
                daughter(channel, branch, which) > channel->legs)
                return "its branches do not form a tree";
    return NULL;
}

void madwarp_trials_map(madwarp_trials *trials, const madwarp_channel *channel)
{
    map_trials(trials, channel);
}
