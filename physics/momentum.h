/* Four-vectors by value. Nothing here branches, so the vector sampler's loops can use it too. */
#ifndef MADWARP_PHYSICS_MOMENTUM_H
#define MADWARP_PHYSICS_MOMENTUM_H

#include "base/cpu.h"

#include <math.h>

typedef struct momentum {
    double e, x, y, z;
} momentum;

MADWARP_INLINE momentum sum(momentum p, momentum q)
{
    return (momentum){p.e + q.e, p.x + q.x, p.y + q.y, p.z + q.z};
}

MADWARP_INLINE momentum difference(momentum p, momentum q)
{
    return (momentum){p.e - q.e, p.x - q.x, p.y - q.y, p.z - q.z};
}

MADWARP_INLINE momentum reversed(momentum p)
{
    return (momentum){p.e, -p.x, -p.y, -p.z};
}

MADWARP_INLINE double space_product(momentum p, momentum q)
{
    return p.x * q.x + p.y * q.y + p.z * q.z;
}

MADWARP_INLINE double transverse_product(momentum p, momentum q)
{
    return p.x * q.x + p.y * q.y;
}

MADWARP_INLINE double minkowski_square(momentum p)
{
    return p.e * p.e - p.x * p.x - p.y * p.y - p.z * p.z;
}

/* As madevent's DOT has it: what is only the rounding error of a massless momentum counts as zero. */
MADWARP_INLINE double mass_squared(momentum p)
{
    const double value = minkowski_square(p), size = p.e * p.e + p.x * p.x + p.y * p.y + p.z * p.z;
    return ((fabs(value) < 1e-6) & (value < (double)1e-6F * size)) ? 0 : value;
}

#endif
