/* Quick answers about kinematic cuts. */
#ifndef MADWARP_PHYSICS_CUTS_H
#define MADWARP_PHYSICS_CUTS_H

#include "physics/momentum.h"

#include <stdbool.h>

/* Whether any of the legs has less than its least transverse momentum. */
static inline bool madwarp_is_too_soft(const momentum *legs, int count, const double *least_pt)
{
    bool is_soft = false;
    for (int leg = 0; leg < count; leg++)
        is_soft |= sqrt(transverse_product(legs[leg], legs[leg])) < least_pt[leg];
    return is_soft;
}

/* A lower limit on Delta R, as the gap in rapidity and the gap in azimuth that each satisfy it alone. */
typedef struct madwarp_separation {
    double least_cosh, most_cosine;
} madwarp_separation;

static inline madwarp_separation madwarp_separation_of(double least_delta_r_squared)
{
    /* Far above any rounding error here, and the 1e-8 by which madevent keeps cosines from 1. */
    const double margin = 1e-6, gap = sqrt(least_delta_r_squared) + margin;
    /* No gap in azimuth is enough for a limit near pi or above, and no cosine is below -2. */
    return (madwarp_separation){cosh(gap), gap < 3 ? cos(gap) - margin : -2};
}

/* True only for a pair that passes the cut, and for most of those. It needs no logarithm or arc cosine: with
 * mT^2 = E^2 - pz^2, cosh(Delta y) = (E E' - pz pz') / (mT mT'). */
static inline bool madwarp_is_surely_apart(const madwarp_separation *cut, momentum p, momentum q)
{
    const double cosine = transverse_product(p, q), most = cut->most_cosine;
    const double transverse = transverse_product(p, p) * transverse_product(q, q);
    const double cosh = ((p.e + p.z) * (q.e - q.z) + (p.e - p.z) * (q.e + q.z)) / 2;
    const double masses = (p.e + p.z) * (p.e - p.z) * (q.e + q.z) * (q.e - q.z);
    return (cosine * fabs(cosine) < most * fabs(most) * transverse) |
           ((masses > 0) & (cosh * cosh > cut->least_cosh * cut->least_cosh * masses));
}

#endif
