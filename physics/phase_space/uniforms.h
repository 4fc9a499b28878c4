/* Random numbers that are a function of the job and the trial's number. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_UNIFORMS_H
#define MADWARP_PHYSICS_PHASE_SPACE_UNIFORMS_H

#include "physics/phase_space/channel.h"
#include "physics/phase_space/philox.h"

#include <assert.h>

/* Each has 32 bits, against RANMAR's 24, and lies strictly between 0 and 1. */
enum { UNIFORMS_A_CALL = 8 };
static_assert(MADWARP_SAMPLER_VARIABLES % UNIFORMS_A_CALL == 0, "a call fills whole rows");

MADWARP_INLINE double uniform(uint32_t bits)
{
    return (bits + 0.5) * 0x1p-32;
}

LOCKSTEP_STEP void draw_uniforms(madwarp_trials *trials, const madwarp_stream *stream, uint64_t first,
                                 int count)
{
    const uint64_t job = (uint64_t)stream->process << 32 | stream->job;
    for (int row = 0; row < count; row += UNIFORMS_A_CALL) {
        /* Philox's products are too wide for vectors, so the conversion has a loop of its own. */
        uint32_t halves[UNIFORMS_A_CALL][MADWARP_SAMPLER_WARP];
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
            const philox_block counter = {{first + lane, (uint64_t)row, stream->channel, stream->resonances}};
            const philox_block bits = philox(counter, stream->seed, job);
            for (int word = 0; word < 4; word++) {
                halves[2 * word][lane] = (uint32_t)bits.words[word];
                halves[2 * word + 1][lane] = (uint32_t)(bits.words[word] >> 32);
            }
        }
        for (int half = 0; half < UNIFORMS_A_CALL; half++)
            EACH_LANE
                trials->uniforms[row + half][lane] = uniform(halves[half][lane]);
    }
}

#endif
