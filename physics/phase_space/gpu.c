/* Gives the sampler's kernel its memory, and launches it. */
#include "physics/phase_space/gpu.h"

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
        card->copy(card, OWN_STREAM, MEMORY_DEVICE, sampler->device_channel, channel, sizeof *channel,
                   error) ||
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
    return failed ? -1 : 0;
}
