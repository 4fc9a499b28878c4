/* Interpolation that is linear in log Q^2 and cubic in x, or log x, by Neville's scheme. The operations on
 * each flavour are stock's, in stock's order, so the results have its bits. The gain is in sharing the rest
 * among flavours, and in a table that fits the cache: madevent's keeps neighbouring numbers 808 bytes apart.
 */
#include "physics/pdf/grid.h"

#include "base/cpu.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef madwarp_pdf_lanes lanes;

/* Below this the interpolation is in log x. */
static const double LARGE_X = 0.1;

static double clamped(double value, double lowest, double highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

/* The first of `width` nodes that have `value` as near their middle as the edges allow. */
static int first_node(const double *edges, int count, double value, int width)
{
    int below = 0;
    for (int left = count; left > 1; left -= left / 2)
        below += edges[below + left / 2] <= value ? left / 2 : 0;
    const int first = below + 1 - width / 2;
    return first < 0 ? 0 : first > count - width ? count - width : first;
}

void madwarp_pdf_grid_locate(madwarp_pdf_grid *grid, double x, double scale, madwarp_pdf_place *place)
{
    const madwarp_pdf_axes *axes = &grid->axes;
    x = clamped(x, axes->x[0], axes->x[grid->xs - 1]);
    place->first_x = first_node(axes->x, grid->xs, x, 4);
    const double *abscissae = (x < LARGE_X ? axes->log_x : axes->x) + place->first_x;
    const double abscissa = x < LARGE_X ? log(x) : x;
    for (int node = 0; node < 4; node++)
        place->x_distances[node] = abscissae[node] - abscissa;

    const double q2 = clamped(scale * scale, axes->q2[0], axes->q2[grid->scales - 1]);
    if (q2 != grid->last_scale.q2) {
        grid->last_scale.q2 = q2;
        grid->last_scale.log_q2 = log(q2);
        grid->last_scale.first_node = first_node(axes->q2, grid->scales, q2, 2);
    }
    place->first_scale = grid->last_scale.first_node;
    for (int node = 0; node < 2; node++)
        place->scale_distances[node] = axes->log_q2[place->first_scale + node] - grid->last_scale.log_q2;
}

/* Starts from the nearest node, and adds one correction for each degree. `up` and `down` hold those that take
 * in the next node above and below. */
static inline __attribute__((always_inline)) void neville(const lanes *samples, const double *distances,
                                                          int count, lanes *result)
{
    lanes up[4], down[4];
    int nearest = 0;
#pragma GCC unroll 4
    for (int node = 0; node < count; node++) {
        up[node] = down[node] = samples[node];
        nearest = fabs(distances[node]) < fabs(distances[nearest]) ? node : nearest;
    }
    lanes sum = samples[nearest];
#pragma GCC unroll 4
    for (int degree = 1; degree < count; degree++) {
#pragma GCC unroll 4
        for (int node = 0; node < count - degree; node++) {
            const lanes slope = (up[node + 1] - down[node]) / (distances[node] - distances[node + degree]);
            down[node] = distances[node + degree] * slope;
            up[node] = distances[node] * slope;
        }
        const bool goes_up = 2 * nearest < count - degree;
        nearest -= !goes_up;
        sum += (goes_up ? up : down)[nearest];
    }
    *result = sum;
}

MADWARP_FOR_EACH_CPU void interpolate_group(const madwarp_pdf_grid *grid, const madwarp_pdf_place *place,
                                            int group, double *values)
{
    lanes at_scale[4], result;
    for (int node = 0; node < 4; node++) {
        const lanes pair[2] = {grid->values[group][place->first_scale][place->first_x + node],
                               grid->values[group][place->first_scale + 1][place->first_x + node]};
        neville(pair, place->scale_distances, 2, &at_scale[node]);
    }
    neville(at_scale, place->x_distances, 4, &result);
    memcpy(values, &result, sizeof result);
}

void madwarp_pdf_grid_interpolate(const madwarp_pdf_grid *grid, const madwarp_pdf_place *place, int group,
                                  double *values)
{
    interpolate_group(grid, place, group, values);
}
