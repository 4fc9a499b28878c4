/* Does the rows that only a schedule with helicity lanes has: see backends/schedule/lanes.c. Each function
 * that takes a whole row returns the next. */
#ifndef MADWARP_BACKENDS_SIMD_LANE_ROWS_H
#define MADWARP_BACKENDS_SIMD_LANE_ROWS_H

#include "backends/simd/colour_sum.h"

LANES_FUNCTION const void *do_mix(char *scratch, const mix_row *row, uint32_t state_size)
{
    real *first = (real *)(void *)value_at(scratch, row->value);
    for (uint32_t i = 0; i < state_size * LANES; i++)
        first[i] = i & row->lane_bit ? first[state_size * LANES + i] : first[i];
    return row + 1;
}

LANES_FUNCTION narrow_complex fetch_component(const char *value, uint32_t index, uint32_t lane)
{
    const real *re = (const real *)narrow_at(value, 2 * index) + lane;
    return (narrow_complex){narrow_splat(re[0]), narrow_splat(re[LANES])};
}

LANES_FUNCTION const void *do_fetch(char *scratch, const fetch_row *row, uint32_t count)
{
    const char *value = value_at(scratch, row->value);
    char *result = value_at(scratch, row->result);
    const uint32_t lane = row->lane;
    for (uint32_t i = 0; i < count; i++)
        set_component(result, i, fetch_component(value, i, lane));
    return row + 1;
}

/* Adds a helicity to a term of JAMP2, by the arithmetic of add_products(). Returns the next term. */
LANES_FUNCTION const product_row *add_fetched(narrow *sum, const char *flows, const product_row *row,
                                              uint32_t lane)
{
    if (row->term_count == 0) {
        const narrow_complex a = fetch_component(flows + row->a, 0, lane);
        if (row->a == row->b) {
            *sum = add_square(*sum, a);
        } else {
            const narrow_complex b = fetch_component(flows + row->b, 0, lane);
            *sum = add_product(*sum, (const char *)&a, (const char *)&b, 0);
        }
        return (const product_row *)row->mixture;
    }
    narrow_complex mixed = {narrow_splat(0), narrow_splat(0)};
    const sum_term *term = row->mixture, *end = term + row->term_count;
    for (; term < end; term++)
        mixed = add_multiple(mixed, splat_coefficient(term->factor),
                             fetch_component(flows + term->value, 0, lane), 0);
    *sum = add_square(*sum, mixed);
    return (const product_row *)end;
}

LANES_FUNCTION const void *do_sort_out(const warp *self, const sort_out_row *row)
{
    const accumulator_layout *layout = self->layout;
    const uint32_t lane = row->lane, groups = layout->group_count;
    const uint32_t given = self->colour_layout->squares + row->position * groups,
                   own = layout->squares + row->helicity * groups;
    for (uint32_t group = 0; group < layout->written_groups; group++)
        *accumulator_at(self->accumulators, own + group, 0) =
            wide_splat(((const double *)accumulator_at(self->accumulators, given + group, 0))[lane]);

    const char *flows = value_at(self->scratch, row->flows);
    const product_row *term = (const product_row *)(self->schedule->words + self->schedule->colour.products);
    char *sums = (char *)accumulator_at(self->accumulators, layout->products, 0);
    if (row->helicity == 0)
        memset(sums, 0, (size_t)layout->product_count * WIDE_PARTS * sizeof(wide));
    for (uint32_t left = layout->product_count; left > 0; left--, sums += WIDE_PARTS * sizeof(wide))
        term = add_fetched(narrow_at(sums, 0), flows, term, lane);
    if (SINGLE_CURRENTS && row->helicity + 1 == layout->helicity_count)
        widen_products(self);
    return row + 1;
}

#endif
