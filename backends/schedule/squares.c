/* Schedules AMP2 for diagrams whose amplitudes no flow needs.
 *
 * Where some left states all meet the same right states, the sum of |L.R|^2 over those helicities is the
 * trace of two Gram matrices, and each matrix serves every diagram with that current. With all helicities
 * live there is one such rectangle; dead ones break it into several, and the direct sum is used where that is
 * cheaper. */
#include "backends/schedule/scheduler.h"

enum { MOST_GRAM_STATES = 64, MOST_GRAM_COMPONENTS = 4, MOST_RECTANGLES = 32 };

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
        if (i == MOST_RECTANGLES || row.components.count > MOST_GRAM_COMPONENTS)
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

/* The currents on the left are the smaller ones, and each is in several diagrams. */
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
    begin_row(self, gram_flops(states, components.count));
    put_result(self, number);
    put_word(self, (uint32_t)__builtin_popcountll(states));
    const plan_state *all = &self->plan->states[self->plan->currents[current].states.first];
    for (uint64_t left = states; left; left &= left - 1)
        put_state(self, &all[__builtin_ctzll(left)], components.first);
    return number;
}

static void put_share(scheduler *self, uint32_t diagram, double weight)
{
    put_word(self, diagram);
    put_word(self, slot_at(self, diagram_slot(self, diagram))->made ? 0 : TARGET_FIRST);
    put_coefficient(self, weight, false);
    self->turn++;
    add_to_sum(self, diagram_slot(self, diagram));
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
    begin_row(self, self->norms.count + 2L);
    put_share(self, diagram, weight);
    put_word(self, self->norms.count);
    for (uint32_t i = 0; i < self->norms.count; i++)
        put_operand(self, ((uint32_t *)self->norms.items)[i], 0);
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
        begin_row(self, 2L * next->components.count * next->components.count + 4);
        put_share(self, square->diagram, weight_of(self->plan, square));
        put_operand(self, left, 0);
        put_operand(self, right, 0);
    }
    return true;
}

static void put_helicity(scheduler *self, const plan_square *square, uint32_t helicity)
{
    const plan *of = self->plan;
    uint32_t count = PLAN_NONE;
    for (uint32_t i = 0; i < square->terms.count; i++) {
        const plan_square_term *term = &of->square_terms[square->terms.first + i];
        const plan_state *left = plan_state_at(of, of->pairings[term->pairing].left, helicity);
        const plan_state *right = plan_state_at(of, of->pairings[term->pairing].right, helicity);
        plan_range both = plan_overlap(left, right);
        if (!both.count)
            continue;
        if (count == PLAN_NONE) {
            begin_row(self, 3);
            put_norm(self);
            count = put_word(self, 0);
        }
        ++*word_at(self, count);
        put_state(self, left, both.first);
        put_state(self, right, both.first);
        put_word(self, both.count);
        for (uint32_t part = 0; part < 2; part++)
            put_coefficient(self, of->constants[term->coefficient + part], self->format.single_currents);
        self->result->flops += 8L * both.count + 6;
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
