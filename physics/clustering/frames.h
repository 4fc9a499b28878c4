/* The kinematics of the clustering. It decides ties by the last bit, so each formula keeps the order of
 * operations that madevent's has. */
#ifndef MADWARP_PHYSICS_CLUSTERING_FRAMES_H
#define MADWARP_PHYSICS_CLUSTERING_FRAMES_H

#include "physics/momentum.h"

typedef struct boost {
    momentum frame;
    double length_squared, mass;
} boost;

static inline boost boost_from(momentum frame)
{
    const double length_squared = space_product(frame, frame), s = frame.e * frame.e - length_squared;
    return (boost){frame, length_squared, sqrt(s > 1e-99 ? s : 1e-99)};
}

static inline momentum apply_boost(const boost *by, momentum p)
{
    const momentum q = by->frame;
    if (by->length_squared == 0)
        return p;
    const double product = space_product(p, q);
    const double along = ((q.e - by->mass) * product / by->length_squared + p.e) / by->mass;
    return (momentum){(p.e * q.e + product) / by->mass, p.x + q.x * along, p.y + q.y * along,
                      p.z + q.z * along};
}

static inline momentum cross_product(momentum p, momentum q)
{
    return (momentum){0, p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

typedef struct rotation {
    momentum axis;
    double axis_squared, cosine, sine; /* the sine is divided by the axis's length */
} rotation;

static inline rotation rotation_onto_beam(momentum p)
{
    const momentum beam = {1, 0, 0, 1}, axis = cross_product(p, beam);
    const double cosine = space_product(p, beam) / sqrt(space_product(p, p)),
                 squared = space_product(axis, axis);
    if (squared <= 1e-34)
        return (rotation){0};
    return (rotation){axis, squared, cosine, sqrt(cosine > 1 ? 1 : 1 - cosine * cosine) / sqrt(squared)};
}

/* `sense` is 1, or -1 for the inverse. */
static inline momentum apply_rotation(const rotation *by, momentum p, double sense)
{
    if (by->axis_squared == 0)
        return p;
    const double share = space_product(by->axis, p) / by->axis_squared, sine = sense * by->sine;
    const momentum along = {0, by->axis.x * share, by->axis.y * share, by->axis.z * share};
    const momentum across = difference(p, along), third = cross_product(by->axis, across);
    return (momentum){p.e, along.x + by->cosine * across.x + sine * third.x,
                      along.y + by->cosine * across.y + sine * third.y,
                      along.z + by->cosine * across.z + sine * third.z};
}

static inline double transverse_mass_squared(momentum p)
{
    return (p.e - p.z) * (p.e + p.z);
}

static inline double pseudorapidity(momentum p)
{
    const double length = sqrt(space_product(p, p));
    return 0.5 * log((length + p.z) / (length - p.z));
}

#endif
