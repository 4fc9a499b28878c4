/* Opens the steps of a pairing's dot products. Each starts with the flows that they are added to, unless the
 * products are stored. Whatever no product is written to is cleared. */
#include "backends/schedule/scheduler.h"

static void clear(scheduler *self, uint32_t flow, uint32_t position)
{
    clear_row *row = add_row(self, sizeof *row, 0);
    row->place = flow_offset(self, flow) + position_offset(self, position);
    add_to_sum(self, flow_slot(self, flow));
}

static bool vanishes(const scheduler *self, uint32_t pairing, uint32_t position)
{
    const plan *of = self->plan;
    const uint32_t helicity = self->rows[self->round.first_position + position];
    return !plan_overlap(plan_state_at(of, of->pairings[pairing].left, helicity),
                         plan_state_at(of, of->pairings[pairing].right, helicity))
                .count;
}

void clear_products(scheduler *self, uint32_t pairing)
{
    if (!self->result->stores_products ||
        (self->format.copy_size && self->round.helicity_count == self->slice.helicity_count))
        return;
    for (uint32_t position = 0, count = 0; position < self->round.helicity_count; position++)
        if (vanishes(self, pairing, position)) {
            if (count++ == 0)
                begin_step(self, STEP_CLEAR, 0);
            clear_row *row = add_row(self, sizeof *row, 0);
            row->place = product_offset(self, self->product_count) + position_offset(self, position);
        }
}

void clear_unused_flows(scheduler *self)
{
    begin_step(self, STEP_CLEAR, 0);
    for (uint32_t flow = 0; !self->result->stores_products && flow < self->plan->header->flow_count; flow++)
        if (!slot_at(self, flow_slot(self, flow))->made)
            for (uint32_t position = 0; position < self->round.helicity_count; position++)
                clear(self, flow, position);
}

void clear_spare_positions(scheduler *self)
{
    begin_step(self, STEP_CLEAR, 0);
    for (uint32_t flow = 0; flow < self->plan->header->flow_count; flow++)
        for (uint32_t position = self->round.helicity_count; position % LARGEST_HELICITY_CHUNK; position++)
            clear(self, flow, position);
}

/* The first pairing of a flow writes it rather than adds to it, so the helicities for which that pairing
 * vanishes must be cleared. Until the pairing is done, `wanted` marks the flows that it is the first for. */
static void begin_flows(scheduler *self, uint32_t pairing, plan_range targets)
{
    const plan *of = self->plan;
    begin_step(self, STEP_CLEAR, 0);
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++) {
        slot *sum = slot_at(self, flow_slot(self, of->targets[i].flow));
        if (sum->made)
            continue;
        sum->wanted = true;
        for (uint32_t position = 0; position < self->round.helicity_count; position++)
            if (vanishes(self, pairing, position))
                clear(self, of->targets[i].flow, position);
    }
}

static void put_target(scheduler *self, flow_target target)
{
    *(flow_target *)add_words(self, sizeof target) = target;
}

/* Returns how many it has put: a complex coefficient takes two. */
static uint32_t put_targets(scheduler *self, plan_range targets)
{
    const plan_target *all = &self->plan->targets[targets.first];
    uint32_t count = 0;
    if (self->result->stores_products && targets.count) {
        put_target(self, (flow_target){.flags = TARGET_FIRST});
        return 1;
    }
    for (uint32_t i = 0; i < targets.count; i++) {
        const double *parts = &self->plan->constants[all[i].coefficient];
        /* A flow's terms are adjacent. */
        bool first =
            slot_at(self, flow_slot(self, all[i].flow))->wanted && (i == 0 || all[i - 1].flow != all[i].flow);
        for (uint32_t part = 0; part < 2; part++) {
            if (parts[part] == 0 && (part == 1 || parts[1] != 0))
                continue;
            put_target(self,
                       (flow_target){.flow = flow_offset(self, all[i].flow),
                                     .flags = (part ? TARGET_IMAGINARY : 0) | (first ? TARGET_FIRST : 0),
                                     .factor = coefficient_of(parts[part], self->format.single_currents)});
            first = false;
            count++;
        }
        add_to_sum(self, flow_slot(self, all[i].flow));
    }
    return count;
}

/* Stored products all have the same header, so on a CPU one step can take those of many pairings. */
static bool continues_last_step(const dots *self)
{
    const scheduler *owner = self->scheduler;
    if (!owner->format.copy_size || !owner->result->stores_products || !self->targets.count)
        return false;
    const step *last = &((const draft_step *)owner->steps.items)[owner->steps.count - 1].step;
    if (last->kind != self->kind || last->detail != self->components)
        return false;
    const dots_header *header = (const dots_header *)word_at(owner, last->first_word);
    return header->target_count && header->makes_norms == self->makes_norms;
}

void open_dots(dots *self, step_kind kind, uint32_t components)
{
    scheduler *owner = self->scheduler;
    if (self->kind == kind && self->components == components)
        return;
    self->kind = kind;
    self->components = components;
    if (continues_last_step(self))
        return;
    const uint32_t first_word = begin_step(owner, kind, components)->step.first_word;
    add_words(owner, sizeof(dots_header));
    const uint32_t count = put_targets(owner, self->targets);
    *(dots_header *)word_at(owner, first_word) =
        (dots_header){.makes_norms = self->makes_norms, .target_count = count};
    self->adding_flops = owner->result->stores_products ? 0 : 4L * count;
}

dots begin_dots(scheduler *self, uint32_t pairing, plan_range targets, bool makes_norms)
{
    self->turn++;
    if (!self->result->stores_products)
        begin_flows(self, pairing, targets);
    return (dots){.scheduler = self,
                  .targets = targets,
                  .makes_norms = makes_norms,
                  .kind = STEP_CLEAR,
                  .shift = targets.count && self->result->stores_products
                               ? product_offset(self, self->product_count)
                               : 0};
}

void end_dots(const dots *self)
{
    const scheduler *owner = self->scheduler;
    for (uint32_t i = self->targets.first; i < self->targets.first + self->targets.count; i++)
        slot_at(owner, flow_slot(owner, owner->plan->targets[i].flow))->wanted = false;
}
