/* Schedules a diagram's sum over helicities by Gram matrices.
 *
 * Where some left states all meet the same right states, the sum of |L.R|^2 over those helicities is the
 * trace of two Gram matrices, and each matrix serves every diagram with that current. With all helicities
 * live there is one such rectangle; dead ones break it into several, and the direct sum is used where that is
 * cheaper.
 *
 * The Gram matrix of two conjugates is twice the real part of one's. If one side's states are all such
 * couples, half of them are enough, and the trace is *real*: it needs neither matrix's imaginary part. */
#include "backends/schedule/scheduler.h"

#include <limits.h>

enum { MOST_GRAM_STATES = 64, MOST_RECTANGLES = 32, TRACES_AT_A_TIME = 24 };

typedef struct gram {
    uint64_t states;
    plan_range components;
    bool is_real;
    uint32_t slot, older; /* the current's previous Gram matrix, plus 1 */
} gram;

/* One that is waiting for its row. */
typedef struct trace {
    uint32_t left, right, components;
    bool is_real;
    uint32_t diagram;
    double weight;
} trace;

typedef struct rectangle {
    uint64_t left, right;
    plan_range components;
} rectangle;

static bool same_range(plan_range a, plan_range b)
{
    return a.first == b.first && a.count == b.count;
}

/* Rectangles that cover a pairing's state pairs, each once. There are none if Gram matrices cannot serve. */
typedef struct cover {
    rectangle rectangles[MOST_RECTANGLES];
    uint32_t count;
} cover;

/* Joins the rectangle to one that has the same states on its other side, or else adds it. */
static bool add_rectangle(cover *self, rectangle added, bool splits_right)
{
    rectangle *next = self->rectangles, *end = next + self->count;
    while (next < end && (!same_range(next->components, added.components) ||
                          (splits_right ? next->left != added.left : next->right != added.right)))
        next++;
    if (next == self->rectangles + MOST_RECTANGLES)
        return false;
    if (next == end)
        self->rectangles[self->count++] = added;
    next->left |= added.left;
    next->right |= added.right;
    return true;
}

/* Each state of one side is in only one rectangle: those go together that meet the same states of the other.
 */
static cover find_cover(const state_pair *next, const state_pair *end, bool splits_right)
{
    cover made = {.count = 0};
    while (next < end) {
        const plan_range components = next->components;
        uint64_t meets[MOST_GRAM_STATES], states = 0;
        for (; next < end && same_range(next->components, components); next++) {
            const uint32_t own = splits_right ? next->right_number : next->left_number,
                           other = splits_right ? next->left_number : next->right_number;
            if (own >= MOST_GRAM_STATES || other >= MOST_GRAM_STATES || components.count > HELD_COMPONENTS)
                return (cover){.count = 0};
            const uint64_t met = states >> own & 1 ? meets[own] : 0;
            if (met >> other & 1)
                return (cover){.count = 0};
            meets[own] = met | (uint64_t)1 << other;
            states |= (uint64_t)1 << own;
        }
        for (; states; states &= states - 1) {
            const int state = __builtin_ctzll(states);
            const uint64_t own = (uint64_t)1 << state;
            const rectangle line = {splits_right ? meets[state] : own, splits_right ? own : meets[state],
                                    components};
            if (!add_rectangle(&made, line, splits_right))
                return (cover){.count = 0};
        }
    }
    return made;
}

static long gram_flops(uint64_t states, uint32_t components)
{
    return 4L * __builtin_popcountll(states) * components * components;
}

/* A Gram matrix is charged only in part, since other diagrams share it: about three on the left, where the
 * currents are smaller, and two on the right. */
static long cover_flops(const cover *self)
{
    long flops = 0;
    for (const rectangle *next = self->rectangles; next < self->rectangles + self->count; next++) {
        uint32_t size = next->components.count;
        flops += gram_flops(next->left, size) / 3 + gram_flops(next->right, size) / 2 + 6L * size * size + 32;
    }
    return self->count ? flops : LONG_MAX;
}

static long direct_flops(const state_pair *state_pairs, uint32_t count)
{
    long flops = 0;
    for (uint32_t i = 0; i < count; i++)
        flops += 8L * state_pairs[i].components.count + 4;
    return flops;
}

static uint32_t gram_slot(scheduler *self, uint32_t current, gram wanted)
{
    for (uint32_t next = self->newest_grams[current]; next;) {
        const gram *known = (const gram *)self->grams.items + next - 1;
        if (known->states == wanted.states && same_range(known->components, wanted.components) &&
            known->is_real <= wanted.is_real)
            return known->slot;
        next = known->older;
    }
    wanted.slot = add_slot(self, wanted.components.count * wanted.components.count, false);
    wanted.older = self->newest_grams[current];
    *LIST_APPEND(self, grams, gram) = wanted;
    self->newest_grams[current] = self->grams.count;
    return wanted.slot;
}

