/* The tasks that make currents and flows. */
#ifndef MADWARP_BACKENDS_GPU_CURRENT_TASKS_H
#define MADWARP_BACKENDS_GPU_CURRENT_TASKS_H

#include "backends/gpu/fields.h"
#include "backends/kernel/products.h"

/* The event's item of an input array. Spare threads of the last tile repeat the batch's last event. This also
 * prefetches the item that the thread needs a tile later. */
LANES_FUNCTION const double *input_at(worker *self, const double *first, size_t stride)
{
    const uint32_t event =
        self->event + read_field(self, FIELD(input_task, is_for_next_tile)) * self->event_stride;
    const uint32_t last = (uint32_t)self->work->batch.event_count - 1, later = event + self->event_stride;
    fetch_early(first + (later < last ? later : last) * stride);
    return first + (event < last ? event : last) * stride;
}

LANES_FUNCTION void load_momentum(worker *self)
{
    const gpu_work *work = self->work;
    char *result = read_place(self, FIELD(input_task, result));
    const size_t leg = read_field(self, FIELD(input_task, which));
    const double *given = input_at(self, work->batch.momenta + 4 * leg, 4 * (size_t)work->leg_count);
    const double momentum[] = {given[0], given[1], given[2], given[3]};
    UNROLLED
    for (uint32_t i = 0; i < 4; i++)
        *wide_at(result, i, 0) = momentum[i];
}

LANES_FUNCTION void load_parameter(worker *self)
{
    const madwarp_batch *batch = &self->work->batch;
    char *result = read_place(self, FIELD(input_task, result));
    const uint32_t which = read_field(self, FIELD(input_task, which));
    *wide_at(result, 0, 0) =
        which ? *input_at(self, batch->parameters + which - 1, batch->parameter_stride) : self->work->tmin;
}

LANES_FUNCTION char *read_stored_place(worker *self, uint32_t field)
{
    return value_at(self->work->scratch + self->block * self->work->store_size, read_offset(self, field));
}

/* Copies a value to the block's store, or back. */
LANES_FUNCTION void copy_current(worker *self, int saves)
{
    char *value = read_place(self, FIELD(store_task, value));
    char *stored = read_stored_place(self, FIELD(store_task, stored));
    const uint32_t count = read_field(self, FIELD(store_task, components));
    narrow_complex held[HELD_COMPONENTS];
    UNROLLED
    for (uint32_t i = 0; i < HELD_COMPONENTS; i++)
        held[i] = component_at(saves ? value : stored, i < count ? i : 0);
    UNROLLED
    for (uint32_t i = 0; i < HELD_COMPONENTS; i++)
        if (i < count)
            set_component(saves ? stored : value, i, held[i]);
}

/* A CPU skips the part of a factor that is zero. Here that would split a warp, and the result is the same. */
LANES_FUNCTION narrow_complex add_scaled(narrow_complex sum, narrow_complex factor, narrow_complex term)
{
    return add_multiple(add_multiple(sum, factor.re, term, 0), factor.im, term, 1);
}

LANES_FUNCTION void add_term(worker *self, uint32_t place, uint32_t factor, narrow_complex *sums,
                             uint32_t components)
{
    const char *value = read_place(self, place);
    const narrow_complex by = read_factor(self, factor);
    UNROLLED
    for (uint32_t i = 0; i < components; i++)
        sums[i] = add_scaled(sums[i], by, component_at(value, i));
}

LANES_FUNCTION void add_two_terms(worker *self, narrow_complex *sums, uint32_t components)
{
    add_term(self, FIELD(sum_item, first), FIELD(sum_item, first_factor), sums, components);
    add_term(self, FIELD(sum_item, second), FIELD(sum_item, second_factor), sums, components);
}

LANES_FUNCTION void run_sum(worker *self, uint32_t components)
{
    char *result = read_place(self, FIELD(sum_task, result));
    const uint32_t items = read_field(self, FIELD(sum_task, item_count));
    if (items > 1)
        look_ahead(self);
    narrow_complex sums[HELD_COMPONENTS] = {{0, 0}};
    FOR_ITEMS(self, WORDS_IN(sum_task), items, sum_item, add_two_terms(self, sums, components));
    UNROLLED
    for (uint32_t i = 0; i < components; i++)
        set_component(result, i, sums[i]);
}

