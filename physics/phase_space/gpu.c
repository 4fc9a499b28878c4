/* Gives the sampler's kernel its memory, and launches it. */
#include "physics/phase_space/gpu.h"

#include <string.h>

/* The device's stream that it works on. */
enum { OWN_STREAM = 0 };

static void emulate(const void *table, int kernel, const void *work, emulated_block block)
{
    void (*const *kernels)(madwarp_sampler_work, emulated_block) = table;
    kernels[kernel](*(const madwarp_sampler_work *)work, block);
}

device_module madwarp_gpu_sampler_module(const void *image)
{
    return (device_module){image, {"sample"}, emulate};
}

int madwarp_gpu_sampler_open(madwarp_gpu_sampler *sampler, device *card, const madwarp_channel *channel,
                             size_t count, madwarp_error *error)
{
    const int variables = madwarp_channel_variables(channel);
    const size_t size = count * (madwarp_row_of_variable(channel, variables) * sizeof(double) + variables);
    *sampler = (madwarp_gpu_sampler){.card = card, .count = count, .size = size};
    const bool failed =
        card->allocate(card, MEMORY_PINNED, size, (void **)&sampler->rows, error) ||
        card->allocate(card, MEMORY_DEVICE, size, (void **)&sampler->device_rows, error) ||
        card->allocate(card, MEMORY_DEVICE, sizeof *channel, (void **)&sampler->device_channel, error) ||
        madwarp_gpu_sampler_set_channel(sampler, channel, error);
    return failed ? -1 : 0;
}

int madwarp_gpu_sampler_set_channel(madwarp_gpu_sampler *sampler, const madwarp_channel *channel,
                                    madwarp_error *error)
{
    device *card = sampler->card;
    sampler->first = sampler->end = 0;
    const bool failed = card->copy(card, OWN_STREAM, MEMORY_DEVICE, sampler->device_channel, channel,
                                   sizeof *channel, error) ||
                        card->wait(card, OWN_STREAM, error);
    return failed ? -1 : 0;
}

void madwarp_gpu_sampler_close(madwarp_gpu_sampler *sampler)
{
    device *card = sampler->card;
    card->release(card, MEMORY_PINNED, sampler->rows);
    card->release(card, MEMORY_DEVICE, sampler->device_rows);
    card->release(card, MEMORY_DEVICE, sampler->device_channel);
}

int madwarp_gpu_sampler_run(madwarp_gpu_sampler *sampler, const madwarp_stream *stream, uint64_t first,
                            bool copies, madwarp_error *error)
{
    device *card = sampler->card;
    const madwarp_sampler_work work = {sampler->device_channel, *stream, first, sampler->count,
                                       sampler->device_rows};
    const uint32_t threads = MADWARP_SAMPLER_BLOCK_THREADS;
    const grid shape = {.blocks = (uint32_t)((sampler->count + threads - 1) / threads), .threads = threads};
    const bool failed = card->launch(card, OWN_STREAM, 0, shape, &work, error) ||
                        (copies && card->copy(card, OWN_STREAM, MEMORY_PINNED, sampler->rows,
                                              sampler->device_rows, sampler->size, error)) ||
                        card->wait(card, OWN_STREAM, error);
    sampler->first = first;
    sampler->end = first + (copies && !failed ? sampler->count : 0);
    return failed ? -1 : 0;
}

void madwarp_gpu_sampler_take(const madwarp_gpu_sampler *sampler, const madwarp_channel *channel,
                              uint64_t first, madwarp_trials *warp)
{
    const size_t count = sampler->count, size = sizeof(madwarp_sampler_lanes), place = first - sampler->first;
    const double *column = sampler->rows + place;
    const uint8_t *bins = madwarp_rows_bins(channel, sampler->rows, count) + place;
    memcpy(warp->weight, column + MADWARP_ROW_WEIGHT * count, size);
    memcpy(warp->rapidity, column + MADWARP_ROW_RAPIDITY * count, size);
    for (int beam = 0; beam < 2; beam++)
        memcpy(warp->parton_x[beam], column + (MADWARP_ROW_PARTON_X + beam) * count, size);
    for (int row = 0; row < 4 * channel->legs; row++)
        memcpy(warp->momenta[madwarp_line(row / 4 + 1)][row % 4],
               column + (MADWARP_ROW_MOMENTA + row) * count, size);
    for (int variable = 0; variable < madwarp_channel_variables(channel); variable++) {
        memcpy(warp->variables[variable], column + madwarp_row_of_variable(channel, variable) * count, size);
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++)
            warp->bins[variable][lane] = bins[variable * count + lane];
    }
}