static const plan_state *states_of(const scheduler *self, uint32_t current)
{
    return &self->plan->states[self->plan->currents[current].states.first];
}

/* On a GPU, leaving out the imaginary part would take a warp of its own. */
static step_kind kind_of_gram(const scheduler *self, bool is_real)
{
    if (self->slice.lanes)
        return is_real ? STEP_REAL_LANE_GRAM : STEP_LANE_GRAM;
    return is_real && self->format.copy_size ? STEP_REAL_GRAM : STEP_GRAM;
}

static uint32_t make_gram(scheduler *self, uint32_t current, gram wanted)
{
    const uint32_t number = gram_slot(self, current, wanted), count = wanted.components.count;
    if (slot_at(self, number)->made)
        return number;
    const plan_state *all = states_of(self, current);
    for (uint64_t left = wanted.states; left; left &= left - 1)
        want_value(self, holder_of(self, all[__builtin_ctzll(left)].value));
    make_wanted_values(self);
    begin_step(self, kind_of_gram(self, wanted.is_real), count);
    const long flops = gram_flops(wanted.states, count);
    gram_row *row = add_row(self, sizeof *row + __builtin_popcountll(wanted.states) * sizeof *row->states,
                            wanted.is_real ? flops * (count + 1) / (2L * count) : flops);
    set_result(self, &row->result, number);
    for (uint64_t left = wanted.states; left; left &= left - 1)
        set_state_in_lane(self, &row->states[row->state_count++], &all[__builtin_ctzll(left)],
                          wanted.components.first);
    return number;
}

/* Returns the originals if the states are all couples of conjugates, and else all the states. */
static uint64_t halve_states(const scheduler *self, uint32_t current, uint64_t states)
{
    const plan_state *all = states_of(self, current);
    uint64_t originals = 0, single = states;
    for (uint64_t left = states; left; left &= left - 1) {
        const int own = __builtin_ctzll(left);
        uint64_t others = single >> own & 1 && original_of(self, all[own].value) != PLAN_NONE ? single : 0;
        while (others && !is_original_of(self, &all[__builtin_ctzll(others)], &all[own]))
            others &= others - 1;
        if (others) {
            originals |= others & -others;
            single &= ~originals & ~((uint64_t)1 << own);
        }
    }
    return single ? states : originals;
}

void put_traces(scheduler *self)
{
    for (const trace *next = self->traces.items, *end = next + self->traces.count; next < end; next++) {
        const long count = next->components;
        begin_step(self, next->is_real ? STEP_REAL_TRACE : STEP_TRACE, next->components);
        trace_row *row = add_row(self, sizeof *row, count * (next->is_real ? count + 1 : 2 * count) + 4);
        row->share = share_of(self, next->diagram, next->weight);
        set_operand(self, &row->left, next->left, 0);
        set_operand(self, &row->right, next->right, 0);
    }
    self->traces.count = 0;
}

/* A CPU takes traces a few at a time, which makes for fewer and longer steps. */
static void add_trace(scheduler *self, const plan_square *square, const plan_pairing *pairing,
                      rectangle whole)
{
    const uint64_t left_states = halve_states(self, pairing->left, whole.left),
                   right_states = halve_states(self, pairing->right, whole.right);
    const int halvings = (left_states != whole.left) + (right_states != whole.right);
    const uint32_t left =
        make_gram(self, pairing->left, (gram){left_states, whole.components, halvings > 0, 0, 0});
    const uint32_t right =
        make_gram(self, pairing->right, (gram){right_states, whole.components, halvings > 0, 0, 0});
    *LIST_APPEND(self, traces, trace) =
        (trace){left,         right,           whole.components.count,
                halvings > 0, square->diagram, weight_of_square(self->plan, square) * (1 << halvings)};
    if (!self->format.copy_size || self->traces.count == TRACES_AT_A_TIME)
        put_traces(self);
}

bool schedule_by_grams(scheduler *self, const plan_square *square, uint32_t pairing)
{
    uint32_t count = self->request->helicity_count;
    const state_pair *state_pairs = find_state_pairs(self, pairing, self->request->helicities, &count);
    if (count == 0)
        return false;
    const cover by_left = find_cover(state_pairs, state_pairs + count, false),
                by_right = find_cover(state_pairs, state_pairs + count, true);
    const cover *best = cover_flops(&by_right) < cover_flops(&by_left) ? &by_right : &by_left;
    if (cover_flops(best) >= direct_flops(state_pairs, count))
        return false;
    for (const rectangle *next = best->rectangles; next < best->rectangles + best->count; next++)
        add_trace(self, square, &self->plan->pairings[pairing], *next);
    return true;
}
