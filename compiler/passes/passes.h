/* The steps between a process and its plan. Each one that only saves work can be switched off. */
#ifndef MADWARP_COMPILER_PASSES_PASSES_H
#define MADWARP_COMPILER_PASSES_PASSES_H

#include "compiler/network.h"

typedef enum pass {
    PASS_ZEROS = 1 << 0,          /* skip components that always vanish */
    PASS_CENTRE = 1 << 1,         /* root each diagram at its centre */
    PASS_MERGE = 1 << 2,          /* add currents before they are used */
    PASS_GRAM = 1 << 3,           /* sum single diagrams over helicities by Gram matrices */
    PASS_COLOUR_BLOCKS = 1 << 4,  /* make the colour matrix block diagonal */
    PASS_SPLIT = 1 << 5,          /* take out of a vertex what needs only some of its inputs */
    PASS_INLINE_COLOURS = 1 << 6, /* write a small colour sum as codelets */
    PASS_RANK = 1 << 7            /* leave out currents that are sums of others */
} pass;

/* root.c: opens one vertex of every amplitude, which makes it a product of two currents. */
recipe root_diagrams(network *self, gboolean at_centre);

/* split.c: replaces the recipe's currents by equal ones that are made in cheaper steps. */
void split_vertices(network *self, recipe rooted);

/* merge.c. With `weighs_diagrams` the squares are computed too, so the flows may use their currents for free.
 */
recipe merge_currents(network *self, recipe rooted, gboolean weighs_diagrams);

/* rank.c: returns equal flows that take fewer dot products. */
GPtrArray *reduce_ranks(network *self, const GPtrArray *flows);

typedef struct colour_entry {
    guint row, column;
    double weight;
} colour_entry;

/* Orbits, then one triangle of the matrix, as plan/format.h describes them. */
typedef struct colour_sum {
    GArray *orbit_flows, *orbits, *entries;
} colour_sum;

/* colour.c */
colour_sum arrange_colour_sum(const process *source, gboolean in_blocks);

/* symmetry.c: permutations that leave the matrix unchanged, commute, and are their own inverses. */
GPtrArray *find_colour_symmetries(workspace *space, const double *matrix, guint size);

#endif
