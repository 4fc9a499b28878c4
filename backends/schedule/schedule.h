/* A schedule: a plan cut down to the live helicities, put in order, and given places in scratch memory.
 *
 * Each step is a run of 32-bit words that one kernel works through. Words that name data are byte offsets
 * into the scratch memory, whose unit is one real for every lane. A coefficient takes two words. */
#ifndef MADWARP_BACKENDS_SCHEDULE_SCHEDULE_H
#define MADWARP_BACKENDS_SCHEDULE_SCHEDULE_H

#include "backends/backend.h"

typedef enum step_kind {
    /* Rows as codelet_function takes them. */
    STEP_CODELET,
    /* Each row: result, terms, then for each term its offset and factor. */
    STEP_SUM,
    /* Once: targets; for each its flow and factor; AMP2's element or PLAN_NONE; a coefficient for that.
     * Each row: a left state, partners, then for each its right state and the helicity's offset in a flow. */
    STEP_DOT,
    /* Once: AMP2's element, a coefficient. Each row is a helicity: terms, then for each its left state, right
     * state, components and the factor of its real part, which that of its imaginary part follows. */
    STEP_SQUARE,
    /* One row: result, states, then each state. */
    STEP_GRAM,
    /* One row: AMP2's element, a coefficient, two Gram matrices. */
    STEP_TRACE
} step_kind;

typedef struct step {
    uint32_t kind;
    uint32_t detail; /* the codelet's number, or how many complex components there are */
    uint32_t row_count, first_word;
} step;

/* In the precision of the kernel that reads it. */
typedef union coefficient {
    double as_double;
    float as_float;
} coefficient;

/* Multiplies by a real or an imaginary number. For an imaginary one the parts are swapped first: `swap` is
 * then the size of a real, and otherwise 0. `re` and `im` make the real and imaginary part of the result. */
typedef struct factor {
    coefficient re, im;
    uint32_t swap;
} factor;

/* The colour sum works on a copy of the flows that has this many vectors for each. */
enum { COLOUR_COLUMNS = 4 };

typedef struct schedule_format {
    uint32_t wide_size, narrow_size, colour_size; /* bytes of a vector of kinematics, currents, colour sums */
    uint32_t helicity_chunk;                      /* helicities that the colour sum takes at once */
    bool single_currents, single_colours;
} schedule_format;

typedef struct input {
    uint32_t kind, which, offset; /* as in plan_value */
} input;

typedef struct schedule_channel {
    uint32_t diagram, cut; /* the cut's offset, or PLAN_NONE */
} schedule_channel;

typedef struct schedule {
    step *steps;
    uint32_t *words;
    factor *factors;
    input *inputs;
    schedule_channel *channels;
    uint32_t step_count, input_count, channel_count;

    /* For each pair of rows of the colour matrix: both rows, columns, then for each column its offset and a
     * coefficient for either row. Offsets are into the copy. */
    uint32_t colour_word, row_pair_count;

    /* Regions of the scratch memory. */
    uint32_t flows, flow_stride;    /* [flow][live helicity], complex; zero before and after each warp */
    uint32_t amp2, jamp2, sums_end; /* adjacent; narrow */
    uint32_t squares;               /* [live helicity], narrow */
    uint32_t colour_copy;
    uint32_t wide_work; /* a wide vector for each diagram, helicity or colour */
    size_t scratch_size;

    long flops;
} schedule;

int schedule_make(schedule *self, const request *wanted, const schedule_format *format, madwarp_error *error);
void schedule_free(schedule *self);

#endif
