/* The vector sampler on a GPU: the host's side. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_GPU_H
#define MADWARP_PHYSICS_PHASE_SPACE_GPU_H

#include "backends/gpu/device.h"
#include "physics/phase_space/gpu_work.h"

/* `image` is gpu_kernel.h, compiled for the device that is to be opened. */
device_module madwarp_gpu_sampler_module(const void *image);

typedef struct madwarp_gpu_sampler {
    device *card;
    size_t count, size;  /* the trials of a batch, and the bytes of their rows */
    uint64_t first, end; /* the trials that the host has */
    double *rows;        /* the host's copy */
    double *device_rows;
    madwarp_channel *device_channel;
} madwarp_gpu_sampler;

/* The card has that module loaded, and stays the caller's. Close the sampler even if this fails. */
int madwarp_gpu_sampler_open(madwarp_gpu_sampler *sampler, device *card, const madwarp_channel *channel,
                             size_t count, madwarp_error *error);
void madwarp_gpu_sampler_close(madwarp_gpu_sampler *sampler);

/* For other grids, with as many legs and variables. */
int madwarp_gpu_sampler_set_channel(madwarp_gpu_sampler *sampler, const madwarp_channel *channel,
                                    madwarp_error *error);

/* Draws and maps the trials from `first` on. They stay on the device unless `copies` is set. */
int madwarp_gpu_sampler_run(madwarp_gpu_sampler *sampler, const madwarp_stream *stream, uint64_t first,
                            bool copies, madwarp_error *error);

/* Whether the host has the warp of trials that starts at `first`. */
static inline bool madwarp_gpu_sampler_holds(const madwarp_gpu_sampler *sampler, uint64_t first)
{
    return first >= sampler->first && first + MADWARP_SAMPLER_WARP <= sampler->end;
}

/* Fills in such a warp as madwarp_trials_map() would, but for the uniform numbers and the inner lines. */
void madwarp_gpu_sampler_take(const madwarp_gpu_sampler *sampler, const madwarp_channel *channel,
                              uint64_t first, madwarp_trials *warp);

#endif
