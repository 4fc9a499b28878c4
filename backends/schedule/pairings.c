/* Schedules a pairing: its dot product for each helicity, added to the flows that it belongs to.
 *
 * Two left states that meet the same two right states are taken as a block, whose eight sums keep a core's
 * multipliers busy and share their loads. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

enum { MOST_COMMON = 64 };

typedef struct dots {
    scheduler *scheduler;
    plan_range targets;
    bool makes_norms;
    uint32_t kind, components; /* of the step that is open */
    long flops;                /* of each of its products */
    uint32_t shift;            /* of each position: where the products are stored, if they are */
} dots;

static int compare_state_pairs(const void *left, const void *right)
{
    const state_pair *a = left, *b = right;
    int order = compare_ranges(a->components, b->components);
    order = order ? order : compare_numbers(a->left_number, b->left_number);
    order = order ? order : compare_numbers(a->right_number, b->right_number);
    return order ? order : compare_numbers(a->position, b->position);
}

state_pair *find_state_pairs(scheduler *self, uint32_t pairing, const uint32_t *helicities, uint32_t *count)
{
    const plan *of = self->plan;
    const plan_pairing *source = &of->pairings[pairing];
    self->state_pairs.count = 0;
    for (uint32_t position = 0; position < *count; position++) {
        uint32_t helicity = helicities[position];
        state_pair next = {.position = position,
                           .left_number = plan_state_number(of, source->left, helicity),
                           .right_number = plan_state_number(of, source->right, helicity),
                           .left = plan_state_at(of, source->left, helicity),
                           .right = plan_state_at(of, source->right, helicity)};
        next.components = plan_overlap(next.left, next.right);
        if (!next.components.count)
            continue;
        if (suits_panel(self, &next)) {
            keep_for_panel(self, &next,
                           product_offset(self, self->product_count) + position_offset(self, position));
            continue;
        }
        *LIST_APPEND(self, state_pairs, state_pair) = next;
        want_value(self, next.left->value);
        want_value(self, next.right->value);
    }
    make_wanted_values(self);
    *count = self->state_pairs.count;
    if (*count > 1)
        qsort(self->state_pairs.items, *count, sizeof(state_pair), compare_state_pairs);
    return self->state_pairs.items;
}

void set_state(scheduler *self, uint32_t *member, const plan_state *state, uint32_t component)
{
    set_operand(self, member, state->value, plan_component_offset(state, component));
}

void set_norm(scheduler *self, uint32_t *member)
{
    const uint32_t norm = add_slot(self, 1, false);
    *LIST_APPEND(self, norms, uint32_t) = norm;
    set_result(self, member, norm);
}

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

static void clear_products(scheduler *self, uint32_t pairing)
{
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

/* Starts a step with its header, unless the open one is of this kind and size. */
static void open_step(dots *self, step_kind kind, uint32_t components)
{
    scheduler *owner = self->scheduler;
    if (self->kind == kind && self->components == components)
        return;
    self->kind = kind;
    self->components = components;
    self->flops = 8L * components - 2 + (self->makes_norms ? 4 : 0);
    if (continues_last_step(self))
        return;
    const uint32_t first_word = begin_step(owner, kind, components)->step.first_word;
    add_words(owner, sizeof(dots_header));
    const uint32_t count = put_targets(owner, self->targets);
    *(dots_header *)word_at(owner, first_word) =
        (dots_header){.makes_norms = self->makes_norms, .target_count = count};
    self->flops += owner->result->stores_products ? 0 : 4L * count;
}

static void put_dot(dots *self, const state_pair *pair)
{
    scheduler *owner = self->scheduler;
    open_step(self, STEP_DOT, pair->components.count);
    dot_row *row = add_row(owner, sizeof *row, self->flops);
    set_state(owner, &row->left, pair->left, pair->components.first);
    set_state(owner, &row->right, pair->right, pair->components.first);
    row->position = self->shift + position_offset(owner, pair->position);
    if (self->makes_norms)
        set_norm(owner, &row->norm);
}

/* `pairs` is [left state][right state]. */
static void put_block(dots *self, state_pair *const pairs[2][2])
{
    scheduler *owner = self->scheduler;
    const plan_range components = pairs[0][0]->components;
    open_step(self, STEP_BLOCK, components.count);
    block_row *row = add_row(owner, sizeof *row, 4 * self->flops);
    for (uint32_t i = 0; i < 2; i++)
        set_state(owner, &row->left[i], pairs[i][0]->left, components.first);
    for (uint32_t j = 0; j < 2; j++)
        set_state(owner, &row->right[j], pairs[0][j]->right, components.first);
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t j = 0; j < 2; j++) {
            row->positions[2 * i + j] = self->shift + position_offset(owner, pairs[i][j]->position);
            pairs[i][j]->scheduled = true;
        }
    if (self->makes_norms)
        set_norm(owner, &row->norm);
}

