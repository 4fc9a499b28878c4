/* From the colour flows to each helicity's squared amplitude, and to the terms of JAMP2.
 *
 * A few helicities at a time are transformed into the copy, which stays in the first cache. With
 * SINGLE_COLOURS and currents in double precision, a vector of the copy holds a real and an imaginary part
 * side by side. */
#ifndef MADWARP_BACKENDS_SIMD_COLOUR_SUM_H
#define MADWARP_BACKENDS_SIMD_COLOUR_SUM_H

#include "backends/simd/current_rows.h"
#include "backends/simd/simd.h"

enum { COLOUR_COLUMNS = 4 };
#include "backends/kernel/colour.h"

#if VECTOR_BYTES
typedef VECTOR_OF(colour_real, LANES * sizeof(colour_real)) colour_part;
#else
typedef colour_real colour_part;
#endif

enum {
    COLUMN_PARTS = sizeof(colour_vector) / sizeof(colour_part),
    HELICITY_CHUNK = COLOUR_COLUMNS * COLUMN_PARTS / 2,
    CHUNK_SIZE = HELICITY_CHUNK * sizeof(narrow_complex)
};
_Static_assert((int)HELICITY_CHUNK <= (int)LARGEST_HELICITY_CHUNK, "the schedule pads the flows for this");

LANES_FUNCTION colour_vector load_column(const char *flow, int column)
{
#if SINGLE_COLOURS
    return floats_from(flow, COLUMN_PARTS * column);
#else
    return *narrow_at(flow, column);
#endif
}

LANES_FUNCTION void copy_orbit(char *scratch, const char *chunk, const orbit_member *members, uint32_t size)
{
    const char *flows[PLAN_LARGEST_ORBIT];
    colour_vector *copies[PLAN_LARGEST_ORBIT], column[PLAN_LARGEST_ORBIT];
    UNROLLED
    for (uint32_t i = 0; i < size; i++) {
        flows[i] = chunk + members[i].flow;
        copies[i] = copy_at(scratch, members[i].copy)->columns;
    }
    UNROLLED
    for (int which = 0; which < COLOUR_COLUMNS; which++) {
        UNROLLED
        for (uint32_t i = 0; i < size; i++)
            column[i] = load_column(flows[i], which);
        transform_orbit(column, size);
        UNROLLED
        for (uint32_t i = 0; i < size; i++)
            copies[i][which] = column[i];
    }
}

LANES_FUNCTION narrow add_mixture(narrow sum, const char *chunk, const product_row *row)
{
    narrow_complex mixed[HELICITY_CHUNK];
    UNROLLED
    for (uint32_t i = 0; i < HELICITY_CHUNK; i++)
        mixed[i].re = mixed[i].im = narrow_splat(0);
    ROLLED
    for (const sum_term *term = row->mixture, *end = term + row->term_count; term < end; term++) {
        const narrow by = splat_coefficient(term->factor);
        UNROLLED
        for (uint32_t i = 0; i < HELICITY_CHUNK; i++)
            mixed[i] = add_multiple(mixed[i], by, component_at(chunk + term->value, i), 0);
    }
    UNROLLED
    for (uint32_t i = 0; i < HELICITY_CHUNK; i++)
        sum = add_square(sum, mixed[i]);
    return sum;
}

LANES_FUNCTION narrow add_pair(narrow sum, const char *a, const char *b)
{
    UNROLLED
    for (size_t at = 0; at < CHUNK_SIZE; at += sizeof(narrow_complex))
        sum = add_product(sum, a + at, b + at, a == b);
    UNROLLED
    for (size_t at = 0; at < CHUNK_SIZE; at += CACHE_LINE)
        __builtin_prefetch(a + CHUNK_SIZE + at);
    return sum;
}

/* Until the last chunk is done, a term's entry holds it in the precision of the currents. */
LANES_FUNCTION void add_products(const warp *self, const char *chunk, bool is_first)
{
    const product_row *row = (const product_row *)(self->schedule->words + self->schedule->colour.products);
    char *sums = (char *)accumulator_at(self->accumulators, self->layout->products, 0);
    for (uint32_t left = self->layout->product_count; left > 0; left--) {
        const product_row *next = (const product_row *)(row->mixture + row->term_count);
        narrow sum = is_first ? narrow_splat(0) : *narrow_at(sums, 0);
        *narrow_at(sums, 0) =
            row->term_count ? add_mixture(sum, chunk, row) : add_pair(sum, chunk + row->a, chunk + row->b);
        row = next;
        sums += WIDE_PARTS * sizeof(wide);
    }
}

LANES_FUNCTION void widen_products(const warp *self)
{
    for (uint32_t entry = self->layout->products;
         entry < self->layout->products + self->layout->product_count; entry++) {
        narrow sum = *narrow_at((char *)accumulator_at(self->accumulators, entry, 0), 0);
        UNROLLED
        for (int part = 0; part < WIDE_PARTS; part++)
            *accumulator_at(self->accumulators, entry, part) = narrow_widened(sum, part);
    }
}

LANES_FUNCTION void sum_groups(const warp *self, uint32_t first)
{
    const uint32_t *words = self->schedule->words, *groups = self->schedule->colour.groups;
    const uint32_t count = self->layout->group_count;
    for (uint32_t group = 0; group < count; group++) {
        union {
            colour_vector columns[COLOUR_COLUMNS];
            colour_part parts[2 * HELICITY_CHUNK];
        } totals;
        sum_group(self->scratch, words + groups[group], words + groups[group + 1], totals.columns);
        UNROLLED
        for (uint32_t i = 0; i < HELICITY_CHUNK; i++) {
            narrow square = lanes_convert(totals.parts[2 * i] + totals.parts[2 * i + 1], narrow);
            UNROLLED
            for (int part = 0; part < WIDE_PARTS; part++)
                *accumulator_at(self->accumulators, self->layout->squares + (first + i) * count + group,
                                part) = narrow_widened(square, part);
        }
    }
}

static __attribute__((noinline)) const void *sum_colours(const warp *self, const colours_row *row)
{
    const colour_program *order = &self->schedule->colour;
    const uint32_t *words = self->schedule->words;
    const madwarp_batch *batch = self->selection->batch;
    bool weighs = batch->colours || batch->colour_weights;
    for (uint32_t first = 0; first < row->helicity_count; first += HELICITY_CHUNK) {
        const char *chunk = self->scratch + 2 * sizeof(narrow) * first;
        if (weighs)
            add_products(self, chunk, row->first_position + first == 0);
        for (const colour_orbit *orbit = (const colour_orbit *)(words + order->orbits),
                                *end = orbit + order->orbit_count;
             orbit < end; orbit++)
            FOR_ORBIT_SIZE(orbit->size, copy_orbit, self->scratch, chunk,
                           (const orbit_member *)(words + orbit->members));
        sum_groups(self, row->first_position + first);
    }
    if (weighs && SINGLE_CURRENTS && row->first_position + row->helicity_count == order->helicity_count)
        widen_products(self);
    return row + 1;
}

#endif
