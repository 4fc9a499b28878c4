/* The tasks that make currents and flows, whose fields work.h lists. */
#ifndef MADWARP_BACKENDS_GPU_CURRENT_TASKS_H
#define MADWARP_BACKENDS_GPU_CURRENT_TASKS_H

#include "backends/gpu/fields.h"
#include "backends/kernel/rows.h"

/* The events that fill up the last tile repeat the last one. What the tile after it needs is sent for. */
LANES_FUNCTION const double *input_at(worker *self, const double *first, size_t stride)
{
    const uint32_t event = self->event + take_field(self) * self->event_stride;
    const uint32_t last = (uint32_t)self->work->batch.event_count - 1, later = event + self->event_stride;
    fetch_early(first + (later < last ? later : last) * stride);
    return first + (event < last ? event : last) * stride;
}

LANES_FUNCTION void load_momentum(worker *self)
{
    const gpu_work *work = self->work;
    char *result = take_place(self);
    const double *given =
        input_at(self, work->batch.momenta + 4 * (size_t)take_field(self), 4 * (size_t)work->leg_count);
    const double momentum[] = {given[0], given[1], given[2], given[3]};
    UNROLLED
    for (uint32_t i = 0; i < 4; i++)
        *wide_at(result, i, 0) = momentum[i];
}

LANES_FUNCTION void load_parameter(worker *self)
{
    const madwarp_batch *batch = &self->work->batch;
    char *result = take_place(self);
    const uint32_t which = take_field(self);
    *wide_at(result, 0, 0) =
        which ? *input_at(self, batch->parameters + which - 1, batch->parameter_stride) : self->work->tmin;
}

/* A CPU skips the part of a factor that is zero. Here that would split a warp, and the result is the same. */
LANES_FUNCTION narrow_complex add_scaled(narrow_complex sum, narrow_complex factor, narrow_complex term)
{
    return add_multiple(add_multiple(sum, factor.re, term, 0), factor.im, term, 1);
}

LANES_FUNCTION void add_two_terms(worker *self, narrow_complex *sums, uint32_t components)
{
    UNROLLED
    for (int term = 0; term < 2; term++) {
        const char *value = take_place(self);
        const narrow_complex factor = take_factor(self);
        UNROLLED
        for (uint32_t i = 0; i < components; i++)
            sums[i] = add_scaled(sums[i], factor, component_at(value, i));
    }
}

LANES_FUNCTION void run_sum(worker *self, uint32_t components)
{
    look_ahead(self);
    char *result = take_place(self);
    narrow_complex sums[HELD_COMPONENTS] = {{0, 0}};
    TAKE_LIST(self, take_field(self), 4, add_two_terms, sums, components)
    UNROLLED
    for (uint32_t i = 0; i < components; i++)
        set_component(result, i, sums[i]);
}

/* Returns the number of targets. */
LANES_FUNCTION uint32_t make_products(worker *self, uint32_t side, narrow_complex *products,
                                      uint32_t *positions, uint32_t base)
{
    uint32_t states[4];
    look_ahead(self);
    take_offsets(self, states, 2 * side);
    const uint32_t shape = take_field(self), norm = take_field(self),
                   components = shape % (1u << COMPONENT_BITS);
    /* The packet after next is asked for now, and the next is not waited for until the products are made. */
    if (side == 1)
        positions[0] = take_scaled(self, PAIR_BYTES, base);
    turn_packet(self);
    if (components == 4)
        multiply_states(self->scratch, states, side, 4, products);
    else
        multiply_states(self->scratch, states, side, components, products);
    if (norm)
        *narrow_at(value_at(self->scratch, (norm - 1) * PAIR_BYTES + self->own_offset), 0) =
            norm_of_products(products, side);
    UNROLLED
    for (uint32_t i = 0; i < (side == 2 ? 4u : 0u); i++)
        positions[i] = take_scaled(self, PAIR_BYTES, base);
    return shape >> COMPONENT_BITS;
}

LANES_FUNCTION void store_products(worker *self, uint32_t side)
{
    narrow_complex products[4];
    uint32_t positions[4];
    make_products(self, side, products, positions, self->own_offset);
    UNROLLED
    for (uint32_t i = 0; i < side * side; i++)
        set_component(value_at(self->scratch, positions[i]), 0, products[i]);
}

LANES_FUNCTION void add_to_target(worker *self, const uint32_t *positions, const narrow_complex *products,
                                  uint32_t count)
{
    char *flow = take_place(self);
    const uint32_t field = take_field(self), *zero = self->coefficients;
    const narrow_complex factor =
        *(const narrow_complex *)(const void *)(zero + (size_t)(field / 2) * QUAD_WORDS);
    narrow_complex sums[4];
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        sums[i] = component_at(field % 2 ? (const char *)zero : value_at(flow, positions[i]), 0);
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(value_at(flow, positions[i]), 0, add_scaled(sums[i], factor, products[i]));
}

LANES_FUNCTION void add_products(worker *self, uint32_t side)
{
    narrow_complex products[4];
    uint32_t positions[4];
    const uint32_t targets = make_products(self, side, products, positions, 0);
    TAKE_LIST(self, targets, 2, add_to_target, positions, products, side * side)
}

#endif