/* How many state pairs from `first` on have its components and left state. */
static uint32_t run_length(const state_pair *first, const state_pair *end)
{
    const state_pair *next = first;
    while (next < end && compare_ranges(first->components, next->components) == 0 &&
           next->left_number == first->left_number)
        next++;
    return (uint32_t)(next - first);
}

/* Lists the right states that two runs have in common and that are not yet scheduled, as the state pairs of
 * each. Returns how many there are, but for an odd one. */
static uint32_t find_common(state_pair *first, state_pair *second, const state_pair *end,
                            state_pair *(*common)[2])
{
    const state_pair *first_end = first + run_length(first, end),
                     *second_end = second + run_length(second, end);
    uint32_t count = 0;
    while (first < first_end && second < second_end && count < MOST_COMMON) {
        const int order = compare_numbers(first->right_number, second->right_number);
        if (order == 0 && !first->scheduled && !second->scheduled) {
            common[count][0] = first;
            common[count++][1] = second;
        }
        first += order <= 0;
        second += order >= 0;
    }
    return count - count % 2;
}

/* Makes blocks of the run at `first` with the later run that it has most in common with. Returns false if
 * there are none to make. */
static bool put_blocks(dots *self, state_pair *first, const state_pair *end)
{
    state_pair *common[MOST_COMMON][2], *partner = NULL;
    uint32_t most = 0, left = 0;
    const uint32_t length = run_length(first, end);
    for (uint32_t i = 0; i < length; i++)
        left += !first[i].scheduled;
    for (state_pair *other = first + length;
         most + 1 < left && other < end && compare_ranges(first->components, other->components) == 0;
         other += run_length(other, end)) {
        const uint32_t count = find_common(first, other, end, common);
        partner = count > most ? other : partner;
        most = count > most ? count : most;
    }
    if (!partner)
        return false;
    const uint32_t half = find_common(first, partner, end, common) / 2;
    for (uint32_t i = 0; i < half; i++)
        put_block(self, (state_pair *const[2][2]){{common[i][0], common[half + i][0]},
                                                  {common[i][1], common[half + i][1]}});
    return true;
}

void schedule_pairing(scheduler *self, uint32_t pairing, plan_range targets, bool makes_norms)
{
    uint32_t count = targets.count ? self->round.helicity_count : self->request->helicity_count;
    state_pair *state_pairs = find_state_pairs(
        self, pairing, targets.count ? self->rows + self->round.first_position : self->request->helicities,
        &count);
    if (targets.count && self->result->stores_products &&
        (!self->format.copy_size || self->round.helicity_count < self->slice.helicity_count))
        clear_products(self, pairing);
    if (count == 0)
        return;
    self->turn++;
    if (!self->result->stores_products)
        begin_flows(self, pairing, targets);
    dots writer = {.scheduler = self, .targets = targets, .makes_norms = makes_norms, .kind = STEP_CLEAR};
    if (targets.count && self->result->stores_products)
        writer.shift = product_offset(self, self->product_count);
    for (state_pair *first = state_pairs, *end = state_pairs + count; first < end;)
        if (!put_blocks(&writer, first, end))
            first += run_length(first, end);
    for (uint32_t i = 0; i < count; i++)
        if (!state_pairs[i].scheduled)
            put_dot(&writer, &state_pairs[i]);
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++)
        slot_at(self, flow_slot(self, self->plan->targets[i].flow))->wanted = false;
}
