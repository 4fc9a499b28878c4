/* The tasks of the colour sum, whose fields work.h lists. */
#ifndef MADWARP_BACKENDS_GPU_COLOUR_TASKS_H
#define MADWARP_BACKENDS_GPU_COLOUR_TASKS_H

#include "backends/gpu/fields.h"

enum { COLOUR_COLUMNS = 2 };
#include "backends/kernel/colour.h"

/* The tile's first event does it for all. */
LANES_FUNCTION void stage_table(worker *self)
{
    quad *place = (quad *)(void *)self->scratch + take_field(self), staged[STAGED_QUADS];
    const quad *source = (const quad *)(const void *)self->work->words + take_field(self);
    const size_t stride = take_field(self);
    if (self->own_offset != 0)
        return;
    UNROLLED
    for (size_t i = 0; i < STAGED_QUADS; i++)
        staged[i] = source[i * stride];
    UNROLLED
    for (size_t i = 0; i < STAGED_QUADS; i++)
        place[i * stride] = staged[i];
}

LANES_FUNCTION void store_flows(char *helicity, uint32_t stride, const narrow *reals, uint32_t first,
                                uint32_t end)
{
    UNROLLED
    for (uint32_t i = first; i < end; i += 2) {
        const narrow_complex flow = {reals[i], reals[i + 1]};
        set_component(value_at(helicity, i / 2 * stride), 0, flow);
    }
}

LANES_FUNCTION void copy_orbit(worker *self, uint32_t size)
{
    char *flows = take_place(self), *copies = take_place(self);
    colour_vector re[PLAN_LARGEST_ORBIT], im[PLAN_LARGEST_ORBIT];
    uint32_t members[PLAN_LARGEST_ORBIT];
    UNROLLED
    for (size_t i = 0; i < size; i++) {
        narrow_complex flow = component_at(value_at(flows, members[i] = take_distance(self)), 0);
        re[i] = (colour_vector)flow.re;
        im[i] = (colour_vector)flow.im;
    }
    transform_orbit(re, size);
    transform_orbit(im, size);
    UNROLLED
    for (size_t i = 0; i < size; i++) {
        colour_copy copy = {{re[i], im[i]}};
        *copy_at(copies, members[i]) = copy;
    }
}

LANES_FUNCTION void run_orbit(worker *self)
{
    look_ahead(self);
    const uint32_t size = take_field(self);
    FOR_ORBIT_SIZE(size, copy_orbit, self);
}

LANES_FUNCTION void run_product(worker *self)
{
    enum { ROUND = 16 };
    wide *entry = take_entry(self);
    char *a = take_place(self), *b = take_place(self);
    const uint32_t *offsets = take_words(self);
    uint32_t left = take_field(self);
    narrow sum = take_field(self) ? (narrow)*entry : 0;
    ROLLED
    for (uint32_t rounds = a == b ? left / ROUND : 0; rounds > 0; rounds--, left -= ROUND, offsets += ROUND) {
        UNROLLED
        for (uint32_t i = 0; i < ROUND; i++)
            sum = add_product(
                sum, value_at(a, quad_at(offsets + i / QUAD_WORDS * QUAD_WORDS).words[i % QUAD_WORDS]), a, 1);
    }
    ROLLED
    for (; left > 0; left--, offsets++)
        sum = add_product(sum, value_at(a, *offsets), value_at(b, *offsets), a == b);
    *entry = sum;
}

LANES_FUNCTION void run_group(worker *self)
{
    wide *entry = take_entry(self);
    char *copies = take_place(self);
    const uint32_t *tables = self->is_short ? (const uint32_t *)(void *)self->scratch : self->work->words;
    const uint32_t *table = tables + (size_t)take_field(self) * QUAD_WORDS,
                   *end = table + (size_t)take_field(self) * QUAD_WORDS;
    colour_vector totals[COLOUR_COLUMNS];
    sum_group(copies, table, end, totals);
    if (take_field(self))
        add_atomically(entry, (wide)(totals[0] + totals[1]));
    else
        *entry = totals[0] + totals[1];
}

#endif
