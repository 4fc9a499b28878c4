/* Schedules AMP2 for diagrams whose amplitudes no flow needs.
 *
 * Where some left states all meet the same right states, the sum of |L.R|^2 over those helicities is the
 * trace of two Gram matrices, and each matrix serves every diagram with that current. With all helicities
 * live there is one such rectangle; dead ones break it into several, and the direct sum is used where that is
 * cheaper. */
#include "backends/schedule/scheduler.h"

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

/* Returns how many there are, or 0 if Gram matrices cannot serve. */
static uint32_t find_rectangles(const state_pair *state_pairs, uint32_t count, rectangle *rectangles)
{
    uint32_t found = 0;
    for (uint32_t next = 0; next < count;) {
        const state_pair *first = &state_pairs[next];
        rectangle row = {0, 0, first->components};
        for (; next < count && state_pairs[next].left_number == first->left_number &&
               same_range(state_pairs[next].components, row.components);
             next++) {
            uint32_t right = state_pairs[next].right_number;
            if (first->left_number >= MOST_GRAM_STATES || right >= MOST_GRAM_STATES || row.right >> right & 1)
                return 0;
            row.right |= (uint64_t)1 << right;
        }
        uint32_t i = 0;
        while (i < found &&
               (rectangles[i].right != row.right || !same_range(rectangles[i].components, row.components)))
            i++;
        if (i == MOST_RECTANGLES || row.components.count > HELD_COMPONENTS)
            return 0;
        if (i == found)
            rectangles[found++] = row;
        rectangles[i].left |= (uint64_t)1 << first->left_number;
    }
    return found;
}

static long gram_flops(uint64_t states, uint32_t components)
{
    return 4L * __builtin_popcountll(states) * components * components;
}

/* Compares flops. A Gram matrix is charged only in part, since other diagrams share it: about three on the
 * left, where the currents are smaller, and two on the right. */
static bool grams_pay(const state_pair *state_pairs, uint32_t count, const rectangle *rectangles,
                      uint32_t rectangle_count)
{
    long direct = 0, by_grams = 0;
    for (uint32_t i = 0; i < count; i++)
        direct += 8L * state_pairs[i].components.count + 4;
    for (const rectangle *next = rectangles; next < rectangles + rectangle_count; next++) {
        uint32_t size = next->components.count;
        by_grams +=
            gram_flops(next->left, size) / 3 + gram_flops(next->right, size) / 2 + 6L * size * size + 32;
    }
    return rectangle_count > 0 && by_grams < direct;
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
    rectangle rectangles[MOST_RECTANGLES];
    const state_pair *state_pairs = find_state_pairs(self, pairing, self->request->helicities, &count);
    uint32_t rectangle_count = find_rectangles(state_pairs, count, rectangles);
    if (!grams_pay(state_pairs, count, rectangles, rectangle_count))
        return false;
    for (const rectangle *next = rectangles; next < rectangles + rectangle_count; next++) {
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
