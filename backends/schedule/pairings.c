/* Schedules a pairing: its dot product for each helicity, added to the flows that it belongs to.
 *
 * Two left states that meet the same two right states are taken as a block, whose eight sums keep a core's
 * multipliers busy and share their loads. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

typedef struct dots {
    scheduler *scheduler;
    plan_range targets;
    bool makes_norms;
    uint32_t kind, components; /* of the step that is open */
    long flops;                /* of each of its products */
} dots;

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_components(const state_pair *a, const state_pair *b)
{
    int order = compare_numbers(a->components.count, b->components.count);
    return order ? order : compare_numbers(a->components.first, b->components.first);
}

static int compare_state_pairs(const void *left, const void *right)
{
    const state_pair *a = left, *b = right;
    int order = compare_components(a, b);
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

void put_state(scheduler *self, const plan_state *state, uint32_t component)
{
    put_operand(self, state->value, plan_component_offset(state, component));
}

void put_norm(scheduler *self)
{
    put_result(self, *LIST_APPEND(self, norms, uint32_t) = add_slot(self, 1, false));
}

static void clear(scheduler *self, uint32_t flow, uint32_t position)
{
    begin_row(self, 0);
    put_word(self, flow_offset(self, flow) + position_offset(self, position));
    add_to_sum(self, flow_slot(self, flow));
}

static bool vanishes(const scheduler *self, uint32_t pairing, uint32_t position)
{
    const plan *of = self->plan;
    const uint32_t helicity = self->request->helicities[self->slice.first_position + position];
    return !plan_overlap(plan_state_at(of, of->pairings[pairing].left, helicity),
                         plan_state_at(of, of->pairings[pairing].right, helicity))
                .count;
}

static void clear_products(scheduler *self, uint32_t pairing)
{
    begin_step(self, STEP_CLEAR, 0);
    for (uint32_t position = 0; position < self->slice.helicity_count; position++)
        if (vanishes(self, pairing, position)) {
            begin_row(self, 0);
            put_word(self, self->product_count * self->format.pair_size + position_offset(self, position));
        }
}

void clear_unused_flows(scheduler *self)
{
    begin_step(self, STEP_CLEAR, 0);
    for (uint32_t flow = 0; !self->result->in_line.is_used && flow < self->plan->header->flow_count; flow++)
        if (!slot_at(self, flow_slot(self, flow))->made)
            for (uint32_t position = 0; position < self->slice.helicity_count; position++)
                clear(self, flow, position);
}

/* The first pairing of a flow writes it rather than adds to it, so what that pairing lacks must be cleared.
 * The flow is marked as wanted for the length of that turn. */
static void begin_flows(scheduler *self, uint32_t pairing, plan_range targets)
{
    const plan *of = self->plan;
    begin_step(self, STEP_CLEAR, 0);
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++) {
        slot *sum = slot_at(self, flow_slot(self, of->targets[i].flow));
        if (sum->made)
            continue;
        sum->wanted = true;
        for (uint32_t position = 0; position < self->slice.helicity_count; position++)
            if (vanishes(self, pairing, position))
                clear(self, of->targets[i].flow, position);
    }
}

static uint32_t put_targets(scheduler *self, plan_range targets)
{
    const plan_target *all = &self->plan->targets[targets.first];
    uint32_t count = 0;
    if (self->result->in_line.is_used && targets.count) {
        const uint32_t place[QUAD_WORDS] = {self->product_count * self->format.pair_size, TARGET_FIRST};
        for (uint32_t i = 0; i < QUAD_WORDS; i++)
            put_word(self, place[i]);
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
            put_word(self, flow_offset(self, all[i].flow));
            put_word(self, (part ? TARGET_IMAGINARY : 0) | (first ? TARGET_FIRST : 0));
            put_coefficient(self, parts[part], self->format.single_currents);
            first = false;
            count++;
        }
        add_to_sum(self, flow_slot(self, all[i].flow));
    }
    return count;
}

/* A block's state pairs are in the order of its products: the left state changes last. */
static void put_row(dots *self, step_kind kind, state_pair *const *members, uint32_t count)
{
    scheduler *owner = self->scheduler;
    plan_range components = members[0]->components;
    if (self->kind != kind || self->components != components.count) {
        begin_step(owner, self->kind = kind, self->components = components.count);
        put_word(owner, self->makes_norms);
        uint32_t place = put_word(owner, 0);
        put_word(owner, 0);
        put_word(owner, 0);
        uint32_t terms = put_targets(owner, self->targets);
        *word_at(owner, place) = terms;
        self->flops = 8L * components.count - 2 + (owner->result->in_line.is_used ? 0 : 4L * terms) +
                      (self->makes_norms ? 4 : 0);
    }
    begin_row(owner, count * self->flops);
    for (uint32_t i = 0; i < count; i += 2)
        put_state(owner, members[i]->left, components.first);
    for (uint32_t i = 0; i < count && i < 2; i++)
        put_state(owner, members[i]->right, components.first);
    for (uint32_t i = 0; i < count; i++) {
        put_word(owner, position_offset(owner, members[i]->position));
        members[i]->scheduled = true;
    }
    if (self->makes_norms)
        put_norm(owner);
    else
        put_word(owner, 0);
}

/* How many state pairs from `first` on have its components and left state. */
static uint32_t run_length(const state_pair *first, const state_pair *end)
{
    const state_pair *next = first;
    while (next < end && compare_components(first, next) == 0 && next->left_number == first->left_number)
        next++;
    return (uint32_t)(next - first);
}

static state_pair *find_partner(state_pair *first, uint32_t length, const state_pair *end)
{
    uint32_t other_length;
    for (state_pair *other = first + length; other < end && compare_components(first, other) == 0;
         other += other_length) {
        bool same = (other_length = run_length(other, end)) == length && !other->scheduled;
        for (uint32_t i = 0; same && i < length; i++)
            same = first[i].right_number == other[i].right_number;
        if (same)
            return other;
    }
    return NULL;
}

void schedule_pairing(scheduler *self, uint32_t pairing, plan_range targets, bool makes_norms)
{
    uint32_t count = targets.count ? self->slice.helicity_count : self->request->helicity_count, length;
    state_pair *state_pairs = find_state_pairs(
        self, pairing, self->request->helicities + (targets.count ? self->slice.first_position : 0), &count);
    if (targets.count && self->result->in_line.is_used && !self->format.copy_size)
        clear_products(self, pairing);
    if (count == 0)
        return;
    self->turn++;
    if (!self->result->in_line.is_used)
        begin_flows(self, pairing, targets);
    dots writer = {self, targets, makes_norms, STEP_CLEAR, 0, 0};
    for (state_pair *first = state_pairs, *end = state_pairs + count; first < end; first += length) {
        length = run_length(first, end);
        state_pair *second = first->scheduled ? NULL : find_partner(first, length, end);
        for (uint32_t i = 0, half = length / 2; second && i < half; i++)
            put_row(&writer, STEP_BLOCK,
                    (state_pair *[]){first + i, first + half + i, second + i, second + half + i}, 4);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!state_pairs[i].scheduled)
            put_row(&writer, STEP_DOT, (state_pair *[]){state_pairs + i}, 1);
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++)
        slot_at(self, flow_slot(self, self->plan->targets[i].flow))->wanted = false;
}
