/* From the colour flows to each helicity's squared amplitude, and to JAMP2.
 *
 * The colour matrix is real, so it treats real parts, imaginary parts and helicities alike. A few helicities
 * at a time are copied into COLOUR_COLUMNS vectors for each flow, which stay in the first cache. With
 * SINGLE_COLOURS and currents in double precision, a vector holds two of those parts side by side. */
#ifndef MADWARP_BACKENDS_SIMD_COLOUR_SUM_H
#define MADWARP_BACKENDS_SIMD_COLOUR_SUM_H

#include "backends/simd/steps.h"

#if SINGLE_COLOURS
typedef float colour_real;
typedef packed_float colour_vector;
#define colour_fma float_fma
#else
typedef double colour_real;
typedef packed_double colour_vector;
#define colour_fma double_fma
#endif

#if VECTOR_BYTES
typedef VECTOR_OF(colour_real, LANES * sizeof(colour_real)) colour_part;
#else
typedef colour_real colour_part;
#endif

enum {
    COLOUR_PARTS = COLOUR_COLUMNS * sizeof(colour_vector) / sizeof(colour_part),
    HELICITY_CHUNK = COLOUR_PARTS / 2
};

typedef union flow_copy {
    colour_vector columns[COLOUR_COLUMNS];
    colour_part parts[COLOUR_PARTS];
} flow_copy;

LANES_FUNCTION colour_vector splat_entry(const uint32_t *stored)
{
    colour_real value;
    memcpy(&value, stored, sizeof value);
    return value - (colour_vector){0};
}

LANES_FUNCTION void add_colour_weights(const warp *self, const char *flows)
{
    const plan *of = self->request->plan;
    const factor *factors = self->schedule->factors;
    size_t stride = self->schedule->flow_stride;
    narrow *jamp2 = narrow_at(self->scratch + self->schedule->jamp2, 0);
    for (const plan_colour_weight *next = of->colour_weights, *end = next + of->header->colour_weights.count;
         next < end; next++) {
        const narrow *a = narrow_at(flows + next->a * stride, 0), *b = narrow_at(flows + next->b * stride, 0);
        narrow weight = splat_coefficient(&factors[next->weight].re), sum = jamp2[next->colour];
        UNROLLED
        for (int i = 0; i < COLOUR_PARTS; i += 2)
            sum = narrow_fma(weight, narrow_abs(narrow_fma(a[i], b[i], a[i + 1] * b[i + 1])), sum);
        jamp2[next->colour] = sum;
    }
}

/* Leaves the flows zero, for the next warp to add to. */
LANES_FUNCTION void take_flows(char *flows, size_t stride, uint32_t count, flow_copy *copy)
{
    for (uint32_t flow = 0; flow < count; flow++, flows += stride) {
        narrow *parts = narrow_at(flows, 0);
        UNROLLED
        for (int i = 0; i < COLOUR_PARTS; i++) {
            __builtin_prefetch(&parts[COLOUR_PARTS + i], 1);
            copy[flow].parts[i] = lanes_convert(parts[i], colour_part);
            parts[i] = (narrow){0};
        }
    }
}

LANES_FUNCTION void run_butterflies(const plan *of, flow_copy *copy)
{
    for (const plan_butterfly *next = of->butterflies, *end = next + of->header->butterflies.count;
         next < end; next++) {
        colour_vector *a = copy[next->a].columns, *b = copy[next->b].columns;
        UNROLLED
        for (int i = 0; i < COLOUR_COLUMNS; i++) {
            colour_vector x = a[i], y = b[i];
            a[i] = x + y;
            b[i] = x - y;
        }
    }
}

LANES_FUNCTION const colour_vector *copy_at(const flow_copy *copy, uint32_t offset)
{
    return (const colour_vector *)(const void *)((const char *)copy + offset);
}

LANES_FUNCTION flow_copy quadratic_form(const schedule *order, const flow_copy *copy)
{
    flow_copy total = {0};
    const uint32_t *words = order->words + order->colour_word;
    for (uint32_t pair = 0; pair < order->row_pair_count; pair++) {
        const colour_vector *upper_row = copy_at(copy, words[0]), *lower_row = copy_at(copy, words[1]);
        const uint32_t *end = words + 3 + 5 * words[2];
        colour_vector upper[COLOUR_COLUMNS] = {0}, lower[COLOUR_COLUMNS] = {0};
        for (words += 3; words < end; words += 5) {
            const colour_vector *column = copy_at(copy, words[0]);
            colour_vector above = splat_entry(words + 1), below = splat_entry(words + 3);
            UNROLLED
            for (int i = 0; i < COLOUR_COLUMNS; i++) {
                upper[i] = colour_fma(above, column[i], upper[i]);
                lower[i] = colour_fma(below, column[i], lower[i]);
            }
        }
        UNROLLED
        for (int i = 0; i < COLOUR_COLUMNS; i++)
            total.columns[i] =
                colour_fma(upper[i], upper_row[i], colour_fma(lower[i], lower_row[i], total.columns[i]));
    }
    return total;
}

static __attribute__((noinline)) void sum_colours(const warp *self)
{
    const schedule *order = self->schedule;
    const plan *of = self->request->plan;
    const madwarp_batch *batch = self->selection->batch;
    flow_copy *copy = (flow_copy *)(void *)(self->scratch + order->colour_copy);
    for (uint32_t first = 0; first < self->request->helicity_count; first += HELICITY_CHUNK) {
        char *flows = self->scratch + order->flows + 2 * sizeof(narrow) * first;
        if (batch->colours || batch->colour_weights)
            add_colour_weights(self, flows);
        take_flows(flows, order->flow_stride, of->header->flow_count, copy);
        run_butterflies(of, copy);
        flow_copy total = quadratic_form(order, copy);
        UNROLLED
        for (uint32_t i = 0; i < HELICITY_CHUNK; i++)
            *narrow_at(self->scratch + order->squares, first + i) =
                lanes_convert(total.parts[2 * i] + total.parts[2 * i + 1], narrow);
    }
}

#endif
