/* The random numbers on a CPU. */
#include "physics/phase_space/uniforms.h"

void madwarp_trials_draw(madwarp_trials *trials, const madwarp_stream *stream, uint64_t first, int count)
{
    draw_uniforms(trials, stream, first, count);
}
