/* Inside its grid, a density is a weighted sum of 16 knots. Outside, it is continued from the grid's edge. */
#include "physics/pdf_sets/densities.h"

typedef struct grid_point {
    madwarp_stencil x, q2;
} grid_point;

static grid_point point_at(const madwarp_pdf_shape *shape, double x, double q2)
{
    /* A subgrid of two scales is interpolated linearly in x too. */
    const madwarp_stencil in_q2 = stencil_at(&shape->q2, q2, false);
    return (grid_point){stencil_at(&shape->x, x, in_q2.is_linear), in_q2};
}

MADWARP_INLINE void sum_knots(const madwarp_pdf_block *block, size_t members, size_t flavour,
                              const grid_point *point, double *restrict out)
{
    double sums[MADWARP_BLOCK_MEMBERS] = {0};
    for (int i = 0; i < MADWARP_STENCIL_KNOTS; i++) {
        const double *rows = madwarp_block_row(block, flavour, point->x.knots[i], 0),
                     *weights = point->q2.weights;
        const size_t *at = point->q2.knots;
        for (size_t member = 0; member < members; member++)
            sums[member] +=
                point->x.weights[i] *
                ((weights[0] * rows[at[0] * members + member] + weights[1] * rows[at[1] * members + member]) +
                 (weights[2] * rows[at[2] * members + member] + weights[3] * rows[at[3] * members + member]));
    }
    for (size_t member = 0; member < members; member++)
        out[member] = sums[member];
}

MADWARP_FOR_EACH_CPU void interpolate(const madwarp_pdf_block *block, size_t flavour, const grid_point *point,
                                      double *out)
{
    if (block->members == MADWARP_BLOCK_MEMBERS)
        sum_knots(block, MADWARP_BLOCK_MEMBERS, flavour, point, out);
    else if (block->members == 1)
        sum_knots(block, 1, flavour, point, out);
    else
        sum_knots(block, block->members, flavour, point, out);
}

/* A power law through two points, or a straight line in the logarithm if either is too small for that. */
static double continued(double at, double edge, double inner, double on_edge, double inside)
{
    const double steps = (logarithm(at) - logarithm(edge)) / (logarithm(inner) - logarithm(edge));
    if (on_edge > 1e-3 && inside > 1e-3)
        return on_edge * exponential(steps * logarithm(inside / on_edge));
    return on_edge + steps * (inside - on_edge);
}

/* Below the lowest scale, a density vanishes with Q^2. Its power goes from the one at the edge to 1. */
static double continued_to_low_scale(double ratio, double on_edge, double one_per_cent_above)
{
    const double power =
        fabs(on_edge) >= 1e-5 ? fmax(-2.5, (one_per_cent_above - on_edge) / on_edge / 0.01) : 1;
    return on_edge * exponential((power * ratio + 1 - ratio) * logarithm(ratio));
}

/* In a corner, the order matters: high scales are reached before small x, and that before low scales. */
static void continue_grid(const madwarp_pdf_block *block, size_t flavour, double x, double q2, double *out)
{
    const madwarp_axis *xs = &block->shape->x, *scales = &block->shape->q2;
    double inside[MADWARP_BLOCK_MEMBERS];
    if (q2 < axis_first(scales)) {
        continue_grid(block, flavour, x, axis_first(scales), out);
        continue_grid(block, flavour, x, 1.01 * axis_first(scales), inside);
        for (size_t member = 0; member < block->members; member++)
            out[member] = continued_to_low_scale(q2 / axis_first(scales), out[member], inside[member]);
    } else if (x < axis_first(xs)) {
        continue_grid(block, flavour, xs->knots[0], q2, out);
        continue_grid(block, flavour, xs->knots[1], q2, inside);
        for (size_t member = 0; member < block->members; member++)
            out[member] = continued(x, xs->knots[0], xs->knots[1], out[member], inside[member]);
    } else if (q2 > axis_last(scales)) {
        const double inner = scales->knots[scales->count - 2];
        continue_grid(block, flavour, x, axis_last(scales), out);
        continue_grid(block, flavour, x, inner, inside);
        for (size_t member = 0; member < block->members; member++)
            out[member] = continued(q2, axis_last(scales), inner, out[member], inside[member]);
    } else {
        const grid_point point = point_at(block->shape, x, q2);
        interpolate(block, flavour, &point, out);
    }
}

static double nearest_on(const madwarp_axis *axis, double value)
{
    return fmin(fmax(value, axis_first(axis)), axis_last(axis));
}

static void fill(const madwarp_pdf_block *block, double value, double *out)
{
    for (size_t member = 0; member < block->members; member++)
        out[member] = value;
}

static void extrapolate(const madwarp_pdf_block *block, size_t flavour, double x, double q2, double *out)
{
    const madwarp_pdf_shape *shape = block->shape;
    if (shape->extrapolator == MADWARP_EXTRAPOLATOR_NEAREST)
        continue_grid(block, flavour, nearest_on(&shape->x, x), nearest_on(&shape->q2, q2), out);
    else if (shape->extrapolator == MADWARP_EXTRAPOLATOR_CONTINUATION && x <= axis_last(&shape->x))
        continue_grid(block, flavour, x, q2, out);
    else
        fill(block, NAN, out);
}

static bool is_on(const madwarp_axis *axis, double value)
{
    return value >= axis_first(axis) && value <= axis_last(axis);
}

/* Serves the blocks from the first on that have its shape, and returns how many they are. */
static size_t serve_one_shape(const madwarp_pdf_block *blocks, size_t count, int pdg_code, double x,
                              double q2, double **out)
{
    const madwarp_pdf_shape *shape = blocks->shape;
    size_t flavour = 0, served = 0;
    while (flavour < shape->flavour_count && shape->flavours[flavour] != pdg_code)
        flavour++;
    const bool is_physical = x >= 0 && x <= 1 && q2 >= 0,
               is_inside = is_on(&shape->x, x) && is_on(&shape->q2, q2);
    const grid_point point = is_inside ? point_at(shape, x, q2) : (grid_point){0};
    for (; served < count && blocks[served].shape == shape; *out += blocks[served++].members) {
        const madwarp_pdf_block *block = &blocks[served];
        double *values = *out;
        if (!is_physical || flavour == shape->flavour_count) {
            fill(block, is_physical ? 0 : NAN, values);
            continue;
        }
        if (is_inside)
            interpolate(block, flavour, &point, values);
        else
            extrapolate(block, flavour, x, q2, values);
        for (size_t member = 0; shape->floor >= 0 && member < block->members; member++)
            values[member] = values[member] < shape->floor ? shape->floor : values[member];
    }
    return served;
}

void madwarp_pdf_densities(const madwarp_pdf_block *blocks, size_t count, int pdg_code, double x, double q2,
                           double *out)
{
    for (size_t done = 0; done < count;)
        done += serve_one_shape(blocks + done, count - done, pdg_code, x, q2, &out);
}
