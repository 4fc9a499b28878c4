/* The vector sampler's source with one lane a thread. nvcc, hipcc and the C compiler each build this file. */
#include "physics/phase_space/gpu_shim.h"

#include "physics/phase_space/gpu.h"
#include "physics/phase_space/mapping.h"
#include "physics/phase_space/uniforms.h"

#include <string.h>

/* Small, so that a batch of a thousand trials still spreads over many processors. */
enum { BLOCK_THREADS = 64 };

KERNEL sample(const madwarp_channel *channel, madwarp_stream stream, uint64_t first, size_t count,
              double *rows)
{
    const size_t trial = thread_index();
    if (trial >= count)
        return;
    const int variables = madwarp_channel_variables(channel);
    madwarp_trials own;
    draw_uniforms(&own, &stream, first + trial, variables);
    map_trials(&own, channel);

    double *column = rows + trial;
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
        madwarp_rows_bins(channel, rows, count)[variable * count + trial] = (uint8_t)own.bins[variable][0];
    }
}

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const GPU(Error_t) status = call;                                                                    \
        if (status != GPU(Success))                                                                          \
            return GPU(GetErrorString)(status);                                                              \
    } while (0)

const char *madwarp_gpu_sampler_absence(void)
{
    int count = 0;
    TRY(GPU(GetDeviceCount)(&count));
    return count ? NULL : "no device is visible";
}

const char *madwarp_gpu_sampler_open(madwarp_gpu_sampler *sampler, const madwarp_channel *channel,
                                     size_t count)
{
    const int variables = madwarp_channel_variables(channel);
    memset(sampler, 0, sizeof *sampler);
    sampler->count = count;
    sampler->size = count * (madwarp_row_of_variable(channel, variables) * sizeof(double) + variables);
    TRY(allocate_pinned((void **)&sampler->rows, sampler->size));
    TRY(GPU(Malloc)((void **)&sampler->device_rows, sampler->size));
    TRY(GPU(Malloc)((void **)&sampler->device_channel, sizeof *channel));
    TRY(GPU(Memcpy)(sampler->device_channel, channel, sizeof *channel, GPU(MemcpyHostToDevice)));
    return NULL;
}

void madwarp_gpu_sampler_close(madwarp_gpu_sampler *sampler)
{
    (void)release_pinned(sampler->rows);
    (void)GPU(Free)(sampler->device_rows);
    (void)GPU(Free)(sampler->device_channel);
}

const char *madwarp_gpu_sampler_run(madwarp_gpu_sampler *sampler, const madwarp_stream *stream,
                                    uint64_t first, bool copies)
{
    const unsigned blocks = (unsigned)((sampler->count + BLOCK_THREADS - 1) / BLOCK_THREADS);
    LAUNCH(sample, blocks, BLOCK_THREADS, sampler->device_channel, *stream, first, sampler->count,
           sampler->device_rows);
    TRY(GPU(GetLastError)());
    if (copies)
        TRY(GPU(Memcpy)(sampler->rows, sampler->device_rows, sampler->size, GPU(MemcpyDeviceToHost)));
    else
        TRY(GPU(DeviceSynchronize)());
    return NULL;
}
