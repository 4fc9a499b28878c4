/* From records to results, for every backend and in double precision: the sum over helicities, the channel
 * weights, and the choice of a helicity and a colour flow. It works on one part of the lanes. */
#ifndef MADWARP_BACKENDS_KERNEL_RESULTS_H
#define MADWARP_BACKENDS_KERNEL_RESULTS_H

#include "backends/lanes.h"
#include "backends/schedule/steps.h"
#include "bridge/madwarp.h"

typedef struct ending {
    const summary *layout;
    const uint32_t *words;
    const double *helicity_weights;
    const madwarp_batch *batch;
    const size_t *events; /* one for each lane; lanes past `count` repeat the last */
    char *record;
    int part, count;
} ending;

LANES_FUNCTION wide *entry_at(const ending *self, uint32_t entry)
{
    return record_at(self->record, entry, self->part);
}

/* For loops that go through the entries in order. */
LANES_FUNCTION wide read_on(const ending *self, uint32_t entry, uint32_t turn)
{
    record_ahead(entry_at(self, entry), turn);
    return *entry_at(self, entry);
}

LANES_FUNCTION wide gather(const ending *self, const double *array)
{
    wide gathered = wide_splat(0);
    UNROLLED
    for (int lane = 0; lane < WIDE_LANES; lane++)
        lane_of(gathered, lane) = array[self->events[lane]];
    return gathered;
}

/* The number, from 1, of the first running sum that passes `random` times the last, which is `total`. A term
 * that is zero is never chosen, and if all are the result is 0. */
LANES_FUNCTION wide choose(const ending *self, uint32_t count, wide random, wide total)
{
    const wide almost_one = wide_splat(0x1.fffffffffffffp-1), one = wide_splat(1);
    wide goal = wide_select(wide_less(random, one), wide_abs(random), almost_one) * total,
         passed = wide_splat(0);
    MANY_LOADS_AHEAD
    for (uint32_t i = 0; i + 1 < count; i++)
        passed += wide_less(goal, wide_abs(*entry_at(self, self->layout->running_sums + i)));
    return wide_select(total, (double)count - passed, total);
}

LANES_FUNCTION wide sum_helicities(const ending *self)
{
    const summary *layout = self->layout;
    const uint32_t *rows = self->words + layout->helicities;
    const uint32_t count = layout->helicity_count, groups = layout->group_count, squares = layout->squares;
    wide sum = wide_splat(0), size = sum, signs = sum;
    for (uint32_t i = 0; i < count; i++) {
        wide square = read_on(self, squares + i * groups, i * groups);
        for (uint32_t group = 1; group < groups; group++)
            square += *entry_at(self, squares + i * groups + group);
        square *= self->helicity_weights[rows[i]];
        sum += square;
        size += wide_abs(square);
        *entry_at(self, layout->running_sums + i) = wide_copysign(size, square);
    }
    if (!self->batch->helicity_randoms)
        return sum;
    wide chosen = choose(self, count, gather(self, self->batch->helicity_randoms), size);
    for (int lane = 0; lane < self->count; lane++) {
        int number = (int)lane_of(chosen, lane);
        if (number)
            lane_of(signs, lane) = lane_of(*entry_at(self, layout->running_sums + number - 1), lane);
        if (self->batch->helicities)
            self->batch->helicities[self->events[lane]] = number ? (int)rows[number - 1] + 1 : 0;
    }
    return wide_copysign(size, signs);
}

LANES_FUNCTION wide channel_shares(const ending *self)
{
    const summary *layout = self->layout;
    const wide one = wide_splat(1);
    wide total = wide_splat(0), own = total, weighed = total;
    for (uint32_t i = 0; !layout->weighs_diagrams && i < layout->diagram_count; i++)
        *entry_at(self, i) = total;
    const uint32_t *next = self->words + layout->channels, weighs_diagrams = layout->weighs_diagrams;
    for (uint32_t i = 0, count = layout->channel_count; i < count; i++, next += 2) {
        wide weight = weighs_diagrams ? read_on(self, next[0], i) : one;
        if (next[1] != PLAN_NONE)
            weight *= read_on(self, next[1], i);
        if (next[1] != PLAN_NONE || !weighs_diagrams)
            *entry_at(self, next[0]) = weight;
        total += weight;
    }
    UNROLLED
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        int channel = self->batch->channels[self->events[lane]];
        lane_of(own, lane) = channel ? lane_of(*entry_at(self, channel - 1), lane) : 0;
        lane_of(weighed, lane) = channel;
    }
    wide shares = own / wide_select(total, total, one);
    return wide_select(weighed, wide_select(total, shares, wide_splat(MADWARP_NO_CHANNEL_WEIGHT)), one);
}

