/* The vector sampler's kernel, with a thread for each trial. Like backends/gpu/kernels.h, it is compiled
 * after a GPU's shim or the emulator's. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_GPU_KERNEL_H
#define MADWARP_PHYSICS_PHASE_SPACE_GPU_KERNEL_H

#include "physics/phase_space/gpu_work.h"
#include "physics/phase_space/mapping.h"
#include "physics/phase_space/uniforms.h"

MADWARP_INLINE void sample_trial(const madwarp_sampler_work *work, size_t trial)
{
    const madwarp_channel *channel = work->channel;
    const size_t count = work->count;
    const int variables = madwarp_channel_variables(channel);
    madwarp_trials own;
    draw_uniforms(&own, &work->stream, work->first_trial + trial, variables);
    map_trials(&own, channel);

    double *column = work->rows + trial;
    column[MADWARP_ROW_WEIGHT * count] = own.weight[0];
    column[MADWARP_ROW_RAPIDITY * count] = own.rapidity[0];
    for (int beam = 0; beam < 2; beam++)
        column[(MADWARP_ROW_PARTON_X + beam) * count] = own.parton_x[beam][0];
    for (int leg = 0; leg < channel->legs; leg++)
        for (int component = 0; component < 4; component++)
            column[(MADWARP_ROW_MOMENTA + 4 * leg + component) * count] =
                own.momenta[madwarp_line(leg + 1)][component][0];
    for (int variable = 0; variable < variables; variable++) {
        column[madwarp_row_of_variable(channel, variable) * count] = own.variables[variable][0];
        madwarp_rows_bins(channel, work->rows, count)[variable * count + trial] =
            (uint8_t)own.bins[variable][0];
    }
}

KERNEL(sample, madwarp_sampler_work, MADWARP_SAMPLER_BLOCK_THREADS)
{
    const size_t first = (size_t)block_index() * MADWARP_SAMPLER_BLOCK_THREADS + group_rank();
    for (size_t part = 0; part < parts_played() && first + part < work.count; part++)
        sample_trial(&work, first + part);
}

KERNEL_TABLE(TABLE_NAME, madwarp_sampler_work, sample)

#endif
