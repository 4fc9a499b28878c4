/* Does the rows that make AMP2 on a CPU. Each function that takes a whole row returns the next. */
#ifndef MADWARP_BACKENDS_SIMD_SQUARE_ROWS_H
#define MADWARP_BACKENDS_SIMD_SQUARE_ROWS_H

#include "backends/kernel/gram.h"
#include "backends/simd/current_rows.h"

LANES_FUNCTION void add_share(char *accumulators, const amp2_share *share, narrow sum)
{
    const uint32_t entry = share->entry, is_first = share->is_first;
    wide weight = wide_splat(double_in(share->weight));
    UNROLLED
    for (int part = 0; part < WIDE_PARTS; part++) {
        wide *amp2 = accumulator_at(accumulators, entry, part), own = narrow_widened(sum, part);
        *amp2 = is_first ? weight * own : wide_fma(weight, own, *amp2);
    }
}

LANES_FUNCTION const void *do_total(char *scratch, char *accumulators, const total_row *row)
{
    const uint32_t *norm = row->norms, *end = norm + row->norm_count;
    narrow sum = narrow_splat(0);
    ROLLED
    for (; norm < end; norm++)
        sum += *narrow_at(value_at(scratch, *norm), 0);
    add_share(accumulators, &row->share, sum);
    return end;
}

LANES_FUNCTION const void *do_square(char *scratch, const square_row *row)
{
    narrow_complex sum = {narrow_splat(0), narrow_splat(0)}, product;
    const square_term *term = row->terms;
    ROLLED
    for (uint32_t left = row->term_count; left > 0; left--, term++) {
        const uint32_t states[] = {term->left, term->right};
        multiply_states(scratch, states, 1, term->components, &product);
        sum = add_multiple(sum, splat_coefficient(term->real_factor), product, 0);
        sum = add_multiple(sum, splat_coefficient(term->imaginary_factor), product, 1);
    }
    *narrow_at(value_at(scratch, row->norm), 0) = norm_of(sum);
    return term;
}

/* These are constants. */
typedef struct gram_shape {
    uint32_t components;
    int is_real, fetches;
} gram_shape;

/* Makes the matrix's rows from `first` to `end`. */
LANES_FUNCTION void gram_part(char *scratch, const gram_row *row, gram_shape shape, uint32_t first,
                              uint32_t end)
{
    const uint32_t count = shape.components;
    narrow sums[HELD_COMPONENTS * HELD_COMPONENTS];
    UNROLLED
    for (uint32_t entry = first * count; entry < end * count; entry++)
        sums[entry] = narrow_splat(0);
    ROLLED
    for (uint32_t state = 0, states = row->state_count; state < states; state++) {
        const char *given = value_at(scratch, row->states[state]);
        narrow_complex fetched[HELD_COMPONENTS];
        if (shape.fetches) {
            UNROLLED
            for (uint32_t i = 0; i < count; i++)
                fetched[i] = fetch_component(given, i, 0);
        }
        add_to_gram(sums, shape.fetches ? (const char *)fetched : given, count, first, end, shape.is_real);
    }
    char *result = value_at(scratch, row->result);
    UNROLLED
    for (uint32_t entry = first * count; entry < end * count; entry++)
        if (!shape.is_real || entry / count <= entry % count)
            *narrow_at(result, entry) = sums[entry];
}

LANES_FUNCTION const void *do_gram(char *scratch, const gram_row *row, uint32_t count, int is_real,
                                   int fetches)
{
    if (count == 4 && (REGISTERS >= 32 || is_real)) {
        gram_part(scratch, row, (gram_shape){4, is_real, fetches}, 0, 4);
    } else if (count == 4) {
        gram_part(scratch, row, (gram_shape){4, is_real, fetches}, 0, 2);
        gram_part(scratch, row, (gram_shape){4, is_real, fetches}, 2, 4);
    } else if (count == 3) {
        gram_part(scratch, row, (gram_shape){3, is_real, fetches}, 0, 3);
    } else if (count == 2) {
        gram_part(scratch, row, (gram_shape){2, is_real, fetches}, 0, 2);
    } else {
        gram_part(scratch, row, (gram_shape){1, is_real, fetches}, 0, 1);
    }
    return row->states + row->state_count;
}

LANES_FUNCTION const void *do_trace(char *scratch, char *accumulators, const trace_row *row, uint32_t count,
                                    int is_real)
{
    const char *left = value_at(scratch, row->left), *right = value_at(scratch, row->right);
    add_share(accumulators, &row->share, trace_of_product(left, right, count, is_real));
    return row + 1;
}

LANES_FUNCTION const void *do_export(char *scratch, char *accumulators, const export_row *row)
{
    UNROLLED
    for (int part = 0; part < WIDE_PARTS; part++)
        *accumulator_at(accumulators, row->entry, part) = *wide_at(value_at(scratch, row->value), 0, part);
    return row + 1;
}

#endif
