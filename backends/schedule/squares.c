/* Schedules AMP2 for diagrams whose amplitudes no flow needs: by Gram matrices where that is cheaper, and
 * else helicity by helicity. */
#include "backends/schedule/scheduler.h"

amp2_share share_of(scheduler *self, uint32_t diagram, double weight)
{
    const amp2_share share = {.entry = diagram,
                              .is_first = !slot_at(self, diagram_slot(self, diagram))->made,
                              .weight = coefficient_of(weight, false)};
    self->turn++;
    add_to_sum(self, diagram_slot(self, diagram));
    return share;
}

double weight_of_square(const plan *of, const plan_square *square)
{
    const double *parts = &of->constants[of->square_terms[square->terms.first].coefficient];
    return of->constants[square->weight] *
           (square->terms.count == 1 ? parts[0] * parts[0] + parts[1] * parts[1] : 1);
}

static void put_total(scheduler *self, uint32_t diagram, double weight)
{
    put_traces(self);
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
        put_total(self, square->diagram, weight_of_square(self->plan, square));
}

void clear_unused_diagrams(scheduler *self)
{
    put_traces(self);
    for (uint32_t i = 0; i < self->accumulators->diagram_count; i++)
        if (self->accumulators->weighs_diagrams && !slot_at(self, diagram_slot(self, i))->made)
            put_total(self, i, 0);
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
        for (uint32_t i = 0; i < square->terms.count; i++) {
            uint32_t count = self->request->helicity_count;
            const state_pair *pairs =
                find_state_pairs(self, terms[i].pairing, self->request->helicities, &count);
            make_states(self, pairs, count);
        }
        begin_step(self, STEP_SQUARE, 0);
        for (uint32_t i = 0; i < self->request->helicity_count; i++)
            put_helicity(self, square, self->request->helicities[i]);
    } else if (direct || !self->plan->header->allows_grams ||
               !schedule_by_grams(self, square, terms->pairing)) {
        schedule_pairing(self, terms->pairing, (plan_range){0, 0}, true);
    }
    schedule_total(self, square);
}
