/* The plan: all that the compiler tells the run time about one matrix element.
 *
 * It is a header and then arrays of fixed-size items, each aligned to 8 bytes, in the machine's byte order.
 * Every index counts from 0.
 *
 * A *value* is a short array of reals for one event, made by a codelet or a sum from earlier values. A
 * *current* names one value for each helicity state of its legs. A *pairing* is the dot product of two
 * currents on complementary legs; colour flows and single diagrams are sums of pairings. The plan covers
 * every row of NHEL, and the run time leaves out what only dead helicities need. */
#ifndef MADWARP_PLAN_FORMAT_H
#define MADWARP_PLAN_FORMAT_H

#include "plan/limits.h"

#include <stdint.h>

#define PLAN_MAGIC 0x5057444du
#define PLAN_VERSION 3u
#define PLAN_NONE 0xffffffffu

typedef struct plan_range {
    uint32_t first, count;
} plan_range;

/* Conditions are the reals 1 and 0. */
typedef enum plan_operation {
    PLAN_CONSTANT, /* b and c: the bytes of a double */
    PLAN_LOAD,     /* a: the operand, from 1; b: the real within it */
    PLAN_STORE,    /* a: what; b: the real within the result */
    PLAN_ADD,
    PLAN_MULTIPLY,
    PLAN_MULTIPLY_ADD,
    PLAN_RECIPROCAL,
    PLAN_SQRT,
    PLAN_ABS,
    PLAN_COPYSIGN,
    PLAN_LESS,
    PLAN_EQUAL,
    PLAN_SELECT,
    PLAN_EXP,
    PLAN_LOG,
    PLAN_SIN,
    PLAN_COS,
    PLAN_ATAN2,
    PLAN_OPERATION_COUNT
} plan_operation;

/* An argument is twice the number of an earlier instruction of its codelet, plus 1 if it is negated. */
typedef struct plan_instruction {
    uint32_t operation, a, b, c;
} plan_instruction;

/* Kinematics stay in double precision whatever precision the currents have. */
typedef enum plan_stage {
    PLAN_STAGE_KINEMATICS, /* from kinematics to kinematics */
    PLAN_STAGE_SETUP,      /* from kinematics to external states, or to a vertex's constants */
    PLAN_STAGE_CURRENT,    /* from those and currents to a current */
    /* No value uses these, and a plan leaves out their instructions. See plan_recipe. */
    PLAN_STAGE_COLOUR,
    PLAN_STAGE_SINGLE_COLOUR
} plan_stage;

typedef struct plan_codelet {
    uint32_t number; /* in the directory's table of compiled codelets */
    uint32_t stage, flops;
    plan_range instructions;
} plan_codelet;

typedef enum plan_value_kind {
    PLAN_VALUE_MOMENTUM,  /* which: the leg */
    PLAN_VALUE_PARAMETER, /* which: the parameter */
    PLAN_VALUE_TMIN,      /* the run_card's tmin_for_channel */
    PLAN_VALUE_CODELET,   /* which: the codelet */
    PLAN_VALUE_SUM        /* of complex components, each operand times its coefficient */
} plan_value_kind;

typedef struct plan_value {
    uint32_t kind, which, size;
    plan_range operands;
} plan_value;

/* A coefficient, here and below, indexes the constants: its real part, followed by its imaginary part. */
typedef struct plan_operand {
    uint32_t value, offset, coefficient;
} plan_operand;

/* Only a run of complex components is stored, from real `offset` of the value. The others are zero. */
typedef struct plan_state {
    uint32_t value, offset;
    plan_range components;
} plan_state;

/* A value that holds the states of an external leg. If there are two with the same components, everything is
 * made from one as it is from the other, and `state_size` is the reals of each. Otherwise that is 0. */
typedef struct plan_external {
    uint32_t leg, value, state_size;
} plan_external;

typedef struct plan_current {
    uint32_t state_map; /* where, in state_maps, its state for each helicity is listed */
    plan_range states;
} plan_current;

typedef struct plan_target {
    uint32_t flow, coefficient;
} plan_target;

typedef struct plan_pairing {
    uint32_t left, right;
    plan_range targets;
} plan_pairing;

/* AMP2(diagram) gains weight * |sum of terms|^2. A square follows the last pairing that it uses. */
typedef struct plan_square {
    uint32_t diagram, weight, after_pairing;
    plan_range terms;
} plan_square;

typedef struct plan_square_term {
    uint32_t pairing, coefficient;
} plan_square_term;

/* A term of JAMP2: |Re(flow a * conjugate of flow b)|, summed over helicities. A flow of the Fortran's that
 * the plan leaves out is a *mixture* of the plan's, with real coefficients. If there is one, it takes the
 * place of both. */
