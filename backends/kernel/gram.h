/* Gram matrices and their traces, for every backend. backends/schedule/grams.c says what they are for. */
#ifndef MADWARP_BACKENDS_KERNEL_GRAM_H
#define MADWARP_BACKENDS_KERNEL_GRAM_H

#include "backends/lanes.h"

/* Adds a state to rows `first` to `end` of a Gram matrix, which is Hermitian: entry (i, j) holds a real part
 * on and above the diagonal, and below it the imaginary part of entry (j, i). With `is_real`, here and below,
 * those are left out. */
LANES_FUNCTION void add_to_gram(narrow *sums, const char *state, uint32_t count, uint32_t first, uint32_t end,
                                int is_real)
{
    UNROLLED
    for (uint32_t entry = first * count; entry < end * count; entry++) {
        uint32_t i = entry / count, j = entry % count;
        narrow_complex a = component_at(state, i), b = component_at(state, j);
        if (i <= j)
            sums[entry] = narrow_fma(a.re, b.re, narrow_fma(a.im, b.im, sums[entry]));
        else if (!is_real)
            sums[entry] = narrow_fma(a.re, b.im, narrow_fnma(a.im, b.re, sums[entry]));
    }
}

LANES_FUNCTION narrow trace_of(const char *a, const char *b, uint32_t count, int is_real)
{
    narrow diagonal = narrow_splat(0), above = diagonal, below = diagonal;
    UNROLLED
    for (uint32_t entry = 0; entry < count * count; entry++) {
        uint32_t i = entry / count, j = entry % count;
        narrow *sum = i == j ? &diagonal : i < j ? &above : &below;
        if (i <= j || !is_real)
            *sum = narrow_fma(real_at(a, entry), real_at(b, entry), *sum);
    }
    return narrow_fma(narrow_splat(2), above - below, diagonal);
}

/* Rounding can take a sum of squares that nearly vanishes below zero. */
LANES_FUNCTION narrow trace_of_product(const char *a, const char *b, uint32_t count, int is_real)
{
    return narrow_positive_part(count == 4   ? trace_of(a, b, 4, is_real)
                                : count == 3 ? trace_of(a, b, 3, is_real)
                                : count == 2 ? trace_of(a, b, 2, is_real)
                                             : trace_of(a, b, 1, is_real));
}

#endif
