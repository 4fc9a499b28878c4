/* Four-vectors of one lane. Where a formula has a special case, both are computed and one is chosen. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_KINEMATICS_H
#define MADWARP_PHYSICS_PHASE_SPACE_KINEMATICS_H

#include "physics/phase_space/arithmetic.h"

LOCKSTEP momentum lane_of(const lanes *components, int lane)
{
    return (momentum){components[0][lane], components[1][lane], components[2][lane], components[3][lane]};
}

LOCKSTEP void set_lane(lanes *components, int lane, momentum p)
{
    components[0][lane] = p.e;
    components[1][lane] = p.x;
    components[2][lane] = p.y;
    components[3][lane] = p.z;
}

LOCKSTEP momentum load(const madwarp_trials *trials, int line, int lane)
{
    return lane_of(trials->momenta[madwarp_line(line)], lane);
}

LOCKSTEP void store(madwarp_trials *trials, int line, int lane, momentum p)
{
    set_lane(trials->momenta[madwarp_line(line)], lane, p);
}

LOCKSTEP double kallen(double s, double one, double other)
{
    return s * s + one * one + other * other - 2 * s * one - 2 * one * other - 2 * s * other;
}

/* From the rest frame of `frame`, whose mass is given. */
LOCKSTEP momentum boosted(momentum p, momentum frame, double mass)
{
    const double product = space_product(p, frame), inverse = 1 / mass;
    const double along = (product / (frame.e + mass) + p.e) * inverse;
    return (momentum){(p.e * frame.e + product) * inverse, p.x + frame.x * along, p.y + frame.y * along,
                      p.z + frame.z * along};
}

/* By the rotation that takes the z axis to `axis`, whose length is given. */
LOCKSTEP momentum rotated(momentum p, momentum axis, double length)
{
    const double transverse = sqrt(square(axis.x) + square(axis.y));
    const double cos_theta = axis.z / length, sin_theta = transverse / length, inverse = 1 / transverse;
    const double cos_phi = transverse > 0 ? axis.x * inverse : 1;
    const double sin_phi = transverse > 0 ? axis.y * inverse : 0;
    const double out = cos_theta * p.x + sin_theta * p.z;
    /* Along the beam madevent reflects all three components, which is as good a convention as any. */
    const double across = transverse > 0 ? p.y : cos_theta * p.y;
    return (momentum){p.e, cos_phi * out - sin_phi * across, sin_phi * out + cos_phi * across,
                      cos_theta * p.z - sin_theta * p.x};
}

/* Two particles back to back. */
typedef struct pair {
    double first_energy, second_energy, momentum;
} pair;

LOCKSTEP pair pair_of(double mass, double first, double second)
{
    const double excess = (first - second) * (first + second) / mass;
    const double massive = square(excess) - 2 * (square(first) + square(second)) + square(mass);
    return (pair){larger(mass + excess, 0) / 2, larger(mass - excess, 0) / 2,
                  (first * second == 0 ? mass - fabs(excess) : sqrt(larger(massive, 0))) / 2};
}

#endif
