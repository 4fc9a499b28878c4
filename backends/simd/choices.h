/* The end of a warp, in double precision: the sum over helicities, the channel weights, the choice of a
 * helicity and a colour flow, and the results. It works on one part of the lanes at a time. */
#ifndef MADWARP_BACKENDS_SIMD_CHOICES_H
#define MADWARP_BACKENDS_SIMD_CHOICES_H

#include "backends/lanes.h"
#include "backends/simd/simd.h"

typedef struct part_of_warp {
    const warp *warp;
    const madwarp_batch *batch;
    int part, count;
    const size_t *events;
    wide *work;
} part_of_warp;

LANES_FUNCTION wide widened(const part_of_warp *self, uint32_t region, uint32_t index)
{
    return lanes_convert(*narrow_part_at(self->warp->scratch + region, index, self->part), wide);
}

LANES_FUNCTION wide gather(const part_of_warp *self, const double *array)
{
    wide gathered = {0};
    for (int lane = 0; lane < WIDE_LANES; lane++)
        lane_of(gathered, lane) = array[self->events[lane]];
    return gathered;
}

/* The number, from 1, of the first entry of the work array at which the running sum of sizes passes `random`
 * times their `total`. An entry that is zero is never chosen, and if all are the result is 0. */
LANES_FUNCTION wide choose(const part_of_warp *self, uint32_t count, wide random, wide total)
{
    wide goal = random * total, sum = {0}, chosen = {0}, number = {0};
    for (uint32_t i = 0; i < count; i++) {
        wide size = wide_abs(self->work[i]);
        number += 1;
        chosen = wide_select(wide_less(goal, sum) + wide_equal(size, wide_splat(0)), chosen, number);
        sum += size;
    }
    return chosen;
}

LANES_FUNCTION wide sum_helicities(const part_of_warp *self)
{
    const request *wanted = self->warp->request;
    wide sum = {0}, size = {0};
    for (uint32_t i = 0; i < wanted->helicity_count; i++) {
        self->work[i] = widened(self, self->warp->schedule->squares, i) *
                        self->warp->selection->helicity_weights[wanted->helicities[i]];
        sum += self->work[i];
        size += wide_abs(self->work[i]);
    }
    if (!self->batch->helicity_randoms)
        return sum;
    wide chosen = choose(self, wanted->helicity_count, gather(self, self->batch->helicity_randoms), size),
         signs = {0};
    for (int lane = 0; lane < self->count; lane++) {
        int number = (int)lane_of(chosen, lane);
        if (number)
            lane_of(signs, lane) = lane_of(self->work[number - 1], lane);
        if (self->batch->helicities)
            self->batch->helicities[self->events[lane]] =
                number ? (int)wanted->helicities[number - 1] + 1 : 0;
    }
    return wide_copysign(size, signs);
}

LANES_FUNCTION wide channel_shares(const part_of_warp *self)
{
    const schedule *order = self->warp->schedule;
    const request *wanted = self->warp->request;
    bool weighs_diagrams = wanted->plan->header->recipes[wanted->strategy].weighs_diagrams;
    for (uint32_t i = 0; i < wanted->plan->header->diagram_count; i++)
        self->work[i] = widened(self, order->amp2, i);
    wide total = {0}, own = {0}, weighed = {0};
    for (const schedule_channel *next = order->channels, *end = next + order->channel_count; next < end;
         next++) {
        wide weight = weighs_diagrams ? self->work[next->diagram] : wide_splat(1);
        if (next->cut != PLAN_NONE)
            weight *= *wide_at(self->warp->scratch + next->cut, 0, self->part);
        self->work[next->diagram] = weight;
        total += weight;
    }
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        int channel = self->batch->channels[self->events[lane]];
        lane_of(own, lane) = channel ? lane_of(self->work[channel - 1], lane) : 0;
        lane_of(weighed, lane) = channel;
    }
    wide shares = own / wide_select(total, total, wide_splat(1));
    return wide_select(weighed, wide_select(total, shares, wide_splat(MADWARP_NO_CHANNEL_WEIGHT)),
                       wide_splat(1));
}

/* As in madevent, an event whose allowed flows all vanish may take any. */
LANES_FUNCTION void choose_colours(const part_of_warp *self)
{
    const plan *of = self->warp->request->plan;
    uint32_t count = of->header->colour_count, jamp2 = self->warp->schedule->jamp2;
    const uint8_t *allowed[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++)
        allowed[lane] = selection_allowed_colours(self->warp->selection, of, self->events[lane]);
    wide total = {0}, allowed_total = {0};
    for (uint32_t i = 0; i < count; i++) {
        wide mask = {0}, weight = widened(self, jamp2, i);
        for (int lane = 0; lane < WIDE_LANES; lane++)
            lane_of(mask, lane) = !allowed[lane] || allowed[lane][i];
        self->work[i] = mask * weight;
        allowed_total += self->work[i];
        total += weight;
    }
    for (uint32_t i = 0; i < count; i++)
        self->work[i] = wide_select(allowed_total, self->work[i], widened(self, jamp2, i));
    wide chosen = choose(self, count, gather(self, self->batch->colour_randoms),
                         wide_select(allowed_total, allowed_total, total));
    for (int lane = 0; lane < self->count; lane++)
        self->batch->colours[self->events[lane]] = (int)lane_of(chosen, lane);
}

LANES_FUNCTION void report_colour_weights(const part_of_warp *self)
{
    uint32_t count = self->warp->request->plan->header->colour_count;
    for (int lane = 0; lane < self->count; lane++) {
        double *weights = self->batch->colour_weights + self->events[lane] * count;
        const narrow *jamp2 = narrow_at(self->warp->scratch + self->warp->schedule->jamp2, 0);
        for (uint32_t i = 0; i < count; i++)
            weights[i] = lane_of(jamp2[i], self->part * WIDE_LANES + lane);
    }
}

static __attribute__((noinline)) void finish_warp(const warp *whole)
{
    const madwarp_batch *batch = whole->selection->batch;
    for (int part = 0; part < WIDE_PARTS && part * WIDE_LANES < whole->count; part++) {
        int first = part * WIDE_LANES, left = whole->count - first;
        part_of_warp self = {whole,
                             batch,
                             part,
                             left < WIDE_LANES ? left : WIDE_LANES,
                             whole->events + first,
                             wide_at(whole->scratch + whole->schedule->wide_work, 0, 0)};
        wide sum = sum_helicities(&self);
        wide shares = whole->request->weighs_channels ? channel_shares(&self) : wide_splat(1);
        wide applied =
            wide_select(wide_equal(shares, wide_splat(MADWARP_NO_CHANNEL_WEIGHT)), wide_splat(1), shares);
        sum = sum * applied / (double)whole->request->plan->header->average;
        for (int lane = 0; lane < self.count; lane++) {
            batch->matrix_elements[self.events[lane]] = lane_of(sum, lane);
            if (batch->channel_weights)
                batch->channel_weights[self.events[lane]] = lane_of(shares, lane);
        }
        if (batch->colours)
            choose_colours(&self);
        if (batch->colour_weights)
            report_colour_weights(&self);
    }
}

#endif
