/* Does what colour_sum.h does, with the plan's own codelets. See inline_colours in schedule.h. */
#ifndef MADWARP_BACKENDS_SIMD_INLINE_COLOURS_H
#define MADWARP_BACKENDS_SIMD_INLINE_COLOURS_H

#include "backends/simd/colour_sum.h"

enum {
    IS_MIXED = SINGLE_COLOURS && !SINGLE_CURRENTS,
    HELICITY_COLUMNS = 2 / COLUMN_PARTS, /* calls of the colour codelet for each helicity */
    CHUNK = LARGEST_HELICITY_CHUNK
};

LANES_FUNCTION void accumulate_totals(const warp *self, const char *totals, uint32_t first, uint32_t count)
{
    const uint32_t groups = self->layout->group_count, size = self->schedule->in_line.totals_size;
    const size_t imaginary = COLUMN_PARTS == 2 ? sizeof(colour_part) : size;
    char *accumulators = self->accumulators;
    uint32_t entry = self->layout->squares + first * groups;
    for (; count > 0; count--, entry += groups, totals += (size_t)HELICITY_COLUMNS * size) {
        wide sums[WIDE_PARTS] = {0};
        for (uint32_t group = 0; group < groups; group++) {
            const char *total = (const char *)narrow_at(totals, group);
            narrow square = lanes_convert(*(const colour_part *)(const void *)total +
                                              *(const colour_part *)(const void *)(total + imaginary),
                                          narrow);
            UNROLLED
            for (int part = 0; part < WIDE_PARTS; part++)
                sums[part] += narrow_widened(square, part);
        }
        UNROLLED
        for (int part = 0; part < WIDE_PARTS; part++)
            *accumulator_at(accumulators, entry, part) = sums[part];
    }
}

static __attribute__((noinline)) const void *sum_colours_in_line(const warp *self, const colours_row *round)
{
    const plan_header *header = self->request->plan->header;
    const inline_colours places = self->schedule->in_line;
    const uint32_t helicity_count = round->helicity_count, term_count = self->layout->product_count;
    codelet_function *const *codelets = self->request->codelets;
    codelet_function *make_flows = codelets[header->recipes[self->request->strategy].flow_codelet.number];
    codelet_function *sum_columns =
        codelets[(IS_MIXED ? header->single_colour_codelet : header->colour_codelet).number];
    char *scratch = self->scratch, *last = scratch + places.flows + (size_t)(CHUNK - 1) * places.flows_size;
    for (uint32_t i = 0; i < term_count && round->first_position == 0; i++)
        *narrow_at(last, 2 * header->flow_count + i) = narrow_splat(0);

    for (uint32_t first = 0; first < helicity_count; first += CHUNK) {
        uint32_t count = helicity_count - first < CHUNK ? helicity_count - first : CHUNK;
        flow_codelet_row flow_rows[CHUNK];
        colour_codelet_row colour_rows[CHUNK * HELICITY_COLUMNS];
        uint32_t flows = places.flows + (places.keeps_flows ? first * places.flows_size : 0);
        UNROLLED
        for (uint32_t i = 0; i < CHUNK; i++, flows += places.flows_size) {
            flow_rows[i] =
                (flow_codelet_row){.flows = flows,
                                   .products = (first + i) * places.helicity_stride,
                                   .previous = i ? flows - places.flows_size : (uint32_t)(last - scratch)};
            UNROLLED
            for (uint32_t column = 0, row = i * HELICITY_COLUMNS; column < HELICITY_COLUMNS; column++, row++)
                colour_rows[row] = (colour_codelet_row){.totals = places.totals + row * places.totals_size,
                                                        .flows = flows + column * (uint32_t)sizeof(narrow)};
        }
        make_flows(scratch, (const uint32_t *)flow_rows, count);
        sum_columns(scratch, (const uint32_t *)colour_rows, count * HELICITY_COLUMNS);
        accumulate_totals(self, scratch + places.totals, round->first_position + first, count);
        last = scratch + flow_rows[count - 1].flows;
    }
    for (uint32_t i = 0; i < term_count; i++) {
        UNROLLED
        for (int part = 0; part < WIDE_PARTS; part++)
            *accumulator_at(self->accumulators, self->layout->products + i, part) =
                narrow_widened(*narrow_at(last, 2 * header->flow_count + i), part);
    }
    return round + 1;
}

#endif
