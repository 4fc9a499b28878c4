/* Schedules the work that conjugates save: see backends/conjugates.h.
 *
 * A state meets the same others as its conjugate does. Their products with its real part and with its
 * imaginary part then give both dot products, for the price of one. That adds the terms in another order, so
 * it is decided for a whole pairing and from the request alone, whatever a schedule's rounds and lanes are.
 */
#include "backends/schedule/scheduler.h"

/* Conjugates must be in one round. With more products than this, for all helicities, that outgrows the cache.
 */
enum { MOST_PRODUCTS = 8192 };

/* Half of a conjugate_block_row. */
typedef struct couple {
    plan_range components;
    const plan_state *state, *other;
    uint32_t second;
    uint32_t positions[2];
} couple;

uint32_t original_of(const scheduler *self, uint32_t value)
{
    const conjugate *all = self->request->conjugates;
    return all && all[value].value < value ? all[value].value : PLAN_NONE;
}

bool is_original_of(const scheduler *self, const plan_state *original, const plan_state *state)
{
    return state->components.count && compare_ranges(original->components, state->components) == 0 &&
           original->offset == state->offset && original->value == original_of(self, state->value);
}

void put_conjugate(scheduler *self, uint32_t value)
{
    conjugate_row *row = add_row(self, sizeof *row, self->plan->values[value].size);
    set_result(self, &row->result, value);
    set_operand(self, &row->value, original_of(self, value), 0);
    row->is_negated = self->request->conjugates[value].is_negated;
}

static const plan_state *state_on(const state_pair *pair, pairing_side side)
{
    return side == SIDE_LEFT ? pair->left : pair->right;
}

static const plan_state *state_facing(const state_pair *pair, pairing_side side)
{
    return side == SIDE_LEFT ? pair->right : pair->left;
}

/* The pair that has the original in place of this one's state on that side, or NULL. */
static state_pair *find_original(const scheduler *self, state_pair *pairs, uint32_t count,
                                 const state_pair *own, pairing_side side)
{
    if (original_of(self, state_on(own, side)->value) == PLAN_NONE)
        return NULL;
    for (state_pair *next = pairs; next < pairs + count; next++)
        if (!next->scheduled && state_facing(next, side) == state_facing(own, side) &&
            is_original_of(self, state_on(next, side), state_on(own, side)))
            return next;
    return NULL;
}

/* A side serves if more than half of its products are in couples. */
static pairing_side choose_side(scheduler *self, uint32_t pairing)
{
    uint32_t count = self->request->helicity_count;
    state_pair *pairs = find_state_pairs(self, pairing, self->request->helicities, &count);
    for (pairing_side side = SIDE_RIGHT; side != SIDE_NONE; side--) {
        uint32_t couples = 0;
        for (uint32_t i = 0; i < count; i++)
            couples += find_original(self, pairs, count, &pairs[i], side) != NULL;
        if (4 * couples > count)
            return side;
    }
    return SIDE_NONE;
}

void choose_conjugate_sides(scheduler *self)
{
    const request *wanted = self->request;
    if (!wanted->conjugates ||
        (uint64_t)schedule_count_products(wanted) * wanted->helicity_count > MOST_PRODUCTS)
        return;
    const plan_range pairings = self->plan->header->recipes[wanted->strategy].pairings;
    for (uint32_t i = pairings.first; i < pairings.first + pairings.count; i++)
        if (self->plan->pairings[i].targets.count && (self->conjugate_sides[i] = choose_side(self, i)))
            self->has_conjugate_sides = true;
}

/* Couples that compare equal can share a row. */
static int compare_rows(const couple *a, const couple *b)
{
    int order = compare_ranges(a->components, b->components);
    order = order ? order : (a->state > b->state) - (a->state < b->state);
    return order ? order : compare_numbers(a->second, b->second);
}

static int compare_couples(const void *left, const void *right)
{
    const couple *a = left, *b = right;
    const int order = compare_rows(a, b);
    return order ? order : compare_numbers(a->positions[0], b->positions[0]);
}

static void add_couple(scheduler *self, state_pair *first, state_pair *second, pairing_side side)
{
    const plan_state *state = state_on(first, side), *other = state_facing(first, side);
    const second_state kind = first == second ? SECOND_IS_FIRST
                              : self->request->conjugates[state->value].is_negated
                                  ? SECOND_IS_NEGATED_CONJUGATE
                                  : SECOND_IS_CONJUGATE;
    *LIST_APPEND(self, couples, couple) =
        (couple){first->components, state, other, kind, {first->position, second->position}};
    first->scheduled = second->scheduled = true;
    want_value(self, state->value);
    want_value(self, other->value);
}

void couple_conjugates(scheduler *self, state_pair *pairs, uint32_t count, pairing_side side)
{
    self->couples.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        state_pair *original = find_original(self, pairs, count, &pairs[i], side);
        if (original)
            add_couple(self, original, &pairs[i], side);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!pairs[i].scheduled)
            add_couple(self, &pairs[i], &pairs[i], side);
    make_wanted_values(self);
    if (self->couples.count > 1)
        qsort(self->couples.items, self->couples.count, sizeof(couple), compare_couples);
}

void put_conjugate_blocks(dots *self)
{
    scheduler *owner = self->scheduler;
    for (const couple *next = owner->couples.items, *end = next + owner->couples.count; next < end;) {
        const couple *both[] = {next, next + (next + 1 < end && compare_rows(next, next + 1) == 0)};
        const plan_range components = next->components;
        open_dots(self, STEP_CONJUGATE_BLOCK, components.count);
        conjugate_block_row *row =
            add_row(owner, sizeof *row, 16L * components.count + 4 * self->adding_flops);
        set_state(owner, &row->state, next->state, components.first);
        row->second = next->second;
        for (uint32_t i = 0; i < 2; i++) {
            set_state(owner, &row->others[i], both[i]->other, components.first);
            for (uint32_t j = 0; j < 2; j++)
                row->positions[2 * i + j] = self->shift + position_offset(owner, both[i]->positions[j]);
        }
        next = both[1] + 1;
    }
}
