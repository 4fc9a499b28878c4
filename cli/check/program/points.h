/* Seeded phase-space points, in the frame in which madevent evaluates matrix elements. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_POINTS_H
#define MADWARP_CLI_CHECK_PROGRAM_POINTS_H

#include "cli/check/program/host.h"

#include <stdbool.h>

typedef struct point_source {
    const host_sizes *sizes;
    unsigned short state[3];
    /* With neither of these, points are in the frame of the collision. */
    bool changes_frames; /* one point in eight is in the rest frame of some products */
    unsigned frame_id;   /* every point is in the rest frame of these legs, as in madevent: bit n for leg n */
} point_source;

/* In [0, 1), and exact in single precision, as ungrouped code's random numbers are. */
double points_random(point_source *source);

/* False for a decay, or a collision with one product, that the masses forbid. */
bool points_exist(const host_sizes *sizes);

/* No point has more than half this energy, unless it is a decay. */
double points_collider_energy(const host_sizes *sizes);

/* Fills [leg][E, px, py, pz]. The collision's energy varies, and half the points are mirrored. */
void points_next(point_source *source, double *momenta);

/* Takes the momenta into the rest frame of `frame`. */
void points_boost(double *momenta, int legs, const double *frame);

#endif
