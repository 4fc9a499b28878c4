/* What kernels read of a schedule. A GPU's compiler sees this file too.
 *
 * A step is a run of rows of one kind, which do not depend on each other. Every member of a row is made of
 * 32-bit words, and rows follow each other without gaps. A member that names a value, a state, a norm or a
 * flow is a byte offset into the scratch memory.
 *
 * An event's *accumulators* are all that is left of it when its scratch memory is used again: AMP2, the terms
 * of JAMP2, and each helicity's squared amplitude. They are an array of doubles, and an *entry* is an index
 * into it. */
#ifndef MADWARP_BACKENDS_SCHEDULE_STEPS_H
#define MADWARP_BACKENDS_SCHEDULE_STEPS_H

#include "plan/format.h"

/* A GPU loads a *quad* of words in one instruction if it is aligned. A CPU's words need not be. */
enum { QUAD_WORDS = 4 };
#if defined GPU_LANES && GPU_LANES
#define QUAD_ALIGNED __attribute__((aligned(QUAD_WORDS * sizeof(uint32_t))))
#else
#define QUAD_ALIGNED
#endif

#define WORDS_IN(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))

/* The components of a current that a kernel keeps in registers at once. No Gram matrix has more. */
enum { HELD_COMPONENTS = 4 };

/* A double, or a float in the first word: the precision is that of the kernel which reads it. */
typedef struct coefficient {
    uint32_t words[2];
} coefficient;

/* A step's `detail` is the number of components of its currents, unless it is said here. */
typedef enum step_kind {
    STEP_INPUT,           /* input_row. The detail is a plan_value_kind. */
    STEP_CODELET,         /* codelet_row. The detail is the codelet's number. */
    STEP_SUM,             /* sum_row */
    STEP_CONJUGATE,       /* conjugate_row */
    STEP_CONJUGATE_BLOCK, /* a dots_header, and then conjugate_block_row */
    STEP_BLOCK,           /* a dots_header, and then block_row */
    STEP_DOT,             /* a dots_header, and then dot_row */
    STEP_GRAM,            /* gram_row */
    STEP_TRACE,           /* trace_row */
    STEP_REAL_GRAM,       /* gram_row, without the entries that hold imaginary parts; on a CPU only */
    STEP_REAL_TRACE,      /* trace_row, which does not read those */
    STEP_SQUARE,          /* square_row, with no detail */
    STEP_TOTAL,           /* total_row, with no detail */
    STEP_CLEAR,           /* clear_row, with no detail */
    STEP_EXPORT,          /* export_row, with no detail */
    STEP_COLOURS,         /* colours_row, with no detail; on a CPU only */
    STEP_MIX,             /* mix_row; with helicity lanes only. The detail is the reals of a state. */
    STEP_FETCH,           /* fetch_row; with helicity lanes only */
    STEP_LANE_GRAM,       /* gram_row, whose offsets lead to a state's own lane; with helicity lanes only */
    STEP_REAL_LANE_GRAM,  /* the same, as STEP_REAL_GRAM */
    STEP_SORT_OUT,        /* sort_out_row, with no detail; with helicity lanes only */
    STEP_GATHER,          /* gather_row; on a GPU only */
    STEP_PANEL,           /* panel_row; on a GPU only */
    STEP_PANEL_BY_PARTS,  /* the same, with the sums of a conjugate_block_row */
    STEP_SAVE,            /* store_row; on a GPU only */
    STEP_RESTORE          /* the same */
} step_kind;

/* Reads a momentum or a parameter from the batch. */
typedef struct input_row {
    uint32_t result;
    uint32_t which; /* leg or parameter */
} input_row;

/* Compiled codelets read this as an array: see codelet_function. */
typedef struct codelet_row {
    uint32_t result, operands[];
} codelet_row;

/* The rows of the codelets that sum colours, which plan_recipe describes. Kernels make these themselves. */
typedef struct flow_codelet_row {
    uint32_t flows, products;
    uint32_t previous; /* the result for the helicity before */
} flow_codelet_row;

