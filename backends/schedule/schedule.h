/* A schedule: a plan reduced to the live helicities, put in order, and given places in scratch memory.
 *
 * The format decides where things lie and when they are done, but never the order of a sum. So all schedules
 * of one request give the same bits. */
#ifndef MADWARP_BACKENDS_SCHEDULE_SCHEDULE_H
#define MADWARP_BACKENDS_SCHEDULE_SCHEDULE_H

#include "backends/backend.h"
#include "backends/schedule/steps.h"

#include <string.h>

typedef struct step {
    uint32_t kind, detail;
    uint32_t row_count, first_word, word_count;
    uint32_t first_row; /* in row_words */
    uint32_t level;     /* the steps of one level may run at once */
    uint32_t row_flops; /* of a codelet */
} step;

/* The most helicities that a colour sum takes at once, and so the most that it runs past the last. */
enum { LARGEST_HELICITY_CHUNK = 4 };

/* A GPU's colour sum follows the schedule's levels, and needs none of their values. */
enum { COLOUR_LEVELS = 2 };

enum { CACHE_LINE = 64 };

typedef struct schedule_format {
    /* Bytes from one pair of reals to the next, in a current and in kinematics. */
    uint32_t pair_size, wide_pair_size;
    /* Values may lie side by side, each in a column this many bytes from the last. A power of two. */
    uint32_t columns, column_size;
    /* Bytes for each flow in a CPU's copy for the colour sum; 0 on a GPU. */
    uint32_t copy_size;
    /* 0 for one worker. Else steps are sorted into levels, as few as keep the scratch memory to this size. */
    uint32_t level_budget;
    /* Values are made ahead of their pairings, this many bytes at a time; 0 to make each when it is needed.
     */
    uint32_t batch_budget;
    /* A CPU keeps the currents, and makes and sums the flows in *rounds*. Each has as many helicities as keep
     * the flows, or the stored products, to so many bytes. With 0 there is one round. */
    uint32_t round_budget;
    /* A hardware warp takes this many rows of one kind at once, and a level holds up to this many warps. */
    uint32_t warp_rows, level_warps;
    /* The *prologue* is this many first levels. They only make values, so a GPU can run them for its next
     * events while it finishes the present ones. Its last COLOUR_LEVELS then run beside the colour sum, when
     * all other values are used up. Values that its earlier levels write *keep* their places, which no other
     * value may take. */
    uint32_t prologue_levels;
    bool single_currents, single_colours;
    bool inlines_colours; /* where the plan allows */
    /* Without those, a GPU may still store the products, each laid out like a flow, and *gather* the flows
     * from them. No pairing then waits for another to be done with a flow. */
    bool gathers_flows;
    bool recomputes_momenta; /* kinematics are not kept, but made again for each pairing */
} schedule_format;

/* Slower memory, laid out like the scratch memory, through which slices share the currents of the pairings. A
 * first slice with no helicities makes and *saves* them, and each of the others *restores* those it needs.
 * Where products are stored, it restores only the left ones, and has nothing else in its first level: see
 * gpu/panels.c. */
typedef struct value_store {
    uint32_t *offsets; /* of each of the plan's values, or PLAN_NONE */
    uint64_t size;
} value_store;

/* Where a helicity's flows are: in those of which row, and in which lane. */
typedef struct lane_place {
    uint32_t position, lane;
} lane_place;

enum { MOST_LANE_LEGS = 4 };

/* With *helicity lanes* a CPU's warp is one event. Its lanes differ in the helicities of a few legs, so flows
 * are made only for the rows of NHEL in which those legs are in their first state. */
typedef struct helicity_lanes {
    uint32_t legs[MOST_LANE_LEGS], leg_count; /* each has a bit of a lane's number */
    uint32_t *rows, row_count;
    lane_place *places; /* of each helicity that is computed */
    bool is_in_order;   /* their positions never fall, so they can go in rounds */
} helicity_lanes;

/* Where memory is short, the helicities are split into slices. These run one after another, and share nothing
 * but the accumulators and a store. */
typedef struct schedule_slice {
    uint32_t first_position, helicity_count; /* the live helicities whose flows it makes */
    bool makes_channels;
    value_store *store;          /* if NULL, it makes its own currents */
    const helicity_lanes *lanes; /* or NULL. The positions are then those of its rows. */
} schedule_slice;

/* Where the plan's own codelets sum colours, dot products are stored and not added to flows. The products of
 * a helicity lie together at the start of the scratch memory, and those that vanish must read as zero: a CPU
 * clears that memory once, and on a GPU or with several rounds, rows of STEP_CLEAR do. A GPU puts the flows
 * where the currents were. */
typedef struct inline_colours {
    bool is_used;
    uint32_t helicity_stride;
    uint32_t flows, flows_size;   /* results of the flow codelet, for LARGEST_HELICITY_CHUNK helicities */
    bool keeps_flows;             /* for all of a round, instead */
    uint32_t totals, totals_size; /* results of a colour codelet, for twice LARGEST_HELICITY_CHUNK */
} inline_colours;

typedef struct schedule {
    step *steps; /* by level */
    uint32_t *words;
    uint32_t *row_words; /* the index of each row's first word */
    uint32_t step_count, word_count;
    colour_program colour;
    inline_colours in_line;

    size_t scratch_size, flows_size;
    size_t prologue_size; /* what a GPU's colour sum leaves alone: all that the prologue uses */
    uint32_t level_count, prologue_levels; /* the first is no less than the second */
    uint32_t kept_span;                    /* the most levels for which a kept place is in use */
    uint32_t warp_count;                   /* of all levels */
    long flops;
    bool calls_libm, stores_products, has_panels;
} schedule;

static inline coefficient coefficient_of(double value, bool single)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    coefficient made = {{(uint32_t)bits, (uint32_t)(bits >> 32)}};
    if (single)
        memcpy(made.words, &(float){(float)value}, sizeof(float));
    return made;
}

/* Returns the words of the layout's tables, which the caller frees, or NULL. */
uint32_t *accumulator_layout_make(accumulator_layout *self, const request *wanted, uint32_t *word_count,
                                  madwarp_error *error);

/* The pairings that go into flows. */
uint32_t schedule_count_products(const request *wanted);

/* The scratch memory may come out larger than the format's budget. */
int schedule_make(schedule *self, const request *wanted, const accumulator_layout *accumulators,
                  const schedule_format *format, const schedule_slice *slice, madwarp_error *error);
void schedule_free(schedule *self);

#endif