LANES_FUNCTION void run_conjugate(worker *self)
{
    char *result = read_place(self, FIELD(conjugate_task, result));
    const char *value = read_place(self, FIELD(conjugate_task, value));
    const uint32_t count = read_field(self, FIELD(conjugate_task, components));
    const narrow sign = read_field(self, FIELD(conjugate_task, is_negated)) ? -1 : 1;
    narrow_complex held[HELD_COMPONENTS];
    UNROLLED
    for (uint32_t i = 0; i < HELD_COMPONENTS; i++)
        held[i] = component_at(value, i < count ? i : 0);
    UNROLLED
    for (uint32_t i = 0; i < HELD_COMPONENTS; i++)
        if (i < count)
            set_component(result, i, conjugate_of(held[i], sign));
}

/* Below, `side` is 2 for a block_task and 1 for a dot_task. */
#define SIDE_FIELD(side, member) ((side) == 2 ? FIELD(block_task, member) : FIELD(dot_task, member))

/* Positions are distances within a flow if the task has targets, and else places. Returns the number of
 * targets. */
LANES_FUNCTION uint32_t make_products(worker *self, uint32_t side, narrow_complex *products,
                                      uint32_t *positions, int has_targets, int has_conjugates)
{
    const uint32_t base = has_targets ? 0 : self->own_offset;
    uint32_t states[4];
    look_ahead(self);
    UNROLLED
    for (uint32_t i = 0; i < side; i++) {
        states[i] = read_offset(self, SIDE_FIELD(side, left) + i);
        states[side + i] = read_offset(self, SIDE_FIELD(side, right) + i);
    }
    const uint32_t second = has_conjugates ? read_field(self, FIELD(block_task, right) + 1) : 0;
    const task_shape shape = read_shape(self, SIDE_FIELD(side, shape));
    const uint32_t norm = read_field(self, SIDE_FIELD(side, norm));
    if (side == 1)
        positions[0] = read_scaled(self, FIELD(dot_task, position), PAIR_BYTES, base);
    /* A list of targets needs the third packet. Nothing waits for the second until the products are made. */
    turn_packet(self, has_targets);
    if (has_conjugates)
        multiply_conjugates(self->scratch, states, second, shape.components, products);
    else if (shape.components == 4)
        multiply_states(self->scratch, states, side, 4, products);
    else
        multiply_states(self->scratch, states, side, shape.components, products);
    if (norm && !has_conjugates)
        *narrow_at(value_at(self->scratch, (norm - 1) * PAIR_BYTES + self->own_offset), 0) =
            norm_of_products(products, side);
    UNROLLED
    for (uint32_t i = 0; i < (side == 2 ? 4u : 0u); i++)
        positions[i] = read_scaled(self, FIELD(block_task, positions) + i, PAIR_BYTES, base);
    return shape.item_count;
}

LANES_FUNCTION void store_products(worker *self, uint32_t side, int has_conjugates)
{
    narrow_complex products[4];
    uint32_t positions[4];
    make_products(self, side, products, positions, 0, has_conjugates);
    UNROLLED
    for (uint32_t i = 0; i < side * side; i++)
        set_component(value_at(self->scratch, positions[i]), 0, products[i]);
}

/* The first pairing of a flow adds to the first of the coefficients, which is zero. That saves a branch. */
LANES_FUNCTION void add_to_target(worker *self, const uint32_t *positions, const narrow_complex *products,
                                  uint32_t count)
{
    char *flow = read_place(self, FIELD(target_item, flow));
    const task_weight weight = read_weight(self, FIELD(target_item, weight));
    const narrow_complex factor = *(const narrow_complex *)weight.value;
    const char *zero = (const char *)self->coefficients;
    narrow_complex sums[4];
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        sums[i] = component_at(weight.is_first ? zero : value_at(flow, positions[i]), 0);
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(value_at(flow, positions[i]), 0, add_scaled(sums[i], factor, products[i]));
}

LANES_FUNCTION void add_products(worker *self, uint32_t side, int has_conjugates)
{
    narrow_complex products[4];
    uint32_t positions[4];
    const uint32_t targets = make_products(self, side, products, positions, 1, has_conjugates);
    FOR_ITEMS(self, side == 2 ? WORDS_IN(block_task) : WORDS_IN(dot_task), targets, target_item,
              add_to_target(self, positions, products, side * side));
}

/* The place of a panel_item's member among the task's fields, with the head's. */
#define ITEM_FIELD(item, member)                                                                             \
    (HEAD_FIELDS + WORDS_IN(panel_task) + (item)*WORDS_IN(panel_item) + FIELD(panel_item, member))

enum { PANEL_PACKETS = (ITEM_FIELD(MOST_PANEL_LEFTS, left) - 1) / PACKET_FIELDS + 1 };

