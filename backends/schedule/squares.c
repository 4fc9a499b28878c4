/* Schedules AMP2 for diagrams whose amplitudes no flow needs.
 *
 * Where some left states all meet the same right states, the sum of |L.R|^2 over those helicities is the
 * trace of two Gram matrices, and each matrix serves every diagram with that current. With all helicities
 * live there is one such rectangle; dead ones cut it into several, and the direct sum is used where that is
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
static uint32_t find_rectangles(const contact *contacts, uint32_t count, rectangle *rectangles)
{
    uint32_t found = 0;
    for (uint32_t next = 0; next < count;) {
        const contact *first = &contacts[next];
        rectangle row = {0, 0, first->components};
        for (; next < count && contacts[next].left_number == first->left_number &&
               same_range(contacts[next].components, row.components);
             next++) {
            uint32_t right = contacts[next].right_number;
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
static bool grams_pay(const contact *contacts, uint32_t count, const rectangle *rectangles,
                      uint32_t rectangle_count)
{
    long direct = 0, by_grams = 0;
    for (uint32_t i = 0; i < count; i++)
        direct += 8L * contacts[i].components.count + 4;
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
    uint32_t added = add_slot(self, components.count * components.count * self->format.narrow_size);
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
    put_word(self, occupy_slot(self, number));
    put_word(self, (uint32_t)__builtin_popcountll(states));
    const plan_state *all = &self->plan->states[self->plan->currents[current].states.first];
    for (uint64_t left = states; left; left &= left - 1)
        put_word(self, use_state(self, &all[__builtin_ctzll(left)], components.first));
    end_row(self, gram_flops(states, components.count));
    return number;
}

static bool schedule_by_grams(scheduler *self, const plan_square *square, uint32_t pairing)
{
    uint32_t count;
    rectangle rectangles[MOST_RECTANGLES];
    const contact *contacts = find_contacts(self, pairing, &count);
    uint32_t rectangle_count = find_rectangles(contacts, count, rectangles);
    if (!grams_pay(contacts, count, rectangles, rectangle_count))
        return false;
    for (const rectangle *next = rectangles; next < rectangles + rectangle_count; next++) {
        uint32_t left = make_gram(self, self->plan->pairings[pairing].left, next->left, next->components);
        uint32_t right = make_gram(self, self->plan->pairings[pairing].right, next->right, next->components);
        begin_step(self, STEP_TRACE, next->components.count);
        put_word(self, amp2_offset(self, square));
        put_coefficient(self, single_term_weight(self->plan, square), self->format.single_currents);
        put_word(self, use_slot(self, left));
        put_word(self, use_slot(self, right));
        end_row(self, 2L * next->components.count * next->components.count + 4);
    }
    return true;
}

static void put_helicity(scheduler *self, const plan_square *square, uint32_t helicity)
{
    const plan *of = self->plan;
    uint32_t place = put_word(self, 0), count = 0;
    long flops = 4;
    for (uint32_t i = 0; i < square->terms.count; i++) {
        const plan_square_term *term = &of->square_terms[square->terms.first + i];
        const plan_state *left = plan_state_at(of, of->pairings[term->pairing].left, helicity);
        const plan_state *right = plan_state_at(of, of->pairings[term->pairing].right, helicity);
        plan_range both = plan_overlap(left, right);
        if (!both.count)
            continue;
        put_word(self, use_state(self, left, both.first));
        put_word(self, use_state(self, right, both.first));
        put_word(self, both.count);
        put_word(self, term->coefficient);
        flops += 8L * both.count + 6;
        count++;
    }
    *word_at(self, place) = count;
    if (count)
        end_row(self, flops);
    else
        self->words.count--;
}

void schedule_square(scheduler *self, const plan_square *square)
{
    const plan_square_term *terms = &self->plan->square_terms[square->terms.first];
    if (square->terms.count == 1) {
        if (!self->plan->header->allows_grams || !schedule_by_grams(self, square, terms->pairing))
            schedule_pairing(self, terms->pairing, square, (plan_range){0, 0});
        return;
    }
    for (uint32_t i = 0, count; i < square->terms.count; i++)
        find_contacts(self, terms[i].pairing, &count);
    begin_step(self, STEP_SQUARE, 0);
    put_word(self, amp2_offset(self, square));
    put_coefficient(self, self->plan->constants[square->weight], self->format.single_currents);
    for (uint32_t i = 0; i < self->request->helicity_count; i++)
        put_helicity(self, square, self->request->helicities[i]);
}
