/* What kernels read of a schedule. A GPU's compiler sees this file too.
 *
 * A step is a run of 32-bit words: a header for some kinds, and then rows, which do not depend on each other.
 * Words that name data are byte offsets into the scratch memory. A coefficient takes two words, and is in the
 * precision of the kernel that reads it. An event's *accumulators* are all that is left of it when its
 * scratch memory is used again: AMP2, the terms of JAMP2, and each helicity's squared amplitude. They are an
 * array of doubles, and an *entry* is an index into it. */
#ifndef MADWARP_BACKENDS_SCHEDULE_STEPS_H
#define MADWARP_BACKENDS_SCHEDULE_STEPS_H

#include "plan/format.h"

typedef enum step_kind {
    /* Result, and which leg or parameter. The detail is a plan_value_kind. */
    STEP_INPUT,
    /* Result and operands. The detail is the codelet's number; for the next kinds it counts components. */
    STEP_CODELET,
    /* A quad of result, real terms and imaginary terms; then for each term a quad: its offset, 0, its
       coefficient. */
    STEP_SUM,
    /* Header: a quad of whether norms are wanted, and targets; for each a quad: flow, target_flags,
     * coefficient. Row: two left states, two right states, the offsets of those four helicities in a flow,
     * and the norm.
     */
    STEP_BLOCK,
    /* The same header. Row: a left state, a right state, their helicity's offset, and the norm. */
    STEP_DOT,
    /* Result, states, then each state. */
    STEP_GRAM,
    /* A share of AMP2, and two Gram matrices. */
    STEP_TRACE,
    /* Norm, terms, then for each its left state, right state, components and a complex coefficient. */
    STEP_SQUARE,
    /* A share of AMP2, norms, then each norm. */
    STEP_TOTAL,
    /* One helicity of one flow. */
    STEP_CLEAR,
    /* An entry, and the kinematic value that goes there. */
    STEP_EXPORT
} step_kind;

typedef enum target_flags {
    TARGET_IMAGINARY = 1, /* the coefficient is times i */
    TARGET_FIRST = 2      /* there is nothing yet to add to */
} target_flags;

enum {
    COEFFICIENT_WORDS = 2,
    QUAD_WORDS = 4, /* which a GPU reads at once */
    TERM_WORDS = 1 + COEFFICIENT_WORDS,
    SHARE_WORDS = 2 + COEFFICIENT_WORDS, /* an entry, TARGET_FIRST or 0, and a weight in double precision */
    BLOCK_WORDS = 9,
    DOT_WORDS = 4
};

/* The colour sum, as indices of words. It reads the flows, and transforms them into a copy. */
typedef struct colour_program {
    uint32_t helicity_count, first_position; /* these are a run of the live helicities */
    uint32_t flow_stride;
    uint32_t positions;               /* for each helicity its offset in a flow */
    uint32_t products, product_count; /* for each of JAMP2's terms its two flows */
    uint32_t orbits, orbit_count;     /* for each its size, and the index of its flows and their copies */
    /* A group ends where the next starts. For each pair of rows of the matrix it has a quad: both rows, the
     * number of columns, and that number rounded up to whole quads. Each column's two coefficients follow,
     * and then the columns' offsets. */
    uint32_t groups[PLAN_MOST_COLOUR_GROUPS + 1];
} colour_program;

/* Which entry holds what, and the tables by which results follow from them. The first entries are AMP2. */
typedef struct accumulator_layout {
    uint32_t channel_factors, products, colours, entry_count;
    uint32_t helicity_sums, colour_sums; /* running sums, from which one is chosen */
    uint32_t zero, one;
    uint32_t squares, group_count; /* [live helicity][group] */
    uint32_t written_groups;       /* 1 with colour codelets, which add up the groups */

    uint32_t helicity_count, channel_count, diagram_count, product_count, colour_count, config_count;
    uint32_t weighs_diagrams, multiplier_count, average;

    /* Where each table starts, among the words that accumulator_layout_make() returns. */
    uint32_t helicities;      /* rows of NHEL */
    uint32_t multipliers;     /* for each channel factor the entry that multiplies it, or empty */
    uint32_t channel_weights; /* for each channel the entry of its weight */
    uint32_t diagram_weights; /* the same for each diagram */
    uint32_t colour_weights;  /* for each product its colour and a weight in double precision */
    uint32_t diagram_configs; /* config_count for a diagram that has none */
    uint32_t allowed;         /* [config][allowed_words]: a bit a colour. An extra last row allows all. */
    uint32_t allowed_words;
} accumulator_layout;

#endif
