/* The rows that make AMP2, for every backend. See rows.h. */
#ifndef MADWARP_BACKENDS_KERNEL_SQUARES_H
#define MADWARP_BACKENDS_KERNEL_SQUARES_H

#include "backends/kernel/rows.h"

LANES_FUNCTION void add_share(char *accumulators, const uint32_t *share, narrow sum)
{
    const quad given = quad_at(share);
    wide weight = wide_splat(double_in(given.words + 2));
    UNROLLED
    for (int part = 0; part < WIDE_PARTS; part++) {
        wide *amp2 = accumulator_at(accumulators, given.words[0], part), own = narrow_widened(sum, part);
        *amp2 = given.words[1] ? weight * own : wide_fma(weight, own, *amp2);
    }
}

LANES_FUNCTION const uint32_t *total_row(char *scratch, char *accumulators, const uint32_t *row)
{
    const uint32_t *norm = row + SHARE_WORDS + 1, *end = norm + row[SHARE_WORDS];
    narrow sum = narrow_splat(0);
    LOADS_AHEAD
    for (; norm < end; norm++)
        sum += *narrow_at(value_at(scratch, *norm), 0);
    add_share(accumulators, row, sum);
    return end;
}

LANES_FUNCTION const uint32_t *square_row(char *scratch, const uint32_t *row)
{
    narrow_complex sum = {narrow_splat(0), narrow_splat(0)}, product;
    const uint32_t *term = row + 2;
    ROLLED
    for (uint32_t left = row[1]; left > 0; left--, term += 3 + 2 * COEFFICIENT_WORDS) {
        multiply_states(scratch, term, 1, term[2], &product);
        sum = add_multiple(sum, splat_coefficient(term + 3), product, 0);
        sum = add_multiple(sum, splat_coefficient(term + 3 + COEFFICIENT_WORDS), product, 1);
    }
    *narrow_at(value_at(scratch, row[0]), 0) = norm_of(sum);
    return term;
}

/* Adds a state to rows `first` to `end` of a Gram matrix, which is Hermitian: entry (i, j) holds a real part
 * on and above the diagonal, and below it the imaginary part of entry (j, i). */
LANES_FUNCTION void add_to_gram(narrow *sums, const char *state, uint32_t count, uint32_t first, uint32_t end)
{
    UNROLLED
    for (uint32_t entry = first * count; entry < end * count; entry++) {
        uint32_t i = entry / count, j = entry % count;
        narrow_complex a = component_at(state, i), b = component_at(state, j);
        sums[entry] = i <= j ? narrow_fma(a.re, b.re, narrow_fma(a.im, b.im, sums[entry]))
                             : narrow_fma(a.re, b.im, narrow_fnma(a.im, b.re, sums[entry]));
    }
}

LANES_FUNCTION void gram_part(char *scratch, const uint32_t *row, uint32_t count, uint32_t first,
                              uint32_t end)
{
    narrow sums[HELD_COMPONENTS * HELD_COMPONENTS];
    UNROLLED
    for (uint32_t entry = first * count; entry < end * count; entry++)
        sums[entry] = narrow_splat(0);
    ROLLED
    for (uint32_t state = 0, states = row[1]; state < states; state++)
        add_to_gram(sums, value_at(scratch, row[2 + state]), count, first, end);
    store_reals(value_at(scratch, row[0]), sums, first * count, end * count);
}

LANES_FUNCTION const uint32_t *gram_row(char *scratch, const uint32_t *row, uint32_t count)
{
    if (count == 4 && REGISTERS >= 32) {
        gram_part(scratch, row, 4, 0, 4);
    } else if (count == 4) {
        gram_part(scratch, row, 4, 0, 2);
        gram_part(scratch, row, 4, 2, 4);
    } else if (count == 3) {
        gram_part(scratch, row, 3, 0, 3);
    } else if (count == 2) {
        gram_part(scratch, row, 2, 0, 2);
    } else {
        gram_part(scratch, row, 1, 0, 1);
    }
    return row + 2 + row[1];
}

LANES_FUNCTION narrow trace_of(const char *a, const char *b, uint32_t count)
{
    narrow diagonal = narrow_splat(0), above = diagonal, below = diagonal;
    UNROLLED
    for (uint32_t entry = 0; entry < count * count; entry++) {
        uint32_t i = entry / count, j = entry % count;
        narrow *sum = i == j ? &diagonal : i < j ? &above : &below;
        *sum = narrow_fma(real_at(a, entry), real_at(b, entry), *sum);
    }
    return narrow_fma(narrow_splat(2), above - below, diagonal);
}

/* Rounding can take a sum of squares that nearly vanishes below zero. */
LANES_FUNCTION narrow trace_of_product(const char *a, const char *b, uint32_t count)
{
    return narrow_positive_part(count == 4   ? trace_of(a, b, 4)
                                : count == 3 ? trace_of(a, b, 3)
                                : count == 2 ? trace_of(a, b, 2)
                                             : trace_of(a, b, 1));
}

LANES_FUNCTION const uint32_t *trace_row(char *scratch, char *accumulators, const uint32_t *row,
                                         uint32_t count)
{
    const char *a = value_at(scratch, row[SHARE_WORDS]), *b = value_at(scratch, row[SHARE_WORDS + 1]);
    add_share(accumulators, row, trace_of_product(a, b, count));
    return row + SHARE_WORDS + 2;
}

LANES_FUNCTION const uint32_t *export_row(char *scratch, char *accumulators, const uint32_t *row)
{
    UNROLLED
    for (int part = 0; part < WIDE_PARTS; part++)
        *accumulator_at(accumulators, row[0], part) = *wide_at(value_at(scratch, row[1]), 0, part);
    return row + 2;
}

#endif
