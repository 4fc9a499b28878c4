/* Schedules AMP2 for diagrams whose amplitudes no flow needs.
 *
 * Where some left states all meet the same right states, the sum of |L.R|^2 over those helicities is the
 * trace of two Gram matrices, and each matrix serves every diagram with that current. With all helicities
 * live there is one such rectangle; dead ones break it into several, and the direct sum is used where that is
 * cheaper. */
#include "backends/schedule/scheduler.h"

#include <limits.h>

enum { MOST_GRAM_STATES = 64, MOST_RECTANGLES = 32 };

typedef struct gram {
    uint64_t states;
    plan_range components;
    uint32_t slot, older; /* the current's previous Gram matrix, plus 1 */
} gram;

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
        uint64_t meets[MOST_GRAM_STATES] = {0};
        for (; next < end && same_range(next->components, components); next++) {
            const uint32_t own = splits_right ? next->right_number : next->left_number,
                           other = splits_right ? next->left_number : next->right_number;
            if (own >= MOST_GRAM_STATES || other >= MOST_GRAM_STATES || meets[own] >> other & 1 ||
                components.count > HELD_COMPONENTS)
                return (cover){.count = 0};
            meets[own] |= (uint64_t)1 << other;
        }
        for (uint32_t state = 0; state < MOST_GRAM_STATES; state++) {
            const uint64_t own = (uint64_t)1 << state;
            const rectangle line = {splits_right ? meets[state] : own, splits_right ? own : meets[state],
                                    components};
            if (meets[state] && !add_rectangle(&made, line, splits_right))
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

static uint32_t gram_slot(scheduler *self, uint32_t current, uint64_t states, plan_range components)
{
    for (uint32_t next = self->newest_grams[current]; next;) {
        const gram *known = (const gram *)self->grams.items + next - 1;
        if (known->states == states && same_range(known->components, components))
            return known->slot;
        next = known->older;
    }
    uint32_t added = add_slot(self, components.count * components.count, false);
    *LIST_APPEND(self, grams, gram) = (gram){states, components, added, self->newest_grams[current]};
    self->newest_grams[current] = self->grams.count;
    return added;
}

static uint32_t make_gram(scheduler *self, uint32_t current, uint64_t states, plan_range components)
{
    uint32_t number = gram_slot(self, current, states, components);
    if (slot_at(self, number)->made)
        return number;
    begin_step(self, STEP_GRAM, components.count);
    gram_row *row = add_row(self, sizeof *row + __builtin_popcountll(states) * sizeof *row->states,
                            gram_flops(states, components.count));
    set_result(self, &row->result, number);
    const plan_state *all = &self->plan->states[self->plan->currents[current].states.first];
    for (uint64_t left = states; left; left &= left - 1)
        set_state(self, &row->states[row->state_count++], &all[__builtin_ctzll(left)], components.first);
    return number;
}

/* Also notes that the open step adds to the diagram. */
static amp2_share share_of(scheduler *self, uint32_t diagram, double weight)
{
    const amp2_share share = {.entry = diagram,
                              .is_first = !slot_at(self, diagram_slot(self, diagram))->made,
                              .weight = coefficient_of(weight, false)};
    self->turn++;
    add_to_sum(self, diagram_slot(self, diagram));
    return share;
}

/* The coefficient of a square's only term is taken into its weight. */
static double weight_of(const plan *of, const plan_square *square)
{
    const double *parts = &of->constants[of->square_terms[square->terms.first].coefficient];
    return of->constants[square->weight] *
           (square->terms.count == 1 ? parts[0] * parts[0] + parts[1] * parts[1] : 1);
}

static void put_total(scheduler *self, uint32_t diagram, double weight)
{
    begin_step(self, STEP_TOTAL, 0);
    total_row *row =
        add_row(self, sizeof *row + self->norms.count * sizeof *row->norms, self->norms.count + 2L);
    row->share = share_of(self, diagram, weight);
    row->norm_count = self->norms.count;
    for (uint32_t i = 0; i < self->norms.count; i++)
        set_operand(self, &row->norms[i], ((uint32_t *)self->norms.items)[i], 0);
    self->norms.count = 0;
}

void schedule_total(scheduler *self, const plan_square *square)
{
    if (self->norms.count)
        put_total(self, square->diagram, weight_of(self->plan, square));
}

void clear_unused_diagrams(scheduler *self)
{
    for (uint32_t i = 0; i < self->accumulators->diagram_count; i++)
        if (self->accumulators->weighs_diagrams && !slot_at(self, diagram_slot(self, i))->made)
            put_total(self, i, 0);
}

static bool schedule_by_grams(scheduler *self, const plan_square *square, uint32_t pairing)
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
    for (const rectangle *next = best->rectangles; next < best->rectangles + best->count; next++) {
        uint32_t left = make_gram(self, self->plan->pairings[pairing].left, next->left, next->components);
        uint32_t right = make_gram(self, self->plan->pairings[pairing].right, next->right, next->components);
        begin_step(self, STEP_TRACE, next->components.count);
        trace_row *row = add_row(self, sizeof *row, 2L * next->components.count * next->components.count + 4);
        row->share = share_of(self, square->diagram, weight_of(self->plan, square));
        set_operand(self, &row->left, left, 0);
        set_operand(self, &row->right, right, 0);
    }
    return true;
}

static state_pair states_of_term(const plan *of, const plan_square_term *term, uint32_t helicity)
{
    state_pair pair = {.left = plan_state_at(of, of->pairings[term->pairing].left, helicity),
                       .right = plan_state_at(of, of->pairings[term->pairing].right, helicity)};
    pair.components = plan_overlap(pair.left, pair.right);
    return pair;
}

static void put_helicity(scheduler *self, const plan_square *square, uint32_t helicity)
{
    const plan *of = self->plan;
    const plan_square_term *terms = &of->square_terms[square->terms.first];
    uint32_t count = 0;
    for (uint32_t i = 0; i < square->terms.count; i++)
        count += states_of_term(of, &terms[i], helicity).components.count > 0;
    if (count == 0)
        return;
    square_row *row = add_row(self, sizeof *row + count * sizeof *row->terms, 3);
    set_norm(self, &row->norm);
    for (uint32_t i = 0; i < square->terms.count; i++) {
        const state_pair pair = states_of_term(of, &terms[i], helicity);
        if (!pair.components.count)
            continue;
        const double *parts = &of->constants[terms[i].coefficient];
        square_term *term = &row->terms[row->term_count++];
        set_state(self, &term->left, pair.left, pair.components.first);
        set_state(self, &term->right, pair.right, pair.components.first);
        term->components = pair.components.count;
        term->real_factor = coefficient_of(parts[0], self->format.single_currents);
        term->imaginary_factor = coefficient_of(parts[1], self->format.single_currents);
        self->result->flops += 8L * pair.components.count + 6;
    }
}

void schedule_square(scheduler *self, const plan_square *square, bool direct)
{
    const plan_square_term *terms = &self->plan->square_terms[square->terms.first];
    if (square->terms.count > 1) {
        for (uint32_t i = 0; i < square->terms.count; i++)
            find_state_pairs(self, terms[i].pairing, self->request->helicities,
                             &(uint32_t){self->request->helicity_count});
        begin_step(self, STEP_SQUARE, 0);
        for (uint32_t i = 0; i < self->request->helicity_count; i++)
            put_helicity(self, square, self->request->helicities[i]);
    } else if (direct || !self->plan->header->allows_grams ||
               !schedule_by_grams(self, square, terms->pairing)) {
        schedule_pairing(self, terms->pairing, (plan_range){0, 0}, true);
    }
    schedule_total(self, square);
}
