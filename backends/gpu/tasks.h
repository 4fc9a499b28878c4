/* Does one task for one event. A directory's codelets come before this file. */
#ifndef MADWARP_BACKENDS_GPU_TASKS_H
#define MADWARP_BACKENDS_GPU_TASKS_H

#include "backends/gpu/colour_tasks.h"
#include "backends/gpu/square_tasks.h"

/* A codelet's row has a known length, so all its packets are asked for at once. */
LANES_FUNCTION void read_row(const worker *self, uint32_t *row, uint32_t length)
{
    UNROLLED
    for (uint32_t i = HEAD_FIELDS; i < HEAD_FIELDS + length; i++) {
        const packet fields =
            i < PACKET_FIELDS
                ? self->now
                : load_packet(self, packets_later(self, self->last, (int32_t)(i / PACKET_FIELDS)));
        row[i - HEAD_FIELDS] =
            scaled_field(fields, self->is_short, i % PACKET_FIELDS, PAIR_BYTES, self->own_offset);
    }
}

#define RUN_VALUE_CODELET(self, number)                                                                      \
    uint32_t row[ROW_LENGTH##number];                                                                        \
    read_row(self, row, ROW_LENGTH##number);                                                                 \
    codelet##number((self)->scratch, row, 0, NULL);

/* All flows at once would not fit in registers, so each task keeps a few. Unrolling the loop makes a copy of
 * the codelet for each choice of flows, from which the compiler drops the work for the others. */
#define RUN_FLOW_CODELET(self, number)                                                                       \
    enum { SIZE = RESULT_SIZE##number, KEPT = 2 * FLOWS_AT_ONCE };                                           \
    const uint32_t flows = read_offset(self, FIELD(flow_task, flows));                                       \
    const uint32_t products = read_offset(self, FIELD(flow_task, products));                                 \
    const uint32_t stride = read_distance(self, FIELD(flow_task, flow_stride));                              \
    const uint32_t wanted = 1u << read_field(self, FIELD(flow_task, first_flow)) / FLOWS_AT_ONCE;            \
    /* No running sum is kept, so any place serves as the previous result. */                                \
    const uint32_t row[WORDS_IN(flow_codelet_row)] = {flows, products, products};                            \
    UNROLLED                                                                                                 \
    for (uint32_t first = 0; first < SIZE; first += KEPT)                                                    \
        if (wanted & 1u << first / KEPT) {                                                                   \
            narrow held[2 * SIZE];                                                                           \
            codelet##number((self)->scratch, row, GPU_LINE, held);                                           \
            store_flows(value_at((self)->scratch, flows), stride, held, first,                               \
                        first + KEPT < SIZE ? first + KEPT : (uint32_t)SIZE);                                \
        }
static_assert(PLAN_MOST_FLOWS_IN_LINE <= 32 * FLOWS_AT_ONCE, "each choice of flows has a bit of `wanted`");

/* The real parts of the flows, and then the imaginary ones. */
#define RUN_COLOUR_CODELET(self, number)                                                                     \
    wide *entry = read_entry(self, FIELD(colour_task, entry));                                               \
    const uint32_t row[WORDS_IN(flow_codelet_row)] = {0, read_offset(self, FIELD(colour_task, flows))};      \
    const uint32_t stride = read_distance(self, FIELD(colour_task, flow_stride));                            \
    colour_real totals[RESULT_SIZE##number] = {0}, held[RESULT_SIZE##number];                                \
    ROLLED                                                                                                   \
    for (int part = 0; part < 2; part++) {                                                                   \
        codelet##number((self)->scratch, row, (int)stride + part, held);                                     \
        UNROLLED                                                                                             \
        for (uint32_t group = 0; group < RESULT_SIZE##number; group++)                                       \
            totals[group] += held[group];                                                                    \
    }                                                                                                        \
    wide square = totals[0];                                                                                 \
    UNROLLED                                                                                                 \
    for (uint32_t group = 1; group < RESULT_SIZE##number; group++)                                           \
        square += totals[group];                                                                             \
    *entry = square;

#define IS_MIXED (SINGLE_COLOURS && !SINGLE_CURRENTS)

/* Each condition is a constant, so a case keeps one branch. */
#define CODELET_CASE(number)                                                                                 \
    case TASK_CODELET + (number):                                                                            \
        if (STAGE##number <= (int)PLAN_STAGE_CURRENT) {                                                      \
            RUN_VALUE_CODELET(self, number)                                                                  \
        } else if (FLOPS##number > (int)PLAN_MOST_COLOUR_FLOPS_ON_GPU) {                                     \
            break;                                                                                           \
        } else if (ROW_LENGTH##number == WORDS_IN(flow_codelet_row)) {                                       \
            RUN_FLOW_CODELET(self, number)                                                                   \
        } else if ((STAGE##number == (int)PLAN_STAGE_SINGLE_COLOUR) == IS_MIXED) {                           \
            RUN_COLOUR_CODELET(self, number)                                                                 \
        }                                                                                                    \
        break;

#define TASK_CASE(kind, call)                                                                                \
    case kind:                                                                                               \
        call;                                                                                                \
        break;

LANES_FUNCTION void run_task(worker *self, uint32_t kind)
{
    const narrow_complex zero = {0, 0};
    switch (kind) {
        TASK_CASE(TASK_MOMENTUM, load_momentum(self))
        TASK_CASE(TASK_PARAMETER, load_parameter(self))
        TASK_CASE(TASK_SUM_OF_4, run_sum(self, 4))
        TASK_CASE(TASK_SUM_OF_2, run_sum(self, 2))
        TASK_CASE(TASK_SUM_OF_1, run_sum(self, 1))
        TASK_CASE(TASK_BLOCK, add_products(self, 2, 0))
        TASK_CASE(TASK_DOT, add_products(self, 1, 0))
        TASK_CASE(TASK_STORED_BLOCK, store_products(self, 2, 0))
        TASK_CASE(TASK_STORED_DOT, store_products(self, 1, 0))
        TASK_CASE(TASK_CONJUGATE_BLOCK, add_products(self, 2, 1))
        TASK_CASE(TASK_STORED_CONJUGATE_BLOCK, store_products(self, 2, 1))
        TASK_CASE(TASK_CONJUGATE, run_conjugate(self))
        TASK_CASE(TASK_GRAM, run_gram(self, 1))
        TASK_CASE(TASK_GRAM_BY_FOURS, run_gram(self, HALF_PACKET))
        TASK_CASE(TASK_PANEL, if (self->is_short) run_panel(self, 0))
        TASK_CASE(TASK_PANEL_BY_PARTS, if (self->is_short) run_panel(self, 1))
        TASK_CASE(TASK_GATHER, if (self->is_short) run_gather(self))
        TASK_CASE(TASK_TRACE, run_trace(self))
        TASK_CASE(TASK_SQUARE, run_square(self))
        TASK_CASE(TASK_TOTAL, run_total(self))
        TASK_CASE(TASK_CLEAR, set_component(read_place(self, FIELD(clear_task, place)), 0, zero))
        TASK_CASE(TASK_EXPORT, run_export(self))
        TASK_CASE(TASK_SAVE, if (self->is_short) copy_current(self, 1))
        TASK_CASE(TASK_RESTORE, if (self->is_short) copy_current(self, 0))
        TASK_CASE(TASK_STAGE, if (self->is_short) stage_table(self))
        TASK_CASE(TASK_ORBIT, run_orbit(self))
        TASK_CASE(TASK_PRODUCT, run_product(self))
        TASK_CASE(TASK_MIXTURE, run_mixture(self))
        TASK_CASE(TASK_GROUP, run_group(self))
        TASK_CASE(TASK_ZERO, *read_entry(self, FIELD(zero_task, entry)) = 0)
        EACH_CODELET(CODELET_CASE)
    default:
        break;
    }
}

#endif
