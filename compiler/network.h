/* The currents of the intermediate form, and the rules that make them. Equal currents are one object. Nothing
 * here knows of helicities yet. */
#ifndef MADWARP_COMPILER_NETWORK_H
#define MADWARP_COMPILER_NETWORK_H

#include "compiler/process.h"

/* A vertex with one leg left open: it makes a current from those on its other legs. */
typedef struct rule {
    guint number;
    guint input_count, component_count;
    guint input_components[MOST_VERTEX_LEGS];
    complex_scalar
        outputs[PLAN_MOST_COMPONENTS]; /* in INPUT_COMPONENT and INPUT_LEG_MOMENTUM of its inputs */
    guint cost;
    double complex *fingerprint;
    /* A rule that is another with its inputs in a different order has no outputs of its own. */
    const struct rule *original;
    guint sources[MOST_VERTEX_LEGS]; /* for each of the original's inputs, which of this one's it is */
} rule;

/* An external wavefunction, a rule applied to its parts, or with neither the sum of its parts. */
typedef struct current {
    guint number; /* in the order of creation, so parts come first */
    leg_set legs;
    guint component_count;
    const wavefunction *external;
    const rule *rule;
    guint part_count;
    struct current **parts;
    const double complex *coefficients; /* of a sum */
} current;

typedef struct scaled_current {
    double complex factor;
    current *current;
} scaled_current;

/* factor * (left . right), summed over components without a metric. */
typedef struct product {
    double complex factor;
    current *left, *right;
} product;

typedef struct network {
    const process *process;
    GPtrArray *rules, *currents;
    memo *openings, *known;
} network;

network *network_new(const process *source);

/* rule.c. Opens leg `order[0]`; the rule's inputs are the legs `order[1]` and on. Rules that differ by a
 * constant are one, and the constant is returned in `factor`. */
const rule *network_open(network *self, const vertex *closed, const guint *order, double complex *factor);
/* The same for a rule whose inputs and outputs are given. */
const rule *network_rule(network *self, rule *made, double complex *factor);

/* network.c */
current *network_external(network *self, const wavefunction *external);
current *network_apply(network *self, const rule *applied, current *const *parts);
/* A rule is linear in each input. This appends it, times `factor`, for each choice of one term of every
 * input. All the arrays are of scaled_current. */
void network_multiply_out(network *self, GArray *terms, const rule *applied, const GArray *const *inputs,
                          double complex factor);
/* The terms must be distinct currents, in order of their numbers. */
scaled_current network_sum(network *self, const scaled_current *terms, guint count);

/* Prepares terms for network_sum(): sorts the addends, adds up those of one current, and drops what
 * cancels. */
void collect_scaled_currents(GArray *addends);

/* Rounds a coefficient that is within rounding of a simple fraction. */
double complex tidy_coefficient(double complex coefficient);

#endif
