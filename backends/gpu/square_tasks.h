/* The tasks that make AMP2, whose fields work.h lists. */
#ifndef MADWARP_BACKENDS_GPU_SQUARE_TASKS_H
#define MADWARP_BACKENDS_GPU_SQUARE_TASKS_H

#include "backends/gpu/current_tasks.h"
#include "backends/kernel/squares.h"

LANES_FUNCTION void add_states(worker *self, narrow *sums, uint32_t components, uint32_t states)
{
    UNROLLED
    for (uint32_t i = 0; i < states; i++)
        add_to_gram(sums, take_place(self), components, 0, components);
}

/* `states` come in each item of the list. */
LANES_FUNCTION void make_gram(worker *self, char *result, uint32_t items, uint32_t components,
                              uint32_t states)
{
    narrow sums[HELD_COMPONENTS * HELD_COMPONENTS] = {0};
    TAKE_LIST(self, items, HALF_PACKET, add_states, sums, components, states)
    store_reals(result, sums, 0, components * components);
}

LANES_FUNCTION void run_gram(worker *self, uint32_t states)
{
    look_ahead(self);
    char *result = take_place(self);
    const uint32_t shape = take_field(self), items = shape >> COMPONENT_BITS,
                   components = shape % (1u << COMPONENT_BITS);
    if (components == 4)
        make_gram(self, result, items, 4, states);
    else if (components == 2)
        make_gram(self, result, items, 2, states);
    else if (components == 3 && states == 1)
        make_gram(self, result, items, 3, 1);
    else if (states == 1)
        make_gram(self, result, items, 1, 1);
}

typedef struct share {
    wide *entry;
    wide weight, before;
} share;

LANES_FUNCTION share take_share(worker *self)
{
    wide *entry = take_entry(self);
    const uint32_t field = take_field(self);
    const share taken = {entry, double_in(self->coefficients + (size_t)(field / 2) * QUAD_WORDS),
                         field % 2 ? 0 : *entry};
    return taken;
}

LANES_FUNCTION void run_trace(worker *self)
{
    const share to = take_share(self);
    const char *a = take_place(self), *b = take_place(self);
    *to.entry = wide_fma(to.weight, (wide)trace_of_product(a, b, take_field(self)), to.before);
}

LANES_FUNCTION void add_dot(worker *self, narrow_complex *sum)
{
    uint32_t states[2];
    narrow_complex product;
    take_offsets(self, states, 2);
    multiply_states(self->scratch, states, 1, take_field(self), &product);
    *sum = add_scaled(*sum, take_factor(self), product);
}

LANES_FUNCTION void run_square(worker *self)
{
    look_ahead(self);
    char *result = take_place(self);
    narrow_complex sum = {0, 0};
    TAKE_LIST(self, take_field(self), 4, add_dot, &sum)
    *narrow_at(result, 0) = norm_of(sum);
}

/* A field of 0 fills up the last item. */
LANES_FUNCTION void add_four_norms(worker *self, narrow *sum)
{
    UNROLLED
    for (uint32_t i = 0; i < HALF_PACKET; i++) {
        const uint32_t norm = take_distance(self);
        *sum += *narrow_at(norm ? value_at(self->scratch, norm - PAIR_BYTES + self->own_offset)
                                : (const char *)self->coefficients,
                           0);
    }
}

LANES_FUNCTION void run_total(worker *self)
{
    look_ahead(self);
    const share to = take_share(self);
    const uint32_t items = take_field(self);
    narrow sum = 0;
    reach_list(self);
    TAKE_LIST(self, items, HALF_PACKET, add_four_norms, &sum)
    *to.entry = wide_fma(to.weight, (wide)sum, to.before);
}

LANES_FUNCTION void run_export(worker *self)
{
    wide *entry = take_entry(self);
    *entry = *wide_at(take_place(self), 0, 0);
}

#endif
