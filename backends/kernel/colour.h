/* The arithmetic of the colour sum, for every backend.
 *
 * The colour matrix is real, so it treats real parts, imaginary parts and helicities alike. So each flow of
 * the copy has COLOUR_COLUMNS of them side by side. The file that includes this one defines that number. */
#ifndef MADWARP_BACKENDS_KERNEL_COLOUR_H
#define MADWARP_BACKENDS_KERNEL_COLOUR_H

#include "backends/lanes.h"

#if SINGLE_COLOURS
typedef float colour_real;
typedef packed_float colour_vector;
#define colour_fma float_fma
#else
typedef double colour_real;
typedef packed_double colour_vector;
#define colour_fma double_fma
#endif

LANES_FUNCTION narrow add_square(narrow sum, narrow_complex flow)
{
    return narrow_fma(flow.re, flow.re, narrow_fma(flow.im, flow.im, sum));
}

/* Adds one helicity to a term of JAMP2. `a` and `b` are that helicity's place in two flows. */
LANES_FUNCTION narrow add_product(narrow sum, const char *a, const char *b, int same)
{
    narrow_complex x = component_at(a, 0);
    if (same)
        return add_square(sum, x);
    narrow_complex y = component_at(b, 0);
    return sum + narrow_abs(narrow_fma(x.re, y.re, x.im * y.im));
}

/* The Walsh-Hadamard transform of an orbit, in registers. */
LANES_FUNCTION void transform_orbit(colour_vector *flows, uint32_t size)
{
    UNROLLED
    for (uint32_t distance = 1; distance < PLAN_LARGEST_ORBIT; distance *= 2) {
        UNROLLED
        for (uint32_t pair = 0; pair < size / 2; pair++) {
            uint32_t low = (pair / distance * 2 * distance + pair % distance) % size,
                     high = (low + distance) % size;
            colour_vector a = flows[low], b = flows[high];
            if (distance < size) {
                flows[low] = a + b;
                flows[high] = a - b;
            }
        }
    }
}

/* Calls `function` with its arguments and then an orbit's size, as a constant. */
#define FOR_ORBIT_SIZE(size, function, ...)                                                                  \
    ((size) == 1   ? function(__VA_ARGS__, 1)                                                                \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                                \
     : (size) == 4 ? function(__VA_ARGS__, 4)                                                                \
     : (size) == 8 ? function(__VA_ARGS__, 8)                                                                \
                   : function(__VA_ARGS__, PLAN_LARGEST_ORBIT))

typedef struct __attribute__((aligned((GPU_LANES ? 2 : 1) * sizeof(colour_vector)))) colour_copy {
    colour_vector columns[COLOUR_COLUMNS];
} colour_copy;

LANES_FUNCTION colour_copy *copy_at(char *scratch, uint32_t offset)
{
    return (colour_copy *)(void *)value_at(scratch, offset);
}

LANES_FUNCTION colour_vector splat_entry(coefficient entry)
{
    colour_vector zero = {0};
    return (SINGLE_COLOURS ? (colour_real)float_in(entry) : (colour_real)double_in(entry)) - zero;
}

/* One group's part of the quadratic form, for each column. */
LANES_FUNCTION void sum_group(char *scratch, const uint32_t *words, const uint32_t *end,
                              colour_vector *totals)
{
    colour_vector zero = {0};
    UNROLLED
    for (int i = 0; i < COLOUR_COLUMNS; i++)
        totals[i] = zero;
    while (words < end) {
        const matrix_rows rows = *(const matrix_rows *)(const void *)words;
        const matrix_column *entries = (const matrix_column *)(const void *)(words + WORDS_IN(matrix_rows));
        const uint32_t *offsets =
            (const uint32_t *)(const void *)entries + WORDS_IN(matrix_column) * rows.column_count;
        words = offsets + rows.offset_words;
        colour_vector upper[COLOUR_COLUMNS], lower[COLOUR_COLUMNS];
        UNROLLED
        for (int i = 0; i < COLOUR_COLUMNS; i++)
            upper[i] = lower[i] = zero;
        LOADS_AHEAD
        for (size_t next = 0; next < rows.column_count; next++) {
            const colour_copy column = *copy_at(scratch, offsets[next]);
            const matrix_column both = entries[next];
            colour_vector above = splat_entry(both.upper), below = splat_entry(both.lower);
            UNROLLED
            for (int i = 0; i < COLOUR_COLUMNS; i++) {
                upper[i] = colour_fma(above, column.columns[i], upper[i]);
                lower[i] = colour_fma(below, column.columns[i], lower[i]);
            }
        }
        const colour_copy upper_row = *copy_at(scratch, rows.upper),
                          lower_row = *copy_at(scratch, rows.lower);
        UNROLLED
        for (int i = 0; i < COLOUR_COLUMNS; i++)
            totals[i] = colour_fma(lower[i], lower_row.columns[i],
                                   colour_fma(upper[i], upper_row.columns[i], totals[i]));
    }
}

#endif