LANES_FUNCTION void make_colour_weights(const ending *self)
{
    const summary *layout = self->layout;
    const uint32_t *term = self->words + layout->colour_weights;
    const uint32_t *end = term + TERM_WORDS * layout->product_count;
    for (uint32_t colour = 0, product = 0; colour < layout->colour_count; colour++) {
        wide sum = wide_splat(0);
        for (; term < end && term[0] == colour; term += TERM_WORDS, product++)
            sum = wide_fma(wide_splat(double_in(term + 1)),
                           read_on(self, layout->products + product, product), sum);
        *entry_at(self, layout->colours + colour) = sum;
    }
}

/* The bits of the colour flows that an event may choose. */
LANES_FUNCTION const uint32_t *allowed_colours(const ending *self, size_t event)
{
    const summary *layout = self->layout;
    const madwarp_batch *batch = self->batch;
    uint32_t config = layout->config_count;
    if (batch->configs)
        config = (uint32_t)batch->configs[event] - 1;
    else if (batch->channels && batch->channels[event])
        config = self->words[layout->diagram_configs + batch->channels[event] - 1];
    config = config < layout->config_count ? config : layout->config_count;
    return self->words + layout->allowed + config * layout->allowed_words;
}

/* Returns the total. Where `all` is 1, every flow counts. */
LANES_FUNCTION wide sum_allowed(const ending *self, const uint32_t *const *allowed, wide all)
{
    const summary *layout = self->layout;
    wide total = wide_splat(0);
    for (uint32_t first = 0; first < layout->colour_count; first += 32) {
        lane_bits bits = {0};
        UNROLLED
        for (int lane = 0; lane < WIDE_LANES; lane++)
            lane_of(bits, lane) = lane_of(all, lane) != 0 ? 0xffffffffu : allowed[lane][first / 32];
        for (uint32_t i = first; i < first + 32 && i < layout->colour_count; i++, bits >>= 1) {
            total += wide_if_odd(bits, wide_abs(read_on(self, layout->colours + i, i)));
            *entry_at(self, layout->running_sums + i) = total;
        }
    }
    return total;
}

/* As in madevent, an event whose allowed flows all vanish may take any. */
LANES_FUNCTION void choose_colours(const ending *self)
{
    const uint32_t *allowed[WIDE_LANES];
    UNROLLED
    for (int lane = 0; lane < WIDE_LANES; lane++)
        allowed[lane] = allowed_colours(self, self->events[lane]);
    wide total = sum_allowed(self, allowed, wide_splat(0));
    int vanishes = 0;
    UNROLLED
    for (int lane = 0; lane < WIDE_LANES; lane++)
        vanishes |= lane_of(total, lane) == 0;
    if (vanishes)
        total = sum_allowed(self, allowed, wide_equal(total, wide_splat(0)));
    wide chosen = choose(self, self->layout->colour_count, gather(self, self->batch->colour_randoms), total);
    for (int lane = 0; lane < self->count; lane++)
        self->batch->colours[self->events[lane]] = (int)lane_of(chosen, lane);
}

LANES_FUNCTION void report_results(const ending *self)
{
    const madwarp_batch *batch = self->batch;
    const wide one = wide_splat(1);
    wide sum = sum_helicities(self), shares = batch->channels ? channel_shares(self) : one;
    sum *= wide_select(wide_equal(shares, wide_splat(MADWARP_NO_CHANNEL_WEIGHT)), one, shares);
    sum /= (double)self->layout->average;
    for (int lane = 0; lane < self->count; lane++) {
        batch->matrix_elements[self->events[lane]] = lane_of(sum, lane);
        if (batch->channel_weights)
            batch->channel_weights[self->events[lane]] = lane_of(shares, lane);
    }
    if (batch->colours || batch->colour_weights)
        make_colour_weights(self);
    if (batch->colours)
        choose_colours(self);
    uint32_t count = self->layout->colour_count;
    for (int lane = 0; batch->colour_weights && lane < self->count; lane++)
        for (uint32_t i = 0; i < count; i++)
            batch->colour_weights[self->events[lane] * count + i] =
                lane_of(*entry_at(self, self->layout->colours + i), lane);
}

#endif
