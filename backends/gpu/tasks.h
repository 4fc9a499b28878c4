/* Does one task for one event. A directory's codelets come before this file. */
#ifndef MADWARP_BACKENDS_GPU_TASKS_H
#define MADWARP_BACKENDS_GPU_TASKS_H

#include "backends/kernel/squares.h"

enum { COLOUR_COLUMNS = 2 };
#include "backends/kernel/colour.h"

LANES_FUNCTION char *record_of(const gpu_work *work, size_t event)
{
    return (char *)(work->records + event / RECORD_LANES * work->layout.entry_count * RECORD_LANES +
                    event % RECORD_LANES);
}

/* The events that fill up the last tile repeat the last one. */
LANES_FUNCTION void load_input(const gpu_work *work, size_t event, char *scratch, const uint32_t *row,
                               uint32_t kind)
{
    const madwarp_batch *batch = &work->batch;
    char *result = value_at(scratch, row[0]);
    event = event < batch->event_count ? event : batch->event_count - 1;
    if (kind != PLAN_VALUE_MOMENTUM) {
        *wide_at(result, 0, 0) = kind == PLAN_VALUE_TMIN
                                     ? work->tmin
                                     : batch->parameters[event * batch->parameter_stride + row[1]];
        return;
    }
    const double *given = batch->momenta + 4 * (event * work->leg_count + row[1]);
    const double momentum[] = {given[0], given[1], given[2], given[3]};
    UNROLLED
    for (uint32_t i = 0; i < 4; i++)
        *wide_at(result, i, 0) = momentum[i];
}

LANES_FUNCTION void run_codelet(char *scratch, const uint32_t *row, uint32_t number)
{
#define CODELET_CASE(number)                                                                                 \
    case number:                                                                                             \
        codelet##number(scratch, row);                                                                       \
        break;
    switch (number) {
        EACH_CODELET(CODELET_CASE)
    default:
        break;
    }
}

LANES_FUNCTION void sum_product(char *scratch, const uint32_t *flows, const uint32_t *offsets,
                                uint32_t detail, wide *entry)
{
    narrow sum = detail % 2 ? (narrow)*entry : 0;
    char *a = scratch + flows[0], *b = scratch + flows[1];
    if (a == b) {
        LOADS_AHEAD
        for (uint32_t i = 0; i < detail / 2; i++)
            sum = add_product(sum, value_at(a, offsets[i]), a, 1);
    } else {
        ROLLED
        for (uint32_t i = 0; i < detail / 2; i++)
            sum = add_product(sum, value_at(a, offsets[i]), value_at(b, offsets[i]), 0);
    }
    *entry = sum;
}

/* The transform takes the flows' own places. */
LANES_FUNCTION void transform_in_place(char *helicity, const uint32_t *members, uint32_t size)
{
    colour_vector re[PLAN_LARGEST_ORBIT], im[PLAN_LARGEST_ORBIT];
    UNROLLED
    for (size_t i = 0; i < size; i++) {
        narrow_complex flow = component_at(value_at(helicity, members[2 * i]), 0);
        re[i] = (colour_vector)flow.re;
        im[i] = (colour_vector)flow.im;
    }
    transform_orbit(re, size);
    transform_orbit(im, size);
    UNROLLED
    for (size_t i = 0; i < size; i++) {
        colour_copy copy = {{re[i], im[i]}};
        *copy_at(helicity, members[2 * i]) = copy;
    }
}

LANES_FUNCTION void run_colour_task(const gpu_work *work, size_t event, char *scratch, task own,
                                    uint32_t kind)
{
    const uint32_t *row = work->words + own.row, detail = own.what >> TASK_KIND_BITS;
    wide *entry = record_at(record_of(work, event), own.entry, 0);
    if (kind == TASK_PRODUCT) {
        sum_product(scratch, row, work->words + own.offset, detail, entry);
    } else if (kind == TASK_ORBIT) {
        FOR_ORBIT_SIZE(detail, transform_in_place, scratch + work->words[own.offset], row);
    } else if (kind == TASK_ZERO) {
        *entry = 0;
    } else {
        colour_vector totals[COLOUR_COLUMNS];
        sum_group(scratch + work->words[own.offset], row, row + detail, totals);
        if (kind == TASK_GROUP)
            *entry = totals[0] + totals[1];
        else
            add_atomically(entry, (wide)(totals[0] + totals[1]));
    }
}

LANES_FUNCTION void run_task(const gpu_work *work, size_t event, char *scratch, task own)
{
    const uint32_t *row = work->words + own.row;
    const uint32_t kind = own.what & ((1u << TASK_KIND_BITS) - 1), detail = own.what >> TASK_KIND_BITS;
    if (kind == TASK_IDLE)
        return;
    if (kind == STEP_CODELET)
        run_codelet(scratch, row, detail);
    else if (kind == STEP_BLOCK)
        dot_row(scratch, work->words + own.offset, row, 2, detail, 0);
    else if (kind == STEP_SUM)
        sum_row(scratch, row, detail);
    else if (kind > STEP_EXPORT)
        run_colour_task(work, event, scratch, own, kind);
    else if (kind == STEP_GRAM)
        gram_row(scratch, row, detail);
    else if (kind == STEP_TRACE)
        trace_row(scratch, record_of(work, event), row, detail);
    else if (kind == STEP_DOT)
        dot_row(scratch, work->words + own.offset, row, 1, detail, 0);
    else if (kind == STEP_SQUARE)
        square_row(scratch, row);
    else if (kind == STEP_TOTAL)
        total_row(scratch, record_of(work, event), row);
    else if (kind == STEP_INPUT)
        load_input(work, event, scratch, row, detail);
    else if (kind == STEP_CLEAR)
        clear_row(scratch, row);
    else
        export_row(scratch, record_of(work, event), row);
}

#endif
