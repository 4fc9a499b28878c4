/* The state of a schedule in the making.
 *
 * A walk over the plan writes steps whose words refer to slots, each of which is written once. The steps are
 * then sorted into levels. Last, each slot gets an offset when it is written and gives it back after its last
 * use, so that little memory serves and stays in cache. Only a prologue keeps some: see schedule.h. */
#ifndef MADWARP_BACKENDS_SCHEDULE_SCHEDULER_H
#define MADWARP_BACKENDS_SCHEDULE_SCHEDULER_H

#include "backends/schedule/list.h"
#include "backends/schedule/schedule.h"

/* A slot is something that steps write and read. There is one for each of the plan's values, then one for
 * each flow and each diagram, and then more for Gram matrices and norms. Those of flows and diagrams have no
 * size: they only order the sums. */
typedef struct slot {
    uint32_t size, offset; /* in bytes */
    bool made, wanted, written;
    uint32_t copy;                /* the slot that holds it now, if it was made a second time */
    uint32_t depth;               /* among the values that are being made together */
    uint32_t origin, origin_lane; /* where it is fetched from, unless that lane is 0: see lanes.c */
    uint32_t uses, column, next_free;
    uint32_t ready_level, turn, turn_level; /* see levels.c */
} slot;

typedef enum role { ROLE_READS, ROLE_WRITES, ROLE_ADDS } role;

typedef struct reference {
    uint32_t slot, role;
    union {
        uint32_t word; /* to which the slot's offset is added */
        uint32_t turn; /* for ROLE_ADDS: steps of one turn add to different helicities, and may run at once */
    };
} reference;

typedef struct draft_step {
    step step;
    plan_range references;
    bool prepares;                   /* it depends on no helicity: inputs, kinematics and setups */
    bool follows_all;                /* it waits for every earlier step */
    uint32_t level_mate, spare_rows; /* see levels.c */
} draft_step;

/* The two states that a pairing multiplies for one helicity, where their dot product can be other than
 * zero. */
typedef struct state_pair {
    uint32_t position; /* among the helicities that were asked for */
    uint32_t left_number, right_number;
    const plan_state *left, *right;
    plan_range components;
    bool scheduled;
} state_pair;

typedef enum pairing_side { SIDE_NONE, SIDE_LEFT, SIDE_RIGHT } pairing_side;

typedef struct scheduler {
    const plan *plan;
    const request *request;
    const accumulator_layout *accumulators;
    schedule_format format;
    schedule_slice slice;
    schedule_slice round; /* the part of the slice whose flows are being made: see walk() */
    const uint32_t *rows; /* of NHEL, for each position of the flows */
    schedule *result;
    jmp_buf out_of_memory;

    list steps, words, row_words, references, slots;
    list wanted, state_pairs, grams, norms, free_stacks, order, levels, terms, panel_products, couples,
        traces;
    bool has_conjugate_sides;
    pairing_side *conjugate_sides;          /* of each pairing: see conjugates.c */
    uint32_t *newest_grams;                 /* of each current: an index into `grams`, plus 1 */
    uint32_t flow_stride, copy, fixed_size; /* the flows come first, then their copy, then the slots */
    uint32_t turn;
    uint32_t product_count; /* the pairings so far that have targets */
    uint64_t wanted_size;
} scheduler;

/* words.c */
uint32_t add_slot(scheduler *self, uint32_t reals, bool wide);
draft_step *begin_step(scheduler *self, step_kind kind, uint32_t detail);
/* Each returns zeroed words at the end of the schedule's. They may move at the next call of either. */
void *add_words(scheduler *self, size_t size);
void *add_row(scheduler *self, size_t size, long flops);
/* Each makes a member of the newest row refer to a slot. `real` is even. */
void set_result(scheduler *self, uint32_t *member, uint32_t number);
void set_operand(scheduler *self, uint32_t *member, uint32_t number, uint32_t real);
/* Notes that the step adds to a flow or a diagram, in the present turn. */
void add_to_sum(scheduler *self, uint32_t number);

/* For sorting: the shorter comes first. */
static inline int compare_ranges(plan_range a, plan_range b)
{
    const int order = compare_numbers(a.count, b.count);
    return order ? order : compare_numbers(a.first, b.first);
}

static inline slot *slot_at(const scheduler *self, uint32_t number)
{
    return (slot *)self->slots.items + number;
}

static inline uint32_t flow_slot(const scheduler *self, uint32_t flow)
{
    return self->plan->header->values.count + flow;
}

static inline uint32_t diagram_slot(const scheduler *self, uint32_t diagram)
{
    return flow_slot(self, self->plan->header->flow_count) + diagram;
}

static inline uint32_t *word_at(const scheduler *self, uint32_t index)
{
    return (uint32_t *)self->words.items + index;
}

static inline reference *references_of(const scheduler *self, const draft_step *owner)
{
    return (reference *)self->references.items + owner->references.first;
}