typedef struct colour_codelet_row {
    uint32_t totals, flows;
} colour_codelet_row;

typedef struct sum_term {
    uint32_t value;
    coefficient factor;
} sum_term;

/* Adds up currents. The terms with a real factor come first, and then those whose factor is times i. */
typedef struct sum_row {
    uint32_t result, real_count, imaginary_count;
    sum_term terms[];
} sum_row;

/* Makes a current's complex conjugate, or the negative of that. */
typedef struct conjugate_row {
    uint32_t result, value, is_negated;
} conjugate_row;

typedef enum target_flags {
    TARGET_IMAGINARY = 1, /* the factor is times i */
    TARGET_FIRST = 2      /* there is nothing yet to add to */
} target_flags;

typedef struct flow_target {
    uint32_t flow, flags;
    coefficient factor;
} flow_target;

/* The colour flows to which each of the step's dot products is added. Where products are stored it has one
 * target, which only says so, and positions are places in the scratch memory. */
typedef struct dots_header {
    uint32_t makes_norms; /* whether each row also stores the sum of its products' squared moduli */
    uint32_t target_count;
    flow_target targets[];
} dots_header;

/* Adds stored products, in their order, to make a flow. The step's detail is the lines that a flow has, and a
 * row does one column of them. A term's `flow` is the place of its product. */
typedef struct gather_row {
    uint32_t result, term_count;
    flow_target terms[];
} gather_row;

/* One dot product. Its `position` is the offset of its helicity within a flow. */
typedef struct dot_row {
    uint32_t left, right, position, norm;
} dot_row;

/* The four dot products of two left states with two right ones. */
typedef struct block_row {
    uint32_t left[2], right[2];
    uint32_t positions[4]; /* the right state changes first */
    uint32_t norm;
} block_row;

/* What takes the place of a conjugate_block_row's second state. */
typedef enum second_state { SECOND_IS_FIRST, SECOND_IS_CONJUGATE, SECOND_IS_NEGATED_CONJUGATE } second_state;

/* A block in which one side is a state and its conjugate. Their products share all their multiplications.
 * Where fewer products are wanted, a state is repeated, and so are its positions. */
typedef struct conjugate_block_row {
    uint32_t others[2], state, second;
    uint32_t positions[4]; /* the other state changes last */
} conjugate_block_row;

/* Longer panels would leave workers idle. */
enum { MOST_PANEL_LEFTS = 4 };

typedef struct panel_left {
    uint32_t state;
    uint32_t positions[2]; /* where its product with each right state is stored, or PLAN_NONE */
} panel_left;

/* The dot products of two right states with several left ones. The right ones are offsets into the store. */
typedef struct panel_row {
    uint32_t right[2], left_count;
    panel_left lefts[];
} panel_row;

/* The Gram matrix of a current: its component i times the conjugate of component j, summed over states. */
typedef struct gram_row {
    uint32_t result, state_count, states[];
} gram_row;

/* Adds a weight times a row's result to one diagram's AMP2. */
typedef struct amp2_share {
    uint32_t entry;
    uint32_t is_first;  /* there is nothing yet to add to */
    coefficient weight; /* always in double precision */
} amp2_share;

/* The trace of the product of two Gram matrices. */
typedef struct trace_row {
    amp2_share share;
    uint32_t left, right;
} trace_row;

typedef struct square_term {
    uint32_t left, right, components;
    coefficient real_factor, imaginary_factor;
} square_term;

/* The squared modulus of a sum of dot products, for one helicity of a diagram that has several. */
typedef struct square_row {
    uint32_t norm, term_count;
    square_term terms[];
} square_row;

/* The sum of a diagram's norms. */
typedef struct total_row {
    amp2_share share;
    uint32_t norm_count, norms[];
} total_row;

/* Zeroes one complex number: a helicity of a flow, or a stored dot product. */
typedef struct clear_row {
    uint32_t place;
} clear_row;

/* Copies a channel factor to the accumulators. */
typedef struct export_row {
    uint32_t entry, value;
} export_row;

