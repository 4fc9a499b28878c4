/* One matrix element as the reader finds it: trees of vertices, and what is summed from their amplitudes.
 * Nothing here depends on helicities but the external states. */
#ifndef MADWARP_COMPILER_PROCESS_H
#define MADWARP_COMPILER_PROCESS_H

#include "compiler/fortran/machine.h"

enum { MOST_LEGS = 20, MOST_VERTEX_LEGS = 10, MOST_LEG_STATES = 16, MOST_FLOWS = 3000 };

/* A set of external legs, one bit each. */
typedef guint32 leg_set;

static inline guint leg_count_of(leg_set legs)
{
    return (guint)__builtin_popcount(legs);
}

typedef struct external_leg {
    guint state_count;
    int helicities[MOST_LEG_STATES]; /* the values that NHEL gives it */
    int momentum_sign;               /* wavefunctions carry this times its momentum */
} external_leg;

typedef struct wavefunction {
    guint leg, component_count;
    complex_scalar *states; /* [state][component], in INPUT_EVENT_MOMENTUM and the parameters */
} wavefunction;

/* A number that is linear in the components of each leg. The legs' momenta add up to zero. A propagator is a
 * vertex with two legs. */
typedef struct vertex {
    guint leg_count;
    guint component_counts[MOST_VERTEX_LEGS];
    complex_scalar value; /* in INPUT_COMPONENT, INPUT_LEG_MOMENTUM and the parameters */
    location where;
} vertex;

/* An external wavefunction, or a vertex whose legs are filled by children. In an amplitude all are, and in
 * any other branch all but the last. */
typedef struct branch {
    leg_set legs;
    guint component_count;
    const wavefunction *external;
    const vertex *vertex;
    const struct branch *children[MOST_VERTEX_LEGS];
} branch;

/* A linear combination of amplitudes is an array of these. */
typedef struct amplitude_term {
    double complex coefficient;
    const branch *amplitude;
} amplitude_term;

/* AMP2(diagram) gains weight * |terms|^2. */
typedef struct square {
    guint diagram;
    double weight;
    GArray *terms;
} square;

/* JAMP2(colour) gains weight * |Re(flow a * conjugate of flow b)|. */
typedef struct colour_weight {
    guint colour, a, b;
    double weight;
} colour_weight;

typedef struct channel {
    guint diagram, config;
    /* GET_CHANNEL_CUT, in INPUT_EVENT_MOMENTUM, INPUT_TMIN and the parameters. */
    scalar factors[PLAN_STRATEGY_COUNT];
} channel;

typedef struct process {
    workspace *space;
    scalar_graph *graph;
    location where;
    GArray *parameters;     /* of model_parameter */
    GPtrArray *sources;     /* "name digest" for each routine that it was read from */
    gboolean has_threshold; /* a vertex branches on momenta, so it may vanish in a part of phase space */

    guint leg_count, incoming_count, helicity_count, average;
    int *helicities; /* [helicity][leg] */
    external_leg legs[MOST_LEGS];

    GPtrArray *flows;      /* each a combination of amplitudes */
    double *colour_matrix; /* symmetric, [flow][flow] */
    GArray *colour_weights, *squares, *channels;
    guint colour_count, diagram_count, config_count;
    guint8 *colour_allowed; /* [config][colour] */

    gboolean weighs_diagrams[PLAN_STRATEGY_COUNT];
    const char *refusals[PLAN_STRATEGY_COUNT];
} process;

#endif
