/* Schedules a pairing: its dot product for each live helicity, added to the flows that it belongs to. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

static int compare_rows(const contact *a, const contact *b)
{
    if (a->components.count != b->components.count)
        return a->components.count < b->components.count ? -1 : 1;
    if (a->left_number != b->left_number)
        return a->left_number < b->left_number ? -1 : 1;
    return (a->components.first > b->components.first) - (a->components.first < b->components.first);
}

static int compare_contacts(const void *left, const void *right)
{
    const contact *a = left, *b = right;
    int order = compare_rows(a, b);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

const contact *find_contacts(scheduler *self, uint32_t pairing, uint32_t *count)
{
    const plan *of = self->plan;
    const plan_pairing *source = &of->pairings[pairing];
    self->contacts.count = 0;
    for (uint32_t position = 0; position < self->request->helicity_count; position++) {
        uint32_t helicity = self->request->helicities[position];
        contact next = {position,
                        plan_state_number(of, source->left, helicity),
                        plan_state_number(of, source->right, helicity),
                        plan_state_at(of, source->left, helicity),
                        plan_state_at(of, source->right, helicity),
                        {0, 0}};
        next.components = plan_overlap(next.left, next.right);
        if (!next.components.count)
            continue;
        *LIST_APPEND(self, contacts, contact) = next;
        want_value(self, next.left->value);
        want_value(self, next.right->value);
    }
    make_wanted_values(self);
    *count = self->contacts.count;
    if (*count > 1)
        qsort(self->contacts.items, *count, sizeof(contact), compare_contacts);
    return self->contacts.items;
}

uint32_t use_state(scheduler *self, const plan_state *state, uint32_t component)
{
    return use_slot(self, state->value) + plan_component_offset(state, component) * self->format.narrow_size;
}

double single_term_weight(const plan *of, const plan_square *square)
{
    const double *parts = &of->constants[of->square_terms[square->terms.first].coefficient];
    return of->constants[square->weight] * (parts[0] * parts[0] + parts[1] * parts[1]);
}

uint32_t amp2_offset(const scheduler *self, const plan_square *square)
{
    return self->result->amp2 + square->diagram * self->format.narrow_size;
}

/* Returns the number of targets. */
static uint32_t begin_dot(scheduler *self, uint32_t components, plan_range targets, const plan_square *square)
{
    begin_step(self, STEP_DOT, components);
    uint32_t place = put_word(self, 0), count = 0;
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++) {
        const plan_target *target = &self->plan->targets[i];
        count += put_terms(self, self->result->flows + target->flow * self->result->flow_stride,
                           target->coefficient);
    }
    *word_at(self, place) = count;
    put_word(self, square ? amp2_offset(self, square) : PLAN_NONE);
    put_coefficient(self, square ? single_term_weight(self->plan, square) : 0, self->format.single_currents);
    return count;
}

void schedule_pairing(scheduler *self, uint32_t pairing, const plan_square *square, plan_range targets)
{
    uint32_t count, target_count = 0;
    const contact *contacts = find_contacts(self, pairing, &count);
    for (uint32_t first = 0, end; first < count; first = end) {
        plan_range components = contacts[first].components;
        if (first == 0 || components.count != contacts[first - 1].components.count)
            target_count = begin_dot(self, components.count, targets, square);
        for (end = first; end < count && compare_rows(&contacts[first], &contacts[end]) == 0;)
            end++;
        put_word(self, use_state(self, contacts[first].left, components.first));
        put_word(self, end - first);
        for (uint32_t i = first; i < end; i++) {
            put_word(self, use_state(self, contacts[i].right, components.first));
            put_word(self, 2 * contacts[i].position * self->format.narrow_size);
        }
        end_row(self, (end - first) * (8L * components.count - 2 + 4L * target_count + (square ? 4 : 0)));
    }
}
