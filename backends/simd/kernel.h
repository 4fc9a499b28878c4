/* Evaluates one warp, and defines the backend that does so. It is compiled once for each INSTRUCTION_SET, by
 * each of the files that choose a precision. */
#ifndef MADWARP_BACKENDS_SIMD_KERNEL_H
#define MADWARP_BACKENDS_SIMD_KERNEL_H

#include "backends/simd/choices.h"
#include "backends/simd/colour_sum.h"

_Static_assert((int)LANES <= (int)SIMD_MOST_LANES, "a warp lists an event for each lane");

/* Events come as arrays of structs, and are turned into a struct of vectors. */
LANES_FUNCTION void load_reals(const warp *self, uint32_t offset, const double *array, size_t stride,
                               uint32_t count)
{
    for (int part = 0; part < WIDE_PARTS; part++) {
        UNROLLED
        for (uint32_t i = 0; i < count; i++) {
            wide gathered = {0};
            UNROLLED
            for (int lane = 0; lane < WIDE_LANES; lane++)
                lane_of(gathered, lane) = array[self->events[part * WIDE_LANES + lane] * stride + i];
            *wide_at(self->scratch + offset, i, part) = gathered;
        }
    }
}

static void evaluate_warp(const warp *self)
{
    const schedule *order = self->schedule;
    const madwarp_batch *batch = self->selection->batch;
    size_t momentum_stride = 4 * (size_t)self->request->plan->header->leg_count;
    for (const input *next = order->inputs, *end = next + order->input_count; next < end; next++) {
        if (next->kind == PLAN_VALUE_MOMENTUM)
            load_reals(self, next->offset, batch->momenta + 4 * (size_t)next->which, momentum_stride, 4);
        else if (next->kind == PLAN_VALUE_PARAMETER)
            load_reals(self, next->offset, batch->parameters + next->which, batch->parameter_stride, 1);
        else
            load_reals(self, next->offset, &self->selection->tmin, 0, 1);
    }
    memset(self->scratch + order->amp2, 0, order->sums_end - order->amp2);
    run_steps(self);
    sum_colours(self);
    finish_warp(self);
}

#define JOIN(set, precision) set##_##precision
#define QUOTE(word) #word
#define DEFINE_BACKEND(set, precision)                                                                       \
    const simd_backend JOIN(set, precision) = {                                                              \
        {QUOTE(set), QUOTE(precision), SINGLE_CURRENTS ? "single" : "double", LANES, simd_prepare, simd_run, \
         simd_release},                                                                                      \
        {WIDE_PARTS * sizeof(wide), sizeof(narrow), sizeof(colour_vector), HELICITY_CHUNK, SINGLE_CURRENTS,  \
         SINGLE_COLOURS},                                                                                    \
        evaluate_warp}

#endif
