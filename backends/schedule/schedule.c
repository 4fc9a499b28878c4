/* Makes a schedule: reserves the fixed regions of the scratch memory, and walks the plan. */
#include "backends/schedule/scheduler.h"
#include "bridge/error.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void reserve_regions(scheduler *self)
{
    const plan_header *header = self->plan->header;
    const schedule_format *format = &self->format;
    schedule *result = self->result;
    uint64_t narrow = format->narrow_size;
    uint32_t helicities = (self->request->helicity_count + format->helicity_chunk - 1) /
                          format->helicity_chunk * format->helicity_chunk;
    /* An odd number of cache lines apart, one helicity's flows do not compete for a set of the cache. */
    result->flow_stride =
        (uint32_t)((2 * narrow * helicities + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
    result->colour_copy =
        reserve_region(self, (uint64_t)header->flow_count * COLOUR_COLUMNS * format->colour_size);
    result->flows = reserve_region(self, (uint64_t)header->flow_count * result->flow_stride);
    result->amp2 = reserve_region(self, header->diagram_count * narrow);
    result->jamp2 = reserve_region(self, header->colour_count * narrow);
    result->sums_end = reserve_region(self, 0);
    result->squares = reserve_region(self, helicities * narrow);
    result->wide_work =
        reserve_region(self, (uint64_t)format->wide_size *
                                 larger(header->diagram_count, larger(helicities, header->colour_count)));
}

static void make_factors(scheduler *self)
{
    uint32_t count = self->plan->header->constants.count;
    bool single = self->format.single_currents;
    factor *factors = self->result->factors = calloc(count + 1, sizeof *factors);
    if (!factors)
        longjmp(self->out_of_memory, 1);
    for (uint32_t i = 0; i < count; i++) {
        double part = self->plan->constants[i];
        factors[i] = (factor){coefficient_of(i % 2 ? -part : part, single), coefficient_of(part, single),
                              i % 2 * self->format.narrow_size};
    }
}

/* Inputs are loaded before the first step, and keep their slots. */
static void place_inputs(scheduler *self)
{
    for (uint32_t i = 0; i < self->plan->header->values.count; i++) {
        const plan_value *value = &self->plan->values[i];
        if (value->kind >= PLAN_VALUE_CODELET || (!self->counting && slot_at(self, i)->uses == 0))
            continue;
        uint32_t offset = occupy_slot(self, i);
        *LIST_APPEND(self, inputs, input) = (input){value->kind, value->which, offset};
    }
}

static void schedule_channels(scheduler *self)
{
    const plan *of = self->plan;
    for (uint32_t i = 0; i < of->header->channels.count; i++)
        if (of->channels[i].cuts[self->request->strategy] != PLAN_NONE)
            want_value(self, of->channels[i].cuts[self->request->strategy]);
    make_wanted_values(self);
    for (uint32_t i = 0; i < of->header->channels.count; i++) {
        uint32_t cut = of->channels[i].cuts[self->request->strategy],
                 offset = cut == PLAN_NONE ? cut : use_slot(self, cut);
        *LIST_APPEND(self, channels, schedule_channel) = (schedule_channel){of->channels[i].diagram, offset};
    }
    self->result->flops += 2L * self->channels.count;
}

static void walk(scheduler *self)
{
    const plan *of = self->plan;
    const plan_recipe *recipe = &of->header->recipes[self->request->strategy];
    const plan_square *square = &of->squares[recipe->squares.first];
    const plan_square *end = square + (self->request->weighs_channels ? recipe->squares.count : 0);
    self->steps.count = self->words.count = self->inputs.count = self->channels.count = 0;
    self->result->flops = 0;
    for (uint32_t i = 0; i < self->slots.count; i++)
        slot_at(self, i)->made = false;

    place_inputs(self);
    for (uint32_t i = recipe->pairings.first; i < recipe->pairings.first + recipe->pairings.count; i++) {
        /* A diagram that a flow needs alone is squared on the way. */
        bool alone = square < end && square->after_pairing == i && square->terms.count == 1;
        if (of->pairings[i].targets.count)
            schedule_pairing(self, i, alone ? square++ : NULL, of->pairings[i].targets);
        for (; square < end && square->after_pairing == i; square++)
            schedule_square(self, square);
    }
    if (self->request->weighs_channels)
        schedule_channels(self);
}

static int build(scheduler *self)
{
    if (setjmp(self->out_of_memory))
        return -1;
    const plan *of = self->plan;
    if (!(self->newest_grams = calloc(of->header->currents.count + 1, sizeof *self->newest_grams)))
        return -1;
    for (uint32_t i = 0; i < of->header->values.count; i++)
        add_slot(self,
                 of->values[i].size * (plan_value_is_wide(of, &of->values[i]) ? self->format.wide_size
                                                                              : self->format.narrow_size));
    reserve_regions(self);
    make_factors(self);
    self->counting = true;
    walk(self);
    self->counting = false;
    walk(self);
    schedule_colour_sum(self);
    return 0;
}

int schedule_make(schedule *self, const request *wanted, const schedule_format *format, madwarp_error *error)
{
    *self = (schedule){0};
    scheduler maker = {.plan = wanted->plan, .request = wanted, .format = *format, .result = self};
    int status = build(&maker);
    self->steps = maker.steps.items;
    self->step_count = maker.steps.count;
    self->words = maker.words.items;
    self->inputs = maker.inputs.items;
    self->input_count = maker.inputs.count;
    self->channels = maker.channels.items;
    self->channel_count = maker.channels.count;
    self->scratch_size = maker.scratch_size;
    void *temporary[] = {maker.slots.items,  maker.free_slots.items, maker.released.items,
                         maker.wanted.items, maker.contacts.items,   maker.grams.items,
                         maker.newest_grams};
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
    free(self->factors);
    free(self->inputs);
    free(self->channels);
}
