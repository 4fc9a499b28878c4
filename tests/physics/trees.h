/* Every kind of tree that the vector sampler maps, on uneven grids. */
#ifndef MADWARP_TESTS_PHYSICS_TREES_H
#define MADWARP_TESTS_PHYSICS_TREES_H

#include "physics/phase_space/channel.h"

enum { EXAMPLE_COUNT = 12, MOST_BRANCHES = 5 };

static const double ENERGY = 1000;

typedef struct example {
    const char *name;
    int legs, incoming, strategy;
    int branches[MOST_BRANCHES][2];
    double last_masses[2]; /* of the last two legs */
    int partons;
    bool has_peak;
} example;

extern const example examples[EXAMPLE_COUNT];

/* Free it with g_free(). */
madwarp_channel *channel_of(const example *given);

#endif
