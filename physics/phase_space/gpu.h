/* The vector sampler on a GPU, with a thread for each trial. Every call that can fail returns NULL or why. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_GPU_H
#define MADWARP_PHYSICS_PHASE_SPACE_GPU_H

#include "physics/phase_space/channel.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The results of a batch are rows with an entry for each trial: these, then a row for each component of each
 * leg, and one for each variable. Each variable's bins come last, as a row of bytes. */
enum { MADWARP_ROW_WEIGHT, MADWARP_ROW_PARTON_X, MADWARP_ROW_RAPIDITY = 3, MADWARP_ROW_MOMENTA };

MADWARP_INLINE int madwarp_row_of_variable(const madwarp_channel *channel, int variable)
{
    return MADWARP_ROW_MOMENTA + 4 * channel->legs + variable;
}

MADWARP_INLINE uint8_t *madwarp_rows_bins(const madwarp_channel *channel, double *rows, size_t count)
{
    return (uint8_t *)(rows + madwarp_row_of_variable(channel, madwarp_channel_variables(channel)) * count);
}

typedef struct madwarp_gpu_sampler {
    size_t count, size; /* the trials of a batch, and the bytes of their rows */
    double *rows;       /* the host's copy */
    double *device_rows;
    madwarp_channel *device_channel;
} madwarp_gpu_sampler;

/* NULL if there is a GPU to run on. */
const char *madwarp_gpu_sampler_absence(void);

/* Close it even if this fails. */
const char *madwarp_gpu_sampler_open(madwarp_gpu_sampler *sampler, const madwarp_channel *channel,
                                     size_t count);
void madwarp_gpu_sampler_close(madwarp_gpu_sampler *sampler);

/* Draws and maps the trials from `first` on. They stay on the device unless `copies` is set. */
const char *madwarp_gpu_sampler_run(madwarp_gpu_sampler *sampler, const madwarp_stream *stream,
                                    uint64_t first, bool copies);

#ifdef __cplusplus
}
#endif

#endif
