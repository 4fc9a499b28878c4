/* The intermediate form: all that the passes make of a process, and that the emitter writes a plan from. */
#ifndef MADWARP_COMPILER_INTERMEDIATE_H
#define MADWARP_COMPILER_INTERMEDIATE_H

#include "compiler/network.h"

/* The basis's flows and the process's squares, each as an array of products. */
typedef struct recipe {
    GPtrArray *flows, *squares;
    gboolean weighs_diagrams; /* the squares are computed, for AMP2 */
} recipe;

typedef struct flow_term {
    guint flow; /* of the basis */
    double factor;
} flow_term;

/* The flows that are computed, which are some of the process's. */
typedef struct colour_basis {
    GPtrArray *flows;     /* each a combination of amplitudes */
    GPtrArray *mixtures;  /* each of the process's flows, as an array of flow_term */
    const double *matrix; /* symmetric, [flow][flow] */
} colour_basis;

typedef struct colour_entry {
    guint row, column;
    double weight;
} colour_entry;

/* Orbits, then one triangle of the matrix, as plan/format.h describes them. */
typedef struct colour_sum {
    GArray *orbit_flows, *orbits, *entries;
} colour_sum;

/* A member is zero until the pass that makes it has run. */
typedef struct intermediate {
    const process *process;
    network *network;
    /* The one that the passes are at work on. All strategies start from the same arrays, so a pass that runs
     * for each must make new ones. */
    recipe recipe;
    recipe recipes[PLAN_STRATEGY_COUNT]; /* the finished ones */
    colour_basis basis;
    colour_sum colours;
    gboolean skips_zeros, allows_grams, allows_parity, inlines_colours;
} intermediate;

/* Whether a strategy has the recipe of the one before it. */
static inline gboolean intermediate_repeats_recipe(const intermediate *self, plan_strategy strategy)
{
    return strategy > 0 &&
           self->process->weighs_diagrams[strategy] == self->process->weighs_diagrams[strategy - 1];
}

/* Appends the form as text, for people. Legs, flows and diagrams count from 1 there, as in madevent. */
void intermediate_print(const intermediate *self, GString *text);

#endif
