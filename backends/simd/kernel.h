/* Evaluates one warp, and defines the backend that does so. It is compiled once for each INSTRUCTION_SET, by
 * each of the files that choose a precision. */
#ifndef MADWARP_BACKENDS_SIMD_KERNEL_H
#define MADWARP_BACKENDS_SIMD_KERNEL_H

#include "backends/kernel/results.h"
#include "backends/simd/colour_sum.h"
#include "backends/simd/inline_colours.h"
#include "backends/simd/lane_rows.h"
#include "backends/simd/square_rows.h"

_Static_assert((int)LANES <= (int)SIMD_MOST_LANES, "a warp lists an event for each lane");

typedef void step_function(const warp *self, const step *work, const void *words);

/* Events come as arrays of structs, and are turned into a struct of vectors. */
LANES_FUNCTION void load_rows(const warp *self, const step *work, const input_row *rows, const double *array,
                              size_t stride, uint32_t count)
{
    for (int part = 0; part < WIDE_PARTS; part++) {
        const double *events[WIDE_LANES];
        UNROLLED
        for (int lane = 0; lane < WIDE_LANES; lane++)
            events[lane] = array + self->events[part * WIDE_LANES + lane] * stride;
        for (const input_row *row = rows; row < rows + work->row_count; row++) {
            UNROLLED
            for (uint32_t i = 0; i < count; i++) {
                wide gathered = {0};
                UNROLLED
                for (int lane = 0; lane < WIDE_LANES; lane++)
                    lane_of(gathered, lane) = events[lane][(size_t)count * row->which + i];
                *wide_at(self->scratch + row->result, i, part) = gathered;
            }
        }
    }
}

static void run_inputs(const warp *self, const step *work, const void *row)
{
    const madwarp_batch *batch = self->selection->batch;
    if (work->detail == PLAN_VALUE_MOMENTUM)
        load_rows(self, work, row, batch->momenta, 4 * (size_t)self->request->plan->header->leg_count, 4);
    else if (work->detail == PLAN_VALUE_PARAMETER)
        load_rows(self, work, row, batch->parameters, batch->parameter_stride, 1);
    else
        load_rows(self, work, row, &self->selection->tmin, 0, 1);
}

LANES_FUNCTION const void *rows_after(const dots_header *header)
{
    return header->targets + header->target_count;
}

LANES_FUNCTION void do_blocks(const warp *self, const step *work, const dots_header *header,
                              uint32_t components, int stores)
{
    char *scratch = self->scratch;
    for (const block_row *row = rows_after(header), *end = row + work->row_count; row < end; row++)
        do_block(scratch, header, row, components, stores);
}

LANES_FUNCTION void do_conjugate_blocks(const warp *self, const step *work, const dots_header *header,
                                        uint32_t components, int stores)
{
    char *scratch = self->scratch;
    for (const conjugate_block_row *row = rows_after(header), *end = row + work->row_count; row < end; row++)
        do_conjugate_block(scratch, header, row, components, stores);
}

LANES_FUNCTION void do_dots(const warp *self, const step *work, const dots_header *header,
                            uint32_t components, int stores)
{
    char *scratch = self->scratch;
    const dot_row *row = rows_after(header), *end = row + work->row_count;
    for (; end - row >= 4 && !header->makes_norms; row += 4)
        do_four_dots(scratch, header, row, components, stores);
    for (; row < end; row++)
        do_dot(scratch, header, row, components, stores);
}

#define FOR_COMPONENTS(rows, stores)                                                                         \
    (work->detail == 4   ? rows(self, work, header, 4, stores)                                               \
     : work->detail == 2 ? rows(self, work, header, 2, stores)                                               \
                         : rows(self, work, header, work->detail, stores))
#define DEFINE_DOTS(name, rows)                                                                              \
    static void name(const warp *self, const step *work, const void *words)                                  \
    {                                                                                                        \
        const dots_header *header = words;                                                                   \
        if (self->schedule->in_line.is_used && header->target_count)                                         \
            FOR_COMPONENTS(rows, 1);                                                                         \
        else                                                                                                 \
            FOR_COMPONENTS(rows, 0);                                                                         \
    }
DEFINE_DOTS(run_blocks, do_blocks)
DEFINE_DOTS(run_conjugate_blocks, do_conjugate_blocks)
DEFINE_DOTS(run_dots, do_dots)

/* `advance` does one row and gives the next. */
#define DEFINE_ROWS(name, advance)                                                                           \
    static void name(const warp *self, const step *work, const void *row)                                    \
    {                                                                                                        \
        const warp held = *self;                                                                             \
        const step own = *work;                                                                              \
        for (uint32_t i = 0; i < own.row_count; i++)                                                         \
            row = advance;                                                                                   \
    }
DEFINE_ROWS(run_sums_of_4, do_sum(held.scratch, row, 4))
DEFINE_ROWS(run_sums_of_2, do_sum(held.scratch, row, 2))
DEFINE_ROWS(run_other_sums, do_sum(held.scratch, row, own.detail))
DEFINE_ROWS(run_conjugates, do_conjugate(held.scratch, row, own.detail))
DEFINE_ROWS(run_grams, do_gram(held.scratch, row, own.detail, 0, 0))
DEFINE_ROWS(run_real_grams, do_gram(held.scratch, row, own.detail, 1, 0))
DEFINE_ROWS(run_lane_grams, own.kind == STEP_LANE_GRAM ? do_gram(held.scratch, row, own.detail, 0, 1)
                                                       : do_gram(held.scratch, row, own.detail, 1, 1))
