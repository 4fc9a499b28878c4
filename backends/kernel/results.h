/* From accumulators to results, for every backend and in double precision: the sum over helicities, the
 * channel weights, and the choice of a helicity and a colour flow. It works on as many events as a `wide` has
 * lanes. After combine_entries, which several workers may share, sum_helicities, channel_shares and
 * report_colours have no entry in common, so they may run at once.
 *
 * A GPU's thread would wait for memory at every entry. So loops take a *run* of entries at once, and then
 * work through it. Past the end of a list a run holds zeros. */
#ifndef MADWARP_BACKENDS_KERNEL_RESULTS_H
#define MADWARP_BACKENDS_KERNEL_RESULTS_H

#include "backends/lanes.h"
#include "backends/schedule/steps.h"
#include "bridge/madwarp.h"

#include <assert.h>

/* A CPU reads ahead by itself. */
enum { RUN_LENGTH = GPU_LANES ? 16 : 1 };
static_assert(32 % RUN_LENGTH == 0, "a run of colours must lie within one word of their mask");

#define FOR_RUN(place) UNROLLED for (uint32_t place = 0; (place) < RUN_LENGTH; (place)++)

/* Events whose accumulators are complete: one for each lane of a `wide`. */
typedef struct finished_events {
    const accumulator_layout *layout;
    const uint32_t *words;
    const double *helicity_weights;
    const madwarp_batch *batch;
    const size_t *events; /* one for each lane; lanes past `count` repeat the last */
    char *accumulators;
    int part, count;
} finished_events;

LANES_FUNCTION wide *entry_at(const finished_events *self, uint32_t entry)
{
    return accumulator_at(self->accumulators, entry, self->part);
}

/* `left` entries remain in the list. */
LANES_FUNCTION void read_run(const finished_events *self, uint32_t first, uint32_t left, wide *run)
{
    const wide *entry = entry_at(self, first);
    FOR_RUN (i)
        run[i] = i < left ? *accumulator_at((char *)entry, i, 0) : wide_splat(0);
}

LANES_FUNCTION wide gather(const finished_events *self, const double *array)
{
    wide gathered = wide_splat(0);
    UNROLLED
    for (int lane = 0; lane < WIDE_LANES; lane++)
        lane_of(gathered, lane) = array[self->events[lane]];
    return gathered;
}

/* The number, from 1, of the first running sum that passes `random` times the last, which is `total`. A term
 * that is zero is never chosen, and if all are the result is 0. */
LANES_FUNCTION wide choose(const finished_events *self, uint32_t entry, uint32_t count, wide random,
                           wide total)
{
    const wide almost_one = wide_splat(0x1.fffffffffffffp-1), one = wide_splat(1);
    wide goal = wide_select(wide_less(random, one), wide_abs(random), almost_one) * total,
         passed = wide_splat(0);
    for (uint32_t first = 0; first + 1 < count; first += RUN_LENGTH) {
        wide sums[RUN_LENGTH];
        read_run(self, entry + first, count - 1 - first, sums);
        FOR_RUN (i)
            passed += wide_less(goal, wide_abs(sums[i]));
    }
    return wide_select(total, (double)count - passed, total);
}

/* Does one worker's share of adding each helicity's groups to its first, and of multiplying the channel
 * factors. */
LANES_FUNCTION void combine_entries(const finished_events *self, uint32_t rank, uint32_t workers)
{
    const accumulator_layout *layout = self->layout;
    const uint32_t groups = layout->written_groups;
    for (uint32_t helicity = rank; groups > 1 && helicity < layout->helicity_count; helicity += workers) {
        const uint32_t entry = layout->squares + helicity * layout->group_count;
        wide square = wide_splat(0);
        for (uint32_t first = 0; first < groups; first += RUN_LENGTH) {
            wide parts[RUN_LENGTH];
            read_run(self, entry + first, groups - first, parts);
            FOR_RUN (i)
                square += parts[i];
        }
        *entry_at(self, entry) = square;
    }
    for (uint32_t i = rank; self->batch->channels && i < layout->multiplier_count; i += workers)
        *entry_at(self, layout->channel_factors + i) *= *entry_at(self, self->words[layout->multipliers + i]);
}

/* A helicity that was not computed has the square of its opposite. */
LANES_FUNCTION void read_squares(const finished_events *self, uint32_t first, wide *squares)
{
    const accumulator_layout *layout = self->layout;
    const uint32_t left = layout->live_count - first;
    FOR_RUN (i) {
        const uint32_t own = first + i,
                       computed = own < layout->helicity_count ? own : layout->live_count - 1 - own;
        squares[i] =
            i < left ? *entry_at(self, layout->squares + computed * layout->group_count) : wide_splat(0);
    }
    FOR_RUN (i)
        squares[i] *= i < left ? self->helicity_weights[self->words[layout->helicities + first + i]] : 0;
}

LANES_FUNCTION wide sum_helicities(const finished_events *self)
{
    const accumulator_layout *layout = self->layout;
    const uint32_t *rows = self->words + layout->helicities;
    const uint32_t count = layout->live_count;
    wide sum = wide_splat(0), size = sum, signs = sum;
    for (uint32_t first = 0; first < count; first += RUN_LENGTH) {
        wide squares[RUN_LENGTH];
        read_squares(self, first, squares);
        FOR_RUN (i) {
            sum += squares[i];
            size += wide_abs(squares[i]);
            if (first + i < count)
                *entry_at(self, layout->helicity_sums + first + i) = wide_copysign(size, squares[i]);
        }
    }
    if (!self->batch->helicity_randoms)
        return sum;
    wide chosen =
        choose(self, layout->helicity_sums, count, gather(self, self->batch->helicity_randoms), size);
    for (int lane = 0; lane < self->count; lane++) {
        int number = (int)lane_of(chosen, lane);
        if (number)
            lane_of(signs, lane) = lane_of(*entry_at(self, layout->helicity_sums + number - 1), lane);
        if (self->batch->helicities)
            self->batch->helicities[self->events[lane]] = number ? (int)rows[number - 1] + 1 : 0;
    }
    return wide_copysign(size, signs);
}

