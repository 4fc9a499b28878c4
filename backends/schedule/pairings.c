/* Schedules a pairing: its dot product for each helicity, added to the flows that it belongs to.
 *
 * Two left states that meet the same two right states are taken as a block, whose eight sums keep a core's
 * multipliers busy and share their loads. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

enum { MOST_COMMON = 64 };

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
        if (next.components.count)
            *LIST_APPEND(self, state_pairs, state_pair) = next;
    }
    *count = self->state_pairs.count;
    if (*count > 1)
        qsort(self->state_pairs.items, *count, sizeof(state_pair), compare_state_pairs);
    return self->state_pairs.items;
}

void make_states(scheduler *self, const state_pair *pairs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        want_value(self, pairs[i].left->value);
        want_value(self, pairs[i].right->value);
    }
    make_wanted_values(self);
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

static long product_flops(const dots *self)
{
    return 8L * self->components - 2 + (self->makes_norms ? 4 : 0) + self->adding_flops;
}

static void put_dot(dots *self, const state_pair *pair)
{
    scheduler *owner = self->scheduler;
    open_dots(self, STEP_DOT, pair->components.count);
    dot_row *row = add_row(owner, sizeof *row, product_flops(self));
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
    open_dots(self, STEP_BLOCK, components.count);
    block_row *row = add_row(owner, sizeof *row, 4 * product_flops(self));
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

/* Returns how many are left. */
static uint32_t give_to_panels(scheduler *self, state_pair *pairs, uint32_t count, step_kind kind)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++)
        if (suits_panel(self, &pairs[i]))
            keep_for_panel(
                self, &pairs[i],
                product_offset(self, self->product_count) + position_offset(self, pairs[i].position), kind);
        else
            pairs[left++] = pairs[i];
    return left;
}

static void put_products(dots *self, state_pair *pairs, uint32_t count)
{
    for (state_pair *first = pairs, *end = pairs + count; first < end;)
        if (!put_blocks(self, first, end))
            first += run_length(first, end);
    for (uint32_t i = 0; i < count; i++)
        if (!pairs[i].scheduled)
            put_dot(self, &pairs[i]);
}

void schedule_pairing(scheduler *self, uint32_t pairing, plan_range targets, bool makes_norms)
{
    uint32_t count = targets.count ? self->round.helicity_count : self->request->helicity_count;
    state_pair *pairs = find_state_pairs(
        self, pairing, targets.count ? self->rows + self->round.first_position : self->request->helicities,
        &count);
    const pairing_side side = targets.count ? self->conjugate_sides[pairing] : SIDE_NONE;
    count = give_to_panels(self, pairs, count, side ? STEP_PANEL_BY_PARTS : STEP_PANEL);
    if (side)
        couple_conjugates(self, pairs, count, side);
    else
        make_states(self, pairs, count);
    if (targets.count)
        clear_products(self, pairing);
    if (count == 0)
        return;
    dots writer = begin_dots(self, pairing, targets, makes_norms);
    if (side)
        put_conjugate_blocks(&writer);
    else
        put_products(&writer, pairs, count);
    end_dots(&writer);
}
