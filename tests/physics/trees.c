#include "tests/physics/trees.h"

#include <glib.h>
#include <string.h>

enum { BINS = 96 };

const example examples[EXAMPLE_COUNT] = {
    {"two-s", 4, 2, 2, {{4, 3}}, {173, 80}, 0, false},
    {"two-t", 4, 2, 2, {{1, 3}, {-1, 4}}, {173, 173}, 0, false},
    {"decay", 3, 1, 2, {{3, 2}}, {4.7, 400}, 0, false},
    {"three-body-decay", 4, 1, 2, {{4, 3}, {-1, 2}}, {0, 0}, 0, true},
    {"cascade", 6, 2, 2, {{6, 5}, {-1, 4}, {-2, 3}}, {0, 0}, 0, true},
    {"two-pairs", 6, 2, 2, {{6, 5}, {4, 3}, {-1, -2}}, {0, 0}, 0, false},
    {"chain", 6, 2, 2, {{1, 3}, {-1, 4}, {-2, 5}, {-3, 6}}, {0, 0}, 0, false},
    {"chain-from-second-beam", 6, 2, 1, {{2, 3}, {-1, 4}, {-2, 5}, {-3, 6}}, {0, 0}, 0, false},
    {"alternating-chain", 6, 2, -2, {{1, 3}, {2, 4}, {-1, 5}, {-3, 6}}, {0, 0}, 0, false},
    {"chain-with-pair", 7, 2, 2, {{7, 6}, {1, 3}, {-2, -1}, {-3, 4}, {-4, 5}}, {0, 0}, 0, true},
    {"one-parton", 5, 2, 2, {{5, 4}, {-1, 3}}, {0, 0}, 1, false},
    {"two-partons", 5, 2, 2, {{1, 3}, {-1, 4}, {-2, 5}}, {0, 0}, 2, false},
};

madwarp_channel *channel_of(const example *given)
{
    madwarp_channel *channel = g_new0(madwarp_channel, 1);
    *channel = (madwarp_channel){.legs = given->legs,
                                 .incoming = given->incoming,
                                 .bins = BINS,
                                 .strategy = given->strategy,
                                 .has_partons = {given->partons > 0, given->partons > 1},
                                 .beam_energies = {ENERGY / 2, ENERGY / 2},
                                 .total_s = ENERGY * ENERGY};
    channel->masses[madwarp_line(1)] = given->incoming == 1 ? ENERGY : 0;
    memcpy(&channel->masses[madwarp_line(given->legs - 1)], given->last_masses, sizeof given->last_masses);
    for (int branch = 0; branch < MOST_BRANCHES; branch++)
        memcpy(channel->daughters[madwarp_line(-1 - branch)], given->branches[branch],
               sizeof *given->branches);
    const int variables = madwarp_channel_variables(channel);
    for (int variable = 0; variable < variables; variable++) {
        madwarp_axis *axis = &channel->axes[variable];
        for (int edge = 0; edge <= BINS; edge++) {
            const double even = 2.0 * edge / BINS - 1;
            axis->edges[edge] = even + 0.3 * (1 - even * even) * sin(variable + 1.0) * even;
        }
        madwarp_axis_finish(axis, BINS);
    }
    /* The first width is one that has to be widened, which scales the weight as it scales the resonance. */
    if (given->has_peak)
        channel->axes[0].peak = madwarp_peak_of(0.2, 0.1, 1);
    if (given->partons == 2)
        channel->axes[variables - 2].peak = madwarp_peak_of(-2, 0.3, 0);
    return channel;
}