LANES_FUNCTION uint32_t offset_in(const worker *self, const packet *packets, uint32_t field, uint32_t base)
{
    return scaled_field(packets[field / PACKET_FIELDS], self->is_short, field % PACKET_FIELDS, PAIR_BYTES,
                        base);
}

/* `right` is [component][state]. `count` is a constant if it is HELD_COMPONENTS. */
LANES_FUNCTION void multiply_left(const worker *self, const packet *packets, uint32_t item,
                                  const narrow_complex *right, uint32_t count, int by_parts)
{
    const char *left =
        value_at(self->scratch, offset_in(self, packets, ITEM_FIELD(item, left), self->own_offset));
    narrow_complex products[2] = {{0, 0}}, parts[2][2] = {{{0, 0}}};
    UNROLLED
    for (uint32_t i = 0; i < 2 * HELD_COMPONENTS; i++) {
        if (i / 2 < count && by_parts)
            add_parts(parts[i % 2], component_at(left, i / 2), right[i], i < 2);
        else if (i / 2 < count)
            add_component(&products[i % 2], component_at(left, i / 2), right[i], i < 2);
    }
    UNROLLED
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t position = offset_in(self, packets, ITEM_FIELD(item, positions) + i, 0);
        if (by_parts)
            products[i] = join_parts(parts[i]);
        if (position)
            set_component(value_at(self->scratch, position - PAIR_BYTES + self->own_offset), 0, products[i]);
    }
}

LANES_FUNCTION void multiply_panel(worker *self, uint32_t items, uint32_t count, int by_parts)
{
    const char *states[] = {read_stored_place(self, FIELD(panel_task, right)),
                            read_stored_place(self, FIELD(panel_task, right) + 1)};
    narrow_complex right[2 * HELD_COMPONENTS];
    UNROLLED
    for (uint32_t i = 0; i < 2 * HELD_COMPONENTS; i++)
        right[i] = component_at(states[i % 2], i / 2 < count ? i / 2 : 0);
    packet packets[PANEL_PACKETS] = {self->now};
    UNROLLED
    for (uint32_t i = 1; i < PANEL_PACKETS; i++)
        if (i * PACKET_FIELDS < ITEM_FIELD(items, left))
            packets[i] = load_packet(self, packets_later(self, self->last, (int32_t)i));
    UNROLLED
    for (uint32_t item = 0; item < MOST_PANEL_LEFTS; item++)
        if (item < items)
            multiply_left(self, packets, item, right, count, by_parts);
}

LANES_FUNCTION void run_panel(worker *self, int by_parts)
{
    const task_shape shape = read_shape(self, FIELD(panel_task, shape));
    if (shape.components == HELD_COMPONENTS)
        multiply_panel(self, shape.item_count, HELD_COMPONENTS, by_parts);
    else
        multiply_panel(self, shape.item_count, shape.components, by_parts);
}

LANES_FUNCTION narrow_complex factor_in(uint32_t term)
{
    const uint32_t bits = term & ~(uint32_t)TERM_DISTANCE_MASK;
    const coefficient given = {{SINGLE_CURRENTS ? bits : 0, bits}};
    const narrow_complex factor = {term % 2 ? 0 : real_in(given), term % 2 ? real_in(given) : 0};
    return factor;
}

/* It takes a quad of terms at a time. Those that fill up the last are zero. */
LANES_FUNCTION void run_gather(worker *self)
{
    char *result = read_place(self, FIELD(gather_task, result));
    const uint32_t column = read_offset(self, FIELD(gather_task, column));
    const uint32_t second_line = read_distance(self, FIELD(gather_task, second_line));
    const quad *terms = (const quad *)read_coefficients(self, FIELD(gather_task, terms));
    narrow_complex sums[2] = {{0, 0}};
    ROLLED
    for (int left = (int)read_field(self, FIELD(gather_task, term_count)); left > 0;
         left -= QUAD_WORDS, terms++) {
        const quad four = *terms;
        narrow_complex products[2 * QUAD_WORDS] = {{0, 0}};
        UNROLLED
        for (int i = 0; i < 2 * QUAD_WORDS; i++) {
            const uint32_t offset = (four.words[i / 2] & TERM_DISTANCE_MASK) / 2 * PAIR_BYTES + column +
                                    (i % 2 ? second_line : 0);
            if (i / 2 < left)
                products[i] = component_at(value_at(self->scratch, offset), 0);
        }
        UNROLLED
        for (int i = 0; i < 2 * QUAD_WORDS; i++)
            sums[i % 2] = add_scaled(sums[i % 2], factor_in(four.words[i / 2]), products[i]);
    }
    set_component(result, 0, sums[0]);
    set_component(value_at(result, second_line), 0, sums[1]);
}

#endif