typedef struct plan_colour_product {
    uint32_t a, b;
    plan_range mixture;
} plan_colour_product;

/* JAMP2(colour) gains weight * product. Sorted by colour. */
typedef struct plan_colour_weight {
    uint32_t colour, product, weight;
} plan_colour_weight;

/* After JAMP2, each orbit of flows is replaced by its Walsh-Hadamard transform, which makes the colour matrix
 * block diagonal. An orbit is a range of orbit_flows whose length is a power of two, and each flow is in one.
 *
 * The squared amplitude then gains weight * Re(flow row * conjugate of flow column). A row's entries are
 * adjacent, by rising column, and each of colour_groups is a range of whole rows. */
typedef struct plan_colour_entry {
    uint32_t row, column, weight;
} plan_colour_entry;

/* How a channel's weight is made, by the run_card's sde_strategy and tmin_for_channel. The *channel factor*
 * is madevent's GET_CHANNEL_CUT: a product of the diagram's propagators, or a damping of its t-channel
 * ones. */
typedef enum plan_strategy {
    PLAN_STRATEGY_DIAGRAMS,        /* AMP2 times the channel factor, at tmin_for_channel -1 */
    PLAN_STRATEGY_DAMPED_DIAGRAMS, /* the same at any other */
    PLAN_STRATEGY_PROPAGATORS,     /* the channel factor alone */
    PLAN_STRATEGY_COUNT
} plan_strategy;

/* One term of the sum over channels. A factor is a value, or PLAN_NONE for 1. */
typedef struct plan_channel {
    uint32_t diagram, config, factors[PLAN_STRATEGY_COUNT];
} plan_channel;

/* A small process also has its colour sum as codelets, for one helicity. The flow codelet takes the products
 * of the pairings that have targets, and its own result for the helicity before. It gives the flows, and then
 * the running sums of colour_products. The header's colour codelets take the real or the imaginary parts of
 * the flows, and give each group's sum. */
typedef struct plan_recipe {
    plan_range pairings, squares;
    uint32_t refusal; /* in the text: why this strategy was not compiled; or PLAN_NONE */
    uint32_t weighs_diagrams;
    plan_codelet flow_codelet; /* its number is PLAN_NONE if there is none */
} plan_recipe;

#define PLAN_SECTIONS(SECTION)                                                                               \
    SECTION(char, text)                                                                                      \
    SECTION(double, constants)                                                                               \
    SECTION(int32_t, helicities)     /* [helicity][leg] */                                                   \
    SECTION(uint8_t, colour_allowed) /* ICOLAMP, [config][colour] */                                         \
    SECTION(plan_instruction, instructions)                                                                  \
    SECTION(plan_codelet, codelets)                                                                          \
    SECTION(plan_value, values)                                                                              \
    SECTION(plan_operand, operands)                                                                          \
    SECTION(plan_external, externals)                                                                        \
    SECTION(plan_state, states)                                                                              \
    SECTION(uint32_t, state_maps)                                                                            \
    SECTION(plan_current, currents)                                                                          \
    SECTION(plan_target, targets)                                                                            \
    SECTION(plan_pairing, pairings)                                                                          \
    SECTION(plan_square_term, square_terms)                                                                  \
    SECTION(plan_square, squares)                                                                            \
    SECTION(plan_target, mixtures)                                                                           \
    SECTION(plan_colour_product, colour_products)                                                            \
    SECTION(plan_colour_weight, colour_weights)                                                              \
    SECTION(uint32_t, orbit_flows)                                                                           \
    SECTION(plan_range, orbits)                                                                              \
    SECTION(plan_colour_entry, colour_entries)                                                               \
    SECTION(plan_range, colour_groups)                                                                       \
    SECTION(plan_channel, channels)

typedef struct plan_header {
    uint32_t magic, version;
    uint32_t leg_count, incoming_count, helicity_count;
    uint32_t parameter_count; /* their names are not here, so that subprocesses can share a plan */
    uint32_t flow_count;      /* the independent ones of the colour flows times orders in the couplings */
    uint32_t colour_count, diagram_count, config_count;
    uint32_t average;       /* IDEN */
    uint32_t allows_grams;  /* whether squares may be summed over helicities by Gram matrices */
    uint32_t allows_parity; /* whether the run time looks for parity, of the whole or of single currents */
    plan_codelet colour_codelet, single_colour_codelet;
    plan_recipe recipes[PLAN_STRATEGY_COUNT];
#define SECTION(type, name) plan_range name; /* the first byte, and the number of items */
    PLAN_SECTIONS(SECTION)
#undef SECTION
} plan_header;

#endif