/* values.c */
void want_value(scheduler *self, uint32_t value);
void make_wanted_values(scheduler *self);

/* gpu/store.c */
void save_currents(scheduler *self, uint32_t pairing);
bool is_restored(const scheduler *self, uint32_t value);
void put_restore(scheduler *self, uint32_t value);

/* gpu/panels.c. The products are kept for put_panels(), which ends a slice's pairings. */
bool suits_panel(const scheduler *self, const state_pair *pair);
void keep_for_panel(scheduler *self, const state_pair *pair, uint32_t position, step_kind kind);
void put_panels(scheduler *self);

/* lanes.c */
void begin_lanes(scheduler *self);
void put_fetch(scheduler *self, uint32_t value);
void sort_out_lanes(scheduler *self);
/* A Gram matrix fetches its own states. These give the value that has one in some lane, and refer to it
 * there. */
uint32_t holder_of(const scheduler *self, uint32_t value);
void set_state_in_lane(scheduler *self, uint32_t *member, const plan_state *state, uint32_t component);

/* ahead.c. Makes the values of the pairings from `first` on, as far as that pays. Returns the first one left.
 */
uint32_t make_values_ahead(scheduler *self, uint32_t first, uint32_t end);

/* dots.c. It writes the steps of one pairing. */
typedef struct dots {
    scheduler *scheduler;
    plan_range targets;
    bool makes_norms;
    uint32_t kind, components; /* of the step that is open */
    long adding_flops;         /* for each of its products */
    uint32_t shift;            /* of each position: where the products are stored, if they are */
} dots;

dots begin_dots(scheduler *self, uint32_t pairing, plan_range targets, bool makes_norms);
/* Starts a step with its header, unless the open one is of this kind and size. */
void open_dots(dots *self, step_kind kind, uint32_t components);
void end_dots(const dots *self);
/* Clears the stored products that vanish, unless nothing else is ever written there. */
void clear_products(scheduler *self, uint32_t pairing);
void clear_unused_flows(scheduler *self);
/* The colour sum runs past the last helicity, where an earlier round has left its own. */
void clear_spare_positions(scheduler *self);

/* pairings.c. Lists the state pairs by components, then by left state. */
state_pair *find_state_pairs(scheduler *self, uint32_t pairing, const uint32_t *helicities, uint32_t *count);
void make_states(scheduler *self, const state_pair *pairs, uint32_t count);
void set_state(scheduler *self, uint32_t *member, const plan_state *state, uint32_t component);
/* Makes the member write a new slot, and lists that in `norms`. */
void set_norm(scheduler *self, uint32_t *member);
/* With no targets it takes every live helicity, and else the slice's. */
void schedule_pairing(scheduler *self, uint32_t pairing, plan_range targets, bool makes_norms);

/* conjugates.c. Of two values that are conjugates, the earlier is the *original*. This gives PLAN_NONE for
 * any but the later. */
uint32_t original_of(const scheduler *self, uint32_t value);
bool is_original_of(const scheduler *self, const plan_state *original, const plan_state *state);
void put_conjugate(scheduler *self, uint32_t value);
void choose_conjugate_sides(scheduler *self);
/* The first lists a pairing's products in `couples`, and makes the states that the second needs. */
void couple_conjugates(scheduler *self, state_pair *pairs, uint32_t count, pairing_side side);
void put_conjugate_blocks(dots *self);

/* squares.c. A square is `direct` if it is summed helicity by helicity whatever that costs. */
void schedule_square(scheduler *self, const plan_square *square, bool direct);
/* Adds the listed norms to the square's diagram. */
void schedule_total(scheduler *self, const plan_square *square);
void clear_unused_diagrams(scheduler *self);
/* Also notes that the open step adds to the diagram. */
amp2_share share_of(scheduler *self, uint32_t diagram, double weight);
/* The coefficient of a square's only term is taken into its weight. */
double weight_of_square(const plan *of, const plan_square *square);

/* grams.c. The first returns false if Gram matrices do not pay. It may leave traces waiting for the second,
 * which must come before anything else is added to a diagram. */
bool schedule_by_grams(scheduler *self, const plan_square *square, uint32_t pairing);
void put_traces(scheduler *self);

/* gpu/gather.c */
void gather_flows(scheduler *self);

/* colour.c */
void reserve_flows(scheduler *self);
uint32_t flow_offset(const scheduler *self, uint32_t flow);
/* Where a pairing's dot products are stored, if they are. It counts among those that have targets. */
uint32_t product_offset(const scheduler *self, uint32_t number);
uint32_t position_offset(const scheduler *self, uint32_t position);
void end_round(scheduler *self);
void schedule_colour_sum(scheduler *self);

/* levels.c: fills `order` with the steps' numbers, by level, and places the slots. */
void order_steps(scheduler *self);

/* memory.c */
uint32_t spread_over_columns(uint32_t number, uint32_t columns);
/* Returns the size of the scratch memory. */
uint64_t place_slots(scheduler *self);

#endif
