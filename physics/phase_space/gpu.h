/* The vector sampler on a GPU: the host's side. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_GPU_H
#define MADWARP_PHYSICS_PHASE_SPACE_GPU_H

#include "backends/gpu/device.h"
#include "physics/phase_space/gpu_work.h"

/* `image` is gpu_kernel.h, compiled for the device that is to be opened. */
device_module madwarp_gpu_sampler_module(const void *image);

typedef struct madwarp_gpu_sampler {
    device *card;
    size_t count, size; /* the trials of a batch, and the bytes of their rows */
    double *rows;       /* the host's copy */
    double *device_rows;
    madwarp_channel *device_channel;
} madwarp_gpu_sampler;

/* The card has that module loaded, and stays the caller's. Close the sampler even if this fails. */
int madwarp_gpu_sampler_open(madwarp_gpu_sampler *sampler, device *card, const madwarp_channel *channel,
                             size_t count, madwarp_error *error);
void madwarp_gpu_sampler_close(madwarp_gpu_sampler *sampler);

/* Draws and maps the trials from `first` on. They stay on the device unless `copies` is set. */
int madwarp_gpu_sampler_run(madwarp_gpu_sampler *sampler, const madwarp_stream *stream, uint64_t first,
                            bool copies, madwarp_error *error);

#endif
