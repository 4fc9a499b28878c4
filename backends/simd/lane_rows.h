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

LANES_FUNCTION const void *do_fetch(char *scratch, const fetch_row *row, uint32_t count)
{
    const char *value = value_at(scratch, row->value);
    char *result = value_at(scratch, row->result);
    const uint32_t lane = row->lane;
    for (uint32_t i = 0; i < count; i++)
        set_component(result, i, fetch_component(value, i, lane));
    return row + 1;
}

/* Adds a helicity to a term of JAMP2, by the arithmetic of add_products(). `flows` starts at its lane. */
LANES_FUNCTION narrow add_fetched(narrow sum, const char *flows, const product_row *row)
{
    if (row->term_count == 0) {
        const narrow_complex a = fetch_component(flows + row->a, 0, 0),
                             b = fetch_component(flows + row->b, 0, 0);
        return add_product(sum, (const char *)&a, (const char *)&b, row->a == row->b);
    }
    narrow_complex mixed = {narrow_splat(0), narrow_splat(0)};
    for (const sum_term *term = row->mixture, *end = term + row->term_count; term < end; term++)
        mixed = add_multiple(mixed, splat_coefficient(term->factor),
                             fetch_component(flows + term->value, 0, 0), 0);
    return add_square(sum, mixed);
}

LANES_FUNCTION void sort_out_squares(const warp *self, const lane_result *found, uint32_t helicity)
{
    const accumulator_layout *layout = self->layout;
    const uint32_t given = self->colour_layout->squares + found->position * layout->group_count,
                   own = layout->squares + helicity * layout->group_count;
    for (uint32_t group = 0; group < layout->written_groups; group++)
        *accumulator_at(self->accumulators, own + group, 0) =
            wide_splat(((const double *)accumulator_at(self->accumulators, given + group, 0))[found->lane]);
}

LANES_FUNCTION const void *do_sort_out(const warp *self, const sort_out_row *row)
{
    const accumulator_layout *layout = self->layout;
    const uint32_t count = row->count;
    const char *flows[SORTED_AT_ONCE];
    for (uint32_t i = 0; i < count; i++)
        sort_out_squares(self, &row->helicities[i], row->first + i);
    UNROLLED
    for (uint32_t i = 0; i < SORTED_AT_ONCE; i++)
        flows[i] = self->scratch + row->helicities[i].flows + row->helicities[i].lane * sizeof(real);

    const product_row *term = (const product_row *)(self->schedule->words + self->schedule->colour.products);
    char *sums = (char *)accumulator_at(self->accumulators, layout->products, 0);
    if (row->first == 0)
        memset(sums, 0, (size_t)layout->product_count * WIDE_PARTS * sizeof(wide));
    for (uint32_t left = layout->product_count; left > 0; left--, sums += WIDE_PARTS * sizeof(wide)) {
        narrow sum = *narrow_at(sums, 0);
        if (count == SORTED_AT_ONCE && term->term_count == 0 && term->a == term->b) {
            UNROLLED
            for (uint32_t i = 0; i < SORTED_AT_ONCE; i++)
                sum = add_square(sum, fetch_component(flows[i] + term->a, 0, 0));
            term = (const product_row *)term->mixture;
        } else {
            for (uint32_t i = 0; i < count; i++)
                sum = add_fetched(sum, flows[i], term);
            term = (const product_row *)(term->mixture + term->term_count);
        }
        *narrow_at(sums, 0) = sum;
    }
    if (SINGLE_CURRENTS && row->first + count == layout->helicity_count)
        widen_products(self);
    return row + 1;
}

#endif
