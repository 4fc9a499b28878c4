/* What the host hands to the sampler's GPU kernel, and how that lays out its results. Both sides read this
 * file. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_GPU_WORK_H
#define MADWARP_PHYSICS_PHASE_SPACE_GPU_WORK_H

#include "physics/phase_space/channel.h"

#include <stddef.h>

/* Small, so that a batch of a thousand trials still spreads over many processors. */
enum { MADWARP_SAMPLER_BLOCK_THREADS = 64 };

/* The pointers are to the device's memory. */
typedef struct madwarp_sampler_work {
    const madwarp_channel *channel;
    madwarp_stream stream;
    uint64_t first_trial;
    size_t count;
    double *rows;
} madwarp_sampler_work;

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

#endif
