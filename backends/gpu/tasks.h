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

/* All flows at once would not fit in registers. Each task keeps a few, and the compiler drops the rest.
 * There are cases for MOST_FLOWS_IN_LINE of compiler/emit/colours.c. */
#define MAKE_SOME_FLOWS(self, number, first)                                                                 \
    if ((first) < RESULT_SIZE##number && (first) == wanted) {                                                \
        enum { END = (first) + 2 * FLOWS_AT_ONCE, SIZE = RESULT_SIZE##number };                              \
        narrow held[2 * SIZE];                                                                               \
        codelet##number((self)->scratch, row, GPU_LINE, held);                                               \
        store_flows(value_at((self)->scratch, row[0]), stride, held, first, END < SIZE ? END : SIZE);        \
    }

#define RUN_FLOW_CODELET(self, number)                                                                       \
    uint32_t row[3];                                                                                         \
    take_offsets(self, row, 2);                                                                              \
    row[2] = row[1];                                                                                         \
    const uint32_t stride = take_distance(self), wanted = 2 * take_field(self);                              \
    MAKE_SOME_FLOWS(self, number, 0 * FLOWS_AT_ONCE)                                                         \
    MAKE_SOME_FLOWS(self, number, 2 * FLOWS_AT_ONCE)                                                         \
    MAKE_SOME_FLOWS(self, number, 4 * FLOWS_AT_ONCE)                                                         \
    MAKE_SOME_FLOWS(self, number, 6 * FLOWS_AT_ONCE)                                                         \
    MAKE_SOME_FLOWS(self, number, 8 * FLOWS_AT_ONCE)                                                         \
    MAKE_SOME_FLOWS(self, number, 10 * FLOWS_AT_ONCE)

/* The real parts of the flows, and then the imaginary ones. */
#define RUN_COLOUR_CODELET(self, number)                                                                     \
    wide *entry = take_entry(self);                                                                          \
    const uint32_t row[3] = {0, take_offset(self)}, stride = take_distance(self);                            \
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

#define CODELET_CASE(number)                                                                                 \
    case TASK_CODELET + (number):                                                                            \
        if (STAGE##number <= (int)PLAN_STAGE_CURRENT) {                                                      \
            RUN_VALUE_CODELET(self, number)                                                                  \
        } else if (ROW_LENGTH##number == 3) {                                                                \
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
        TASK_CASE(TASK_BLOCK, add_products(self, 2))
        TASK_CASE(TASK_DOT, add_products(self, 1))
        TASK_CASE(TASK_STORED_BLOCK, store_products(self, 2))
        TASK_CASE(TASK_STORED_DOT, store_products(self, 1))
        TASK_CASE(TASK_GRAM, run_gram(self, 1))
        TASK_CASE(TASK_GRAM_BY_FOURS, run_gram(self, HALF_PACKET))
        TASK_CASE(TASK_TRACE, run_trace(self))
        TASK_CASE(TASK_SQUARE, run_square(self))
        TASK_CASE(TASK_TOTAL, run_total(self))
        TASK_CASE(TASK_CLEAR, set_component(take_place(self), 0, zero))
        TASK_CASE(TASK_EXPORT, run_export(self))
        TASK_CASE(TASK_STAGE, if (self->is_short) stage_table(self))
        TASK_CASE(TASK_ORBIT, run_orbit(self))
        TASK_CASE(TASK_PRODUCT, run_product(self))
        TASK_CASE(TASK_GROUP, run_group(self))
        TASK_CASE(TASK_ZERO, *take_entry(self) = 0)
        EACH_CODELET(CODELET_CASE)
    default:
        break;
    }
}

#endif
