/* LHAPDF's cubic interpolation along one axis, as the weights of four knots.
 *
 * It is Hermite's cubic, whose slope at a knot is the mean of the secants on both sides. That is linear in
 * the tabulated values, so one set of weights serves every member of a PDF set. A knot that is given twice is
 * a quark's threshold, and no secant crosses it. */
#ifndef MADWARP_PHYSICS_PDF_SETS_STENCIL_H
#define MADWARP_PHYSICS_PDF_SETS_STENCIL_H

#include "physics/phase_space/elementary.h"

#include <stdbool.h>
#include <stddef.h>

enum { MADWARP_STENCIL_KNOTS = 4 };

/* At least two knots, positive and in order. */
typedef struct madwarp_axis {
    size_t count;
    double *knots, *logarithms;
} madwarp_axis;

typedef struct madwarp_stencil {
    size_t knots[MADWARP_STENCIL_KNOTS];
    double weights[MADWARP_STENCIL_KNOTS];
    bool is_linear; /* its interval has no neighbour on either side */
} madwarp_stencil;

static inline double axis_first(const madwarp_axis *axis)
{
    return axis->knots[0];
}

static inline double axis_last(const madwarp_axis *axis)
{
    return axis->knots[axis->count - 1];
}

/* The knot that starts the interval of `value`. On a threshold that is the interval above. */
static inline size_t knot_below(const madwarp_axis *axis, double value)
{
    size_t low = 0;
    for (size_t length = axis->count - 1; length > 1; length -= length / 2)
        low += axis->knots[low + length / 2] <= value ? length / 2 : 0;
    return low;
}

static inline madwarp_stencil stencil_at(const madwarp_axis *axis, double value, bool is_linear)
{
    const size_t low = knot_below(axis, value), high = low + 1;
    const double *at = axis->logarithms;
    const bool has_before = !is_linear && low > 0 && axis->knots[low - 1] != axis->knots[low];
    const bool has_after = !is_linear && high + 1 < axis->count && axis->knots[high + 1] != axis->knots[high];

    const double width = at[high] - at[low], t = (logarithm(value) - at[low]) / width;
    const double low_slope = t * (1 - t) * (1 - t), high_slope = t * t * (t - 1);
    /* The weights of the rises over the interval before, this one, and the one after. */
    const double before = has_before ? 0.5 * low_slope * width / (at[low] - at[low - 1]) : 0;
    const double after = has_after ? 0.5 * high_slope * width / (at[high + 1] - at[high]) : 0;
    const double within =
        t * t * (3 - 2 * t) + (has_before ? 0.5 : 1) * low_slope + (has_after ? 0.5 : 1) * high_slope;
    return (madwarp_stencil){
        .knots = {low - has_before, low, high, high + has_after},
        .weights = {-before, 1 + before - within, within - after, after},
        .is_linear = !has_before && !has_after,
    };
}

#endif
