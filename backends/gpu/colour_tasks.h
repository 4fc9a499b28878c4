/* The tasks of the colour sum. */
#ifndef MADWARP_BACKENDS_GPU_COLOUR_TASKS_H
#define MADWARP_BACKENDS_GPU_COLOUR_TASKS_H

#include "backends/gpu/fields.h"
#include "backends/kernel/products.h"

enum { COLOUR_COLUMNS = 2 };
#include "backends/kernel/colour.h"

/* A tile has one copy of the matrix, which the threads of its first event make. */
LANES_FUNCTION void stage_table(worker *self)
{
    quad *place = (quad *)(void *)self->scratch + read_field(self, FIELD(stage_task, to)),
         staged[STAGED_QUADS];
    const quad *source =
        (const quad *)(const void *)self->work->words + read_field(self, FIELD(stage_task, from));
    const size_t stride = read_field(self, FIELD(stage_task, stride));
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
    char *flows = read_place(self, FIELD(orbit_task, flows));
    char *copies = read_place(self, FIELD(orbit_task, copies));
    colour_vector re[PLAN_LARGEST_ORBIT], im[PLAN_LARGEST_ORBIT];
    uint32_t members[PLAN_LARGEST_ORBIT];
    UNROLLED
    for (uint32_t i = 0; i < size; i++) {
        members[i] = read_distance(self, FIELD(orbit_task, members) + i);
        narrow_complex flow = component_at(value_at(flows, members[i]), 0);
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
    const uint32_t size = read_field(self, FIELD(orbit_task, size));
    FOR_ORBIT_SIZE(size, copy_orbit, self);
}

/* Nearly every term is a flow's own square. Those go many helicities at a time, so that the loads overlap. */
LANES_FUNCTION void run_product(worker *self)
{
    enum { ROUND = 16 };
    wide *entry = read_entry(self, FIELD(product_task, entry));
    char *a = read_place(self, FIELD(product_task, a)), *b = read_place(self, FIELD(product_task, b));
    const uint32_t *offsets = (const uint32_t *)read_coefficients(self, FIELD(product_task, positions));
    uint32_t left = read_field(self, FIELD(product_task, helicity_count));
    narrow sum = read_field(self, FIELD(product_task, adds)) ? (narrow)*entry : 0;
    ROLLED
    for (uint32_t rounds = a == b ? left / ROUND : 0; rounds > 0; rounds--, left -= ROUND, offsets += ROUND) {
        UNROLLED
        for (uint32_t i = 0; i < ROUND; i++) {
            const quad four = ((const quad *)(const void *)offsets)[i / QUAD_WORDS];
            sum = add_product(sum, value_at(a, four.words[i % QUAD_WORDS]), a, 1);
        }
    }
    ROLLED
    for (; left > 0; left--, offsets++)
        sum = add_product(sum, value_at(a, *offsets), value_at(b, *offsets), a == b);
    *entry = sum;
}

/* It takes a quad of helicities at a time. The last may be filled up with offsets that lead to the first. */
LANES_FUNCTION void run_mixture(worker *self)
{
    look_ahead(self);
    wide *entry = read_entry(self, FIELD(mixture_task, entry));
    char *flows = read_place(self, FIELD(mixture_task, flows));
    const quad *offsets = (const quad *)read_coefficients(self, FIELD(mixture_task, positions));
    int left = (int)read_field(self, FIELD(mixture_task, helicity_count));
    narrow sum = read_field(self, FIELD(mixture_task, adds)) ? (narrow)*entry : 0;
    const mixture_term *terms = (const mixture_term *)(const void *)self->work->words +
                                read_field(self, FIELD(mixture_task, first_quad));
    const uint32_t term_count = read_field(self, FIELD(mixture_task, term_count));
    ROLLED
    for (; left > 0; left -= QUAD_WORDS, offsets++) {
        const quad four = *offsets;
        narrow_complex mixed[QUAD_WORDS] = {{0, 0}};
        LOADS_AHEAD
        for (uint32_t next = 0; next < term_count; next++) {
            const mixture_term term = terms[next];
            const narrow by = real_in(term.factor);
            UNROLLED
            for (int i = 0; i < QUAD_WORDS; i++)
                mixed[i] = add_multiple(mixed[i], by,
                                        component_at(value_at(flows, term.flow + four.words[i]), 0), 0);
        }
        UNROLLED
        for (int i = 0; i < QUAD_WORDS; i++)
            sum = i < left ? add_square(sum, mixed[i]) : sum;
    }
    *entry = sum;
}

LANES_FUNCTION void run_group(worker *self)
{
    wide *entry = read_entry(self, FIELD(group_task, entry));
    char *copies = read_place(self, FIELD(group_task, copies));
    const uint32_t *tables = self->is_short ? (const uint32_t *)(void *)self->scratch : self->work->words;
    const uint32_t *table = tables + (size_t)read_field(self, FIELD(group_task, first_quad)) * QUAD_WORDS;
    const uint32_t *end = table + (size_t)read_field(self, FIELD(group_task, quad_count)) * QUAD_WORDS;
    colour_vector totals[COLOUR_COLUMNS];
    sum_group(copies, table, end, totals);
    if (read_field(self, FIELD(group_task, is_atomic)))
        add_atomically(entry, (wide)(totals[0] + totals[1]));
    else
        *entry = totals[0] + totals[1];
}

#endif