/* Copies a value to the store, or back: see value_store. */
typedef struct store_row {
    uint32_t value;
    uint32_t stored; /* a byte offset into the store */
} store_row;

/* Sums the colours of a run of the live helicities, whose flows are complete. */
typedef struct colours_row {
    uint32_t first_position, helicity_count;
} colours_row;

/* Writes an external leg's second state over its first, in the lanes whose number has this bit. */
typedef struct mix_row {
    uint32_t value, lane_bit;
} mix_row;

/* Copies one lane of a value to every lane of the result. */
typedef struct fetch_row {
    uint32_t result, value, lane;
} fetch_row;

typedef struct lane_result {
    uint32_t position, lane; /* as lane_place */
    uint32_t flows;
} lane_result;

/* A term of JAMP2 stays in a register for so many helicities. More would make too long a chain of additions.
 */
enum { SORTED_AT_ONCE = 4 };

/* Takes a run of helicities out of their lanes: gives their squares to the accumulators, and adds their flows
 * to JAMP2. */
typedef struct sort_out_row {
    uint32_t first, count; /* among those that are computed */
    lane_result helicities[SORTED_AT_ONCE];
} sort_out_row;

/* A term of JAMP2, as plan_colour_product. */
typedef struct product_row {
    uint32_t a, b, term_count;
    sum_term mixture[];
} product_row;

/* The transform reads the flow, and writes the copy. */
typedef struct orbit_member {
    uint32_t flow, copy;
} orbit_member;

typedef struct colour_orbit {
    uint32_t size;
    uint32_t members; /* the index of the word at which the first orbit_member starts */
} colour_orbit;

/* Two rows of the colour matrix. A matrix_column follows for each column that either has, and then the offset
 * of each column's copy, filled up to whole quads. */
typedef struct QUAD_ALIGNED matrix_rows {
    uint32_t upper, lower; /* the copies of their own flows */
    uint32_t column_count, offset_words;
} matrix_rows;

typedef struct QUAD_ALIGNED matrix_column {
    coefficient upper, lower;
} matrix_column;

/* The colour sum reads the flows, and transforms them into a copy to which it applies the colour matrix. Each
 * list is given by the index of its first word. */
typedef struct colour_program {
    uint32_t helicity_count, first_position; /* these are a run of the live helicities */
    uint32_t flow_stride;
    uint32_t positions;                           /* for each helicity its offset in a flow */
    uint32_t products, product_count;             /* product_row */
    uint32_t orbits, orbit_count;                 /* colour_orbit */
    uint32_t groups[PLAN_MOST_COLOUR_GROUPS + 1]; /* matrix_rows; a group ends where the next starts */
} colour_program;

/* JAMP2(colour) gains the weight times one product. */
typedef struct colour_share {
    uint32_t colour, entry;
    coefficient weight; /* in double precision */
} colour_share;

/* Which entry holds what, and the tables by which results follow from them. The first entries are AMP2. */
typedef struct accumulator_layout {
    uint32_t channel_factors, products, colours, entry_count;
    uint32_t helicity_sums, colour_sums; /* running sums, from which one is chosen */
    uint32_t zero, one;
    uint32_t squares, group_count; /* [computed helicity][group] */
    uint32_t written_groups;       /* 1 with colour codelets, which add up the groups */

    uint32_t live_count, helicity_count; /* as in the request */
    uint32_t channel_count, diagram_count, product_count, share_count, colour_count, config_count;
    uint32_t weighs_diagrams, multiplier_count, average;

    /* Where each table starts, among the words that accumulator_layout_make() returns. */
    uint32_t helicities;      /* rows of NHEL */
    uint32_t multipliers;     /* for each channel factor the entry that multiplies it, or empty */
    uint32_t channel_weights; /* for each channel the entry of its weight */
    uint32_t diagram_weights; /* the same for each diagram */
    uint32_t colour_weights;  /* colour_share */
    uint32_t diagram_configs; /* config_count for a diagram that has none */
    uint32_t allowed;         /* [config][allowed_words]: a bit a colour. An extra last row allows all. */
    uint32_t allowed_words;
} accumulator_layout;

#endif