LANES_FUNCTION wide channel_shares(const finished_events *self)
{
    const accumulator_layout *layout = self->layout;
    const wide one = wide_splat(1);
    if (!self->batch->channels)
        return one;
    wide total = wide_splat(0), own = total, weighed = total;
    *entry_at(self, layout->zero) = total;
    *entry_at(self, layout->one) = one;
    const uint32_t *entries = self->words + layout->channel_weights;
    for (uint32_t first = 0, count = layout->channel_count; first < count; first += RUN_LENGTH) {
        wide weights[RUN_LENGTH];
        FOR_RUN (i)
            weights[i] = *entry_at(self, first + i < count ? entries[first + i] : layout->zero);
        FOR_RUN (i)
            total += weights[i];
    }
    UNROLLED
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        int channel = self->batch->channels[self->events[lane]];
        uint32_t entry = channel ? self->words[layout->diagram_weights + channel - 1] : layout->zero;
        lane_of(own, lane) = lane_of(*entry_at(self, entry), lane);
        lane_of(weighed, lane) = channel;
    }
    wide shares = own / wide_select(total, total, one);
    return wide_select(weighed, wide_select(total, shares, wide_splat(MADWARP_NO_CHANNEL_WEIGHT)), one);
}

LANES_FUNCTION void make_colour_weights(const finished_events *self)
{
    const accumulator_layout *layout = self->layout;
    const colour_share *shares = (const colour_share *)(const void *)(self->words + layout->colour_weights);
    wide sum = wide_splat(0);
    for (uint32_t colour = 0; colour < layout->colour_count; colour++)
        *entry_at(self, layout->colours + colour) = sum;
    for (uint32_t first = 0, count = layout->share_count, colour = 0; first < count; first += RUN_LENGTH) {
        wide products[RUN_LENGTH];
        uint32_t colours[RUN_LENGTH];
        double weights[RUN_LENGTH];
        FOR_RUN (i) {
            const colour_share *share = &shares[first + i < count ? first + i : first];
            products[i] = *entry_at(self, share->entry);
            colours[i] = share->colour;
            weights[i] = double_in(share->weight);
        }
        FOR_RUN (i) {
            sum = wide_fma(wide_splat(weights[i]), products[i], colours[i] == colour ? sum : wide_splat(0));
            colour = colours[i];
            if (first + i < count)
                *entry_at(self, layout->colours + colour) = sum;
        }
    }
}

/* The bits of the colour flows that an event may choose. */
LANES_FUNCTION const uint32_t *allowed_colours(const finished_events *self, size_t event)
{
    const accumulator_layout *layout = self->layout;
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
LANES_FUNCTION wide sum_allowed(const finished_events *self, const uint32_t *const *allowed, wide all)
{
    const accumulator_layout *layout = self->layout;
    wide total = wide_splat(0);
    lane_bits bits = {0};
    for (uint32_t first = 0, count = layout->colour_count; first < count; first += RUN_LENGTH) {
        wide weights[RUN_LENGTH];
        read_run(self, layout->colours + first, count - first, weights);
        if (first % 32 == 0) {
            UNROLLED
            for (int lane = 0; lane < WIDE_LANES; lane++)
                lane_of(bits, lane) = lane_of(all, lane) != 0 ? 0xffffffffu : allowed[lane][first / 32];
        }
        FOR_RUN (i) {
            total += wide_if_odd(bits, wide_abs(weights[i]));
            bits >>= 1;
            if (first + i < count)
                *entry_at(self, layout->colour_sums + first + i) = total;
        }
    }
    return total;
}

/* As in madevent, an event whose allowed flows all vanish may take any. */
LANES_FUNCTION void choose_colours(const finished_events *self)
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
    wide chosen = choose(self, self->layout->colour_sums, self->layout->colour_count,
                         gather(self, self->batch->colour_randoms), total);
    for (int lane = 0; lane < self->count; lane++)
        self->batch->colours[self->events[lane]] = (int)lane_of(chosen, lane);
}

LANES_FUNCTION void report_matrix_elements(const finished_events *self, wide sum, wide shares)
{
    const madwarp_batch *batch = self->batch;
    const wide one = wide_splat(1);
    sum *= wide_select(wide_equal(shares, wide_splat(MADWARP_NO_CHANNEL_WEIGHT)), one, shares);
    sum /= (double)self->layout->average;
    for (int lane = 0; lane < self->count; lane++) {
        batch->matrix_elements[self->events[lane]] = lane_of(sum, lane);
        if (batch->channel_weights)
            batch->channel_weights[self->events[lane]] = lane_of(shares, lane);
    }
}

LANES_FUNCTION void report_colours(const finished_events *self)
{
    const madwarp_batch *batch = self->batch;
    if (batch->colours || batch->colour_weights)
        make_colour_weights(self);
    if (batch->colours)
        choose_colours(self);
    uint32_t count = self->layout->colour_count;
    for (uint32_t first = 0; batch->colour_weights && first < count; first += RUN_LENGTH) {
        wide weights[RUN_LENGTH];
        read_run(self, self->layout->colours + first, count - first, weights);
        for (int lane = 0; lane < self->count; lane++)
            FOR_RUN (i)
                if (first + i < count)
                    batch->colour_weights[self->events[lane] * count + first + i] = lane_of(weights[i], lane);
    }
}

#endif
