/* Lays out an event's accumulators, and gathers from the plan the tables that turn them into results. */
#include "backends/schedule/schedule.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static uint32_t take(uint64_t *used, uint64_t count)
{
    *used += count;
    return (uint32_t)(*used - count);
}

/* Returns the number of words. */
static uint64_t lay_out(accumulator_layout *self, const request *wanted)
{
    const plan_header *header = wanted->plan->header;
    *self = (accumulator_layout){.group_count = header->colour_groups.count,
                                 .written_groups = header->colour_groups.count,
                                 .live_count = wanted->live_count,
                                 .helicity_count = wanted->helicity_count,
                                 .channel_count = wanted->weighs_channels ? header->channels.count : 0,
                                 .diagram_count = header->diagram_count,
                                 .product_count = header->colour_products.count,
                                 .share_count = header->colour_weights.count,
                                 .colour_count = header->colour_count,
                                 .config_count = header->config_count,
                                 .weighs_diagrams = header->recipes[wanted->strategy].weighs_diagrams,
                                 .average = header->average,
                                 .allowed_words = (header->colour_count + 31) / 32};
    uint64_t entries = self->diagram_count, words = 0, factor_count = 0;
    for (uint32_t i = 0; i < self->channel_count; i++)
        factor_count += wanted->plan->channels[i].factors[wanted->strategy] != PLAN_NONE;
    self->channel_factors = take(&entries, factor_count);
    self->multiplier_count = self->weighs_diagrams ? (uint32_t)factor_count : 0;
    self->zero = take(&entries, 1);
    self->one = take(&entries, 1);
    self->squares =
        take(&entries, ((uint64_t)self->helicity_count + LARGEST_HELICITY_CHUNK) * self->group_count);
    self->products = take(&entries, self->product_count);
    self->colours = take(&entries, self->colour_count);
    self->helicity_sums = take(&entries, self->live_count);
    self->colour_sums = take(&entries, self->colour_count);
    self->entry_count = take(&entries, 0);

    self->helicities = take(&words, self->live_count);
    self->multipliers = take(&words, self->multiplier_count);
    self->channel_weights = take(&words, self->channel_count);
    self->colour_weights = take(&words, WORDS_IN(colour_share) * (uint64_t)self->share_count);
    self->diagram_configs = take(&words, self->diagram_count);
    self->diagram_weights = take(&words, self->diagram_count);
    self->allowed = take(&words, ((uint64_t)self->config_count + 1) * self->allowed_words);
    return words;
}

/* As in madevent, each channel's factor multiplies its diagram's AMP2, or else takes the place of that. */
static void fill_channels(const accumulator_layout *self, const request *wanted, uint32_t *words)
{
    const plan *of = wanted->plan;
    const bool weighs_diagrams = self->weighs_diagrams;
    for (uint32_t i = 0; i < self->diagram_count; i++)
        words[self->diagram_weights + i] = weighs_diagrams ? i : self->zero;
    for (uint32_t i = 0, factor = 0; i < self->channel_count; i++) {
        uint32_t *weight = &words[self->diagram_weights + of->channels[i].diagram];
        const bool has_factor = of->channels[i].factors[wanted->strategy] != PLAN_NONE;
        if (has_factor && weighs_diagrams)
            words[self->multipliers + factor] = *weight;
        if (has_factor || !weighs_diagrams)
            *weight = has_factor ? self->channel_factors + factor++ : self->one;
        words[self->channel_weights + i] = *weight;
    }
}

static void fill_colours(const accumulator_layout *self, const plan *of, uint32_t *words)
{
    colour_share *shares = (colour_share *)(words + self->colour_weights);
    /* With parity, a product is summed over only half of the helicities. So is AMP2, of which only ratios
     * count. */
    const double copies = self->helicity_count < self->live_count ? 2 : 1;
    for (size_t i = 0; i < self->share_count; i++)
        shares[i] = (colour_share){
            .colour = of->colour_weights[i].colour,
            .entry = self->products + of->colour_weights[i].product,
            .weight = coefficient_of(copies * of->constants[of->colour_weights[i].weight], false)};
    for (uint32_t i = 0; i < self->diagram_count; i++)
        words[self->diagram_configs + i] = self->config_count;
    for (uint32_t i = of->header->channels.count; i-- > 0;)
        words[self->diagram_configs + of->channels[i].diagram] = of->channels[i].config;
    for (size_t config = 0; config <= self->config_count; config++)
        for (uint32_t colour = 0; colour < self->colour_count; colour++)
            if (config == self->config_count || of->colour_allowed[config * self->colour_count + colour])
                words[self->allowed + config * self->allowed_words + colour / 32] |= 1u << colour % 32;
}

uint32_t *accumulator_layout_make(accumulator_layout *self, const request *wanted, uint32_t *word_count,
                                  madwarp_error *error)
{
    uint64_t count = lay_out(self, wanted);
    uint32_t *words = count < PLAN_NONE ? calloc(count + 1, sizeof *words) : NULL;
    if (!words) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    memcpy(words + self->helicities, wanted->helicities, self->live_count * sizeof *words);
    fill_channels(self, wanted, words);
    fill_colours(self, wanted->plan, words);
    *word_count = (uint32_t)count;
    return words;
}
