/* Joins the legs of a hadron collision in the order of their kT, along some graph, as madevent's CLUSTER
 * does. A set of legs is a mask, in which leg n is bit n - 1. */
#ifndef MADWARP_PHYSICS_CLUSTERING_CLUSTERING_H
#define MADWARP_PHYSICS_CLUSTERING_CLUSTERING_H

#include "physics/clustering/graphs.h"
#include "physics/momentum.h"

enum { MADWARP_CLUSTERING_LEGS = 16 };

typedef struct madwarp_resonance {
    int legs, branch;
} madwarp_resonance;

typedef struct madwarp_clustering_rules {
    int leg_count;    /* from 4 to MADWARP_CLUSTERING_LEGS */
    int jet_flavours; /* quarks up to this one count as jets */
    double radius;    /* D of the kT measure */

    size_t words;
    const uint64_t *with_propagator; /* [legs]: the graphs that have a line which carries just those */
    const uint64_t *with_resonance;  /* [legs]: those in which that line is a resonance */
    int channel;                     /* the graph that the event was made in */
    bool follows_channel;            /* no other graph may be used */

    /* The channel's branches that are on shell, which every graph must have too. */
    int resonance_count;
    const madwarp_resonance *resonances;
    const int *is_resonant; /* [legs] */
} madwarp_clustering_rules;

/* The arrays have an entry for each step, and the last of the `leg_count` - 2 steps is the core process. */
typedef struct madwarp_clustering_history {
    double *scales, *fractions, *transverse_masses; /* squared, but for the fractions of s */
    double *last_transverse_mass;                   /* one number, for the last step before the core */
    int *mothers, *daughters[2];                    /* sets of legs */
    int *graphs;                                    /* a count, and then those that allow every step */
    int (*for_the_file)[4]; /* the first leg of both daughters and of the other beam, and a resonant branch */
} madwarp_clustering_history;

/* False if no graph allows a step. */
bool madwarp_cluster(const momentum *legs, const madwarp_clustering_rules *rules,
                     const madwarp_clustering_history *out);

#endif