DEFINE_ROWS(run_traces, do_trace(held.scratch, held.accumulators, row, own.detail, 0))
DEFINE_ROWS(run_real_traces, do_trace(held.scratch, held.accumulators, row, own.detail, 1))
DEFINE_ROWS(run_squares, do_square(held.scratch, row))
DEFINE_ROWS(run_totals, do_total(held.scratch, held.accumulators, row))
DEFINE_ROWS(run_clears, do_clear(held.scratch, row))
DEFINE_ROWS(run_exports, do_export(held.scratch, held.accumulators, row))
DEFINE_ROWS(run_mixes, do_mix(held.scratch, row, own.detail))
DEFINE_ROWS(run_fetches,
            own.detail == 4 ? do_fetch(held.scratch, row, 4) : do_fetch(held.scratch, row, own.detail))
DEFINE_ROWS(run_sorting_out, do_sort_out(&held, row))

static void run_colours(const warp *self, const step *work, const void *row)
{
    warp held = *self;
    held.layout = self->colour_layout;
    for (uint32_t i = 0; i < work->row_count; i++)
        row = (held.schedule->in_line.is_used ? sum_colours_in_line : sum_colours)(&held, row);
}

static void run_sums(const warp *self, const step *work, const void *row)
{
    (work->detail == 4 ? run_sums_of_4 : work->detail == 2 ? run_sums_of_2 : run_other_sums)(self, work, row);
}

static void evaluate_warp(const warp *self)
{
    static step_function *const functions[] = {
        [STEP_INPUT] = run_inputs,         [STEP_SUM] = run_sums,
        [STEP_CONJUGATE] = run_conjugates, [STEP_CONJUGATE_BLOCK] = run_conjugate_blocks,
        [STEP_BLOCK] = run_blocks,         [STEP_DOT] = run_dots,
        [STEP_GRAM] = run_grams,           [STEP_TRACE] = run_traces,
        [STEP_REAL_GRAM] = run_real_grams, [STEP_REAL_TRACE] = run_real_traces,
        [STEP_SQUARE] = run_squares,       [STEP_TOTAL] = run_totals,
        [STEP_CLEAR] = run_clears,         [STEP_EXPORT] = run_exports,
        [STEP_COLOURS] = run_colours,      [STEP_MIX] = run_mixes,
        [STEP_LANE_GRAM] = run_lane_grams, [STEP_REAL_LANE_GRAM] = run_lane_grams,
        [STEP_FETCH] = run_fetches,        [STEP_SORT_OUT] = run_sorting_out};
    const schedule *order = self->schedule;
    codelet_function *const *codelets = self->request->codelets;
    for (const step *work = order->steps, *end = work + order->step_count; work < end; work++) {
        const uint32_t *words = order->words + work->first_word;
        if (work->kind == STEP_CODELET)
            codelets[work->detail](self->scratch, words, work->row_count);
        else
            functions[work->kind](self, work, words);
    }
    for (int part = 0, first = 0; part < WIDE_PARTS && first < self->count; part++, first += WIDE_LANES) {
        const finished_events end = {self->layout,
                                     self->layout_words,
                                     self->selection->helicity_weights,
                                     self->selection->batch,
                                     self->events + first,
                                     self->accumulators,
                                     part,
                                     self->count - first < WIDE_LANES ? self->count - first : WIDE_LANES};
        combine_entries(&end, 0, 1);
        report_matrix_elements(&end, sum_helicities(&end), channel_shares(&end));
        report_colours(&end);
    }
}

/* The values that are made ahead at a time: a quarter of a usual first cache. */
enum { BATCH_BUDGET = sizeof(narrow) < 64 ? 8192 : 12288 };

/* The flows or products that are made at a time: most of a second cache. */
enum { ROUND_BUDGET = 768 << 10 };

#define JOIN(set, precision) set##_##precision
#define QUOTE(word) #word
#define DEFINE_BACKEND(set, kind)                                                                            \
    const simd_backend JOIN(set, kind) = {{.name = QUOTE(set),                                               \
                                           .precision = QUOTE(kind),                                         \
                                           .codelet_precision = SINGLE_CURRENTS ? "single" : "double",       \
                                           .lanes = LANES,                                                   \
                                           .prepare = simd_prepare,                                          \
                                           .run = simd_run,                                                  \
                                           .release = simd_release,                                          \
                                           .fuses = FUSES},                                                  \
                                          {.pair_size = 2 * sizeof(narrow),                                  \
                                           .wide_pair_size = 2 * sizeof(wide) * WIDE_PARTS,                  \
                                           .columns = 1,                                                     \
                                           .copy_size = COLOUR_COLUMNS * sizeof(colour_vector),              \
                                           .batch_budget = BATCH_BUDGET,                                     \
                                           .round_budget = ROUND_BUDGET,                                     \
                                           .inlines_colours = true,                                          \
                                           .single_currents = SINGLE_CURRENTS,                               \
                                           .single_colours = SINGLE_COLOURS},                                \
                                          evaluate_warp}

#endif
