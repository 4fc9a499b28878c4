/* Makes a schedule: walks the plan, orders the steps, and fills in their offsets. */
#include "backends/schedule/scheduler.h"
#include "base/error.h"

#include <stdlib.h>

static void export_channel_factors(scheduler *self)
{
    const plan_channel *channels = self->plan->channels;
    uint32_t count = self->plan->header->channels.count, strategy = self->request->strategy;
    for (uint32_t i = 0; i < count; i++)
        if (channels[i].factors[strategy] != PLAN_NONE)
            want_value(self, channels[i].factors[strategy]);
    make_wanted_values(self);
    begin_step(self, STEP_EXPORT, 0);
    for (uint32_t i = 0, entry = self->accumulators->channel_factors; i < count; i++)
        if (channels[i].factors[strategy] != PLAN_NONE) {
            export_row *row = add_row(self, sizeof *row, 1);
            row->entry = entry++;
            set_operand(self, &row->value, channels[i].factors[strategy], 0);
        }
    self->result->flops += count;
}

/* The first round has made every current, and the later ones only multiply them. */
static void walk_later_rounds(scheduler *self, plan_range pairings)
{
    schedule_slice *round = &self->round;
    const uint32_t end = self->slice.first_position + self->slice.helicity_count;
    while ((round->first_position += round->helicity_count) < end) {
        if (round->helicity_count > end - round->first_position)
            round->helicity_count = end - round->first_position;
        for (uint32_t i = pairings.first; i < pairings.first + pairings.count; i++)
            if (self->plan->pairings[i].targets.count) {
                schedule_pairing(self, i, self->plan->pairings[i].targets, false);
                self->product_count++;
            }
        end_round(self);
    }
}

static void walk(scheduler *self)
{
    const plan *of = self->plan;
    const plan_recipe *recipe = &of->header->recipes[self->request->strategy];
    const plan_square *square = &of->squares[recipe->squares.first];
    const plan_square *end = square + (self->slice.makes_channels ? recipe->squares.count : 0);
    bool whole = self->round.helicity_count == self->request->helicity_count;
    uint32_t last = recipe->pairings.first + recipe->pairings.count;
    for (uint32_t i = recipe->pairings.first, ready = i; i < last; i++) {
        if (i == ready && self->format.batch_budget)
            ready = make_values_ahead(self, i, last);
        plan_range targets = of->pairings[i].targets;
        /* If a diagram is a single pairing that the flows need anyway, its rows give the norms for AMP2
         * too. */
        bool alone = targets.count && square < end && square->after_pairing == i &&
                     square->terms.count == 1 && !self->conjugate_sides[i];
        if (targets.count && self->slice.helicity_count)
            schedule_pairing(self, i, targets, alone && whole);
        else if (targets.count && self->slice.store)
            save_currents(self, i);
        self->product_count += targets.count > 0;
        if (alone && whole)
            schedule_total(self, square++);
        else if (alone)
            schedule_square(self, square++, true);
        for (; square < end && square->after_pairing == i; square++)
            schedule_square(self, square, false);
    }
    end_round(self);
    walk_later_rounds(self, recipe->pairings);
    if (self->slice.makes_channels) {
        clear_unused_diagrams(self);
        export_channel_factors(self);
    }
}

/* A CPU does rows in order, so steps of one kind that follow each other can be one. */
static bool continues(const scheduler *self, const step *last, const step *next)
{
    return self->format.copy_size && last->kind == next->kind && last->detail == next->detail &&
           next->kind != STEP_BLOCK && next->kind != STEP_DOT && next->kind != STEP_CONJUGATE_BLOCK;
}

static int finish(scheduler *self)
{
    schedule *result = self->result;
    const reference *references = self->references.items;
    for (uint32_t i = 0; i < self->references.count; i++)
        if (references[i].role != ROLE_ADDS)
            *word_at(self, references[i].word) += slot_at(self, references[i].slot)->offset;
    if (!(result->steps = calloc(self->steps.count + 1, sizeof *result->steps)))
        return -1;
    draft_step *drafts = self->steps.items;
    for (uint32_t i = self->steps.count, end = result->colour.positions; i-- > 0;
         end = drafts[i].step.first_word)
        drafts[i].step.word_count = end - drafts[i].step.first_word;
    for (uint32_t i = 0; i < self->steps.count; i++) {
        const step *next = &drafts[((uint32_t *)self->order.items)[i]].step;
        if (result->step_count && continues(self, &result->steps[result->step_count - 1], next))
            result->steps[result->step_count - 1].row_count += next->row_count;
        else if (next->row_count)
            result->steps[result->step_count++] = *next;
    }
    return 0;
}

static int build(scheduler *self)
{
    if (setjmp(self->out_of_memory))
        return -1;
    const plan *of = self->plan;
    self->newest_grams = calloc(of->header->currents.count + 1, sizeof *self->newest_grams);
    self->conjugate_sides = calloc(of->header->pairings.count + 1, sizeof *self->conjugate_sides);
    if (!self->newest_grams || !self->conjugate_sides)
        return -1;
    choose_conjugate_sides(self);
    for (uint32_t i = 0; i < of->header->values.count; i++)
        add_slot(self, of->values[i].size, plan_value_is_wide(of, &of->values[i]));
    for (uint32_t i = 0; i < of->header->flow_count + of->header->diagram_count; i++)
        add_slot(self, 0, false);
    reserve_flows(self);
    self->result->has_panels =
        self->result->stores_products && self->slice.store && self->slice.helicity_count;
    if (self->slice.lanes)
        begin_lanes(self);
    walk(self);
    schedule_colour_sum(self);
    order_steps(self);
    return finish(self);
}

int schedule_make(schedule *self, const request *wanted, const accumulator_layout *accumulators,
                  const schedule_format *format, const schedule_slice *slice, madwarp_error *error)
{
    *self = (schedule){0};
    scheduler maker = {.plan = wanted->plan,
                       .request = wanted,
                       .accumulators = accumulators,
                       .format = *format,
                       .slice = *slice,
                       .rows = slice->lanes ? slice->lanes->rows : wanted->helicities,
                       .result = self};
    int status = build(&maker);
    self->words = maker.words.items;
    self->word_count = maker.words.count;
    self->row_words = maker.row_words.items;
    void *temporary[] = {
        maker.steps.items,       maker.references.items,  maker.slots.items,  maker.wanted.items,
        maker.state_pairs.items, maker.grams.items,       maker.norms.items,  maker.order.items,
        maker.levels.items,      maker.free_stacks.items, maker.terms.items,  maker.panel_products.items,
        maker.newest_grams,      maker.couples.items,     maker.traces.items, maker.conjugate_sides};
    for (size_t i = 0; i < sizeof temporary / sizeof *temporary; i++)
        free(temporary[i]);
    if (status == 0)
        return 0;
    schedule_free(self);
    return madwarp_error_set(
        error, "out of memory, or past the limit of 4 GB for one warp, while scheduling the process");
}

void schedule_free(schedule *self)
{
    free(self->steps);
    free(self->words);
    free(self->row_words);
    *self = (schedule){0};
}
