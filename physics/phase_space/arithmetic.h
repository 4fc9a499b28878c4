/* The arithmetic that all parts of the phase-space mapping use, on a warp of trials in lockstep. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_ARITHMETIC_H
#define MADWARP_PHYSICS_PHASE_SPACE_ARITHMETIC_H

#include "backends/lanes_loop.h"
#include "physics/momentum.h"
#include "physics/phase_space/channel.h"
#include "physics/phase_space/elementary.h"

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
    MADWARP_UNROLL(12)
    for (int power = 23; power >= 1; power -= 2)
        series = 1.0 / power - square(quarter) * series;
    const double angle = 4 * quarter * series;
    return copysign(size > 1 ? M_PI_2 - angle : angle, tangent);
}

/* A lane that has failed goes on with whatever numbers it has, and ends with no weight. */
LOCKSTEP void require(madwarp_trials *trials, int lane, bool condition)
{
    trials->weight[lane] = condition ? trials->weight[lane] : 0;
}

#endif
