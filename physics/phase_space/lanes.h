/* Lockstep over a warp. The body of EACH_LANE is scalar code without branches, which the compiler vectorises.
 * On a GPU it is the one lane of a thread. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_LANES_H
#define MADWARP_PHYSICS_PHASE_SPACE_LANES_H

#include "base/cpu.h"
#include "physics/momentum.h"
#include "physics/phase_space/channel.h"
#include "physics/phase_space/elementary.h"

#if defined(__clang__) || MADWARP_SAMPLER_WARP == 1
#define EACH_LANE for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++)
#else
#define EACH_LANE _Pragma("GCC ivdep") for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++)
#endif

/* Code that goes into its caller, and steps that are used too often for that. */
#define LOCKSTEP MADWARP_INLINE
#if MADWARP_SAMPLER_WARP == 1
#define LOCKSTEP_STEP LOCKSTEP
#else
#define LOCKSTEP_STEP MADWARP_FOR_EACH_CPU
#endif

typedef madwarp_sampler_lanes lanes;

LOCKSTEP double larger(double one, double other)
{
    return one > other ? one : other;
}

LOCKSTEP double smaller(double one, double other)
{
    return one < other ? one : other;
}

LOCKSTEP double square(double number)
{
    return number * number;
}

/* Halving the angle twice leaves a tangent below 0.2, where the
 * series is exact to rounding. */
LOCKSTEP double arc_tangent(double tangent)
{
    const double size = fabs(tangent), below_one = smaller(size, 1 / size);
    const double half = below_one / (1 + sqrt(1 + square(below_one))),
                 quarter = half / (1 + sqrt(1 + square(half)));
    double series = 0;
#pragma GCC unroll 12
    for (int power = 23; power >= 1; power -= 2)
        series = 1.0 / power - square(quarter) * series;
    const double angle = 4 * quarter * series;
    return copysign(size > 1 ? M_PI_2 - angle : angle, tangent);
}

LOCKSTEP_STEP void sines_and_cosines(const lanes angles, lanes sines, lanes cosines)
{
    EACH_LANE {
        const direction along = direction_of(angles[lane]);
        sines[lane] = along.sine;
        cosines[lane] = along.cosine;
    }
}

/* A lane that has failed goes on with whatever numbers it has, and ends with no weight. */
LOCKSTEP void require(madwarp_trials *trials, int lane, bool condition)
{
    trials->weight[lane] = condition ? trials->weight[lane] : 0;
}

#endif
