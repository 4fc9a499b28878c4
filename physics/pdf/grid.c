/* Interpolation that is linear in log Q^2 and cubic in x, or log x, by Neville's scheme. The operations on
 * each flavour are stock's, in stock's order, so the results have its bits. The gain is in sharing the rest
 * among flavours, and in a table that fits the cache: madevent's keeps neighbouring numbers 808 bytes apart.
 */
#include "physics/pdf/grid.h"

#include "base/cpu.h"

#include <math.h>
#include <string.h>

typedef double lanes __attribute__((vector_size(MADWARP_PDF_LANES * sizeof(double))));

/* Below this the interpolation is in log x. */
static const double LARGE_X = 0.1;

static lanes nodes[MADWARP_PDF_GROUPS][MADWARP_PDF_SCALES][MADWARP_PDF_XS];
static int copied_member = -1;

void madwarp_pdf_grid_set(int x, int scale, int flavour, double value)
{
    const int slot = madwarp_pdf_slot(flavour);
    nodes[slot / MADWARP_PDF_LANES][scale][x][slot % MADWARP_PDF_LANES] = value;
    copied_member = nnpdf_.member;
}

void madwarp_pdf_grid_forget(void)
{
    copied_member = -1;
}

static void copy_member(void)
{
    for (int scale = 0; scale < nnpdf_.scales; scale++)
        for (int x = 0; x < nnpdf_.xs; x++)
            for (int column = 0; column < nnpdf_.flavours; column++)
                madwarp_pdf_grid_set(x, scale, column + MADWARP_PDF_LOWEST,
                                     nnpdf_.values[scale][x][column][nnpdf_.member]);
}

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

void madwarp_pdf_grid_locate(double x, double scale, madwarp_pdf_place *place)
{
    if (copied_member != nnpdf_.member)
        copy_member();
    x = clamped(x, nnpdf_.x[0], nnpdf_.x[nnpdf_.xs - 1]);
    place->first_x = first_node(nnpdf_.x, nnpdf_.xs, x, 4);
    const double *abscissae = (x < LARGE_X ? nnpdf_.log_x : nnpdf_.x) + place->first_x;
    const double abscissa = x < LARGE_X ? log(x) : x;
    for (int node = 0; node < 4; node++)
        place->x_distances[node] = abscissae[node] - abscissa;

    /* Both beams mostly have one scale. */
    static double last_q2, log_q2;
    static int first_scale;
    const double q2 = clamped(scale * scale, nnpdf_.q2[0], nnpdf_.q2[nnpdf_.scales - 1]);
    if (q2 != last_q2) {
        last_q2 = q2;
        log_q2 = log(q2);
        first_scale = first_node(nnpdf_.q2, nnpdf_.scales, q2, 2);
    }
    place->first_scale = first_scale;
    for (int node = 0; node < 2; node++)
        place->scale_distances[node] = nnpdf_.log_q2[first_scale + node] - log_q2;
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

MADWARP_FOR_EACH_CPU void interpolate_group(const madwarp_pdf_place *place, int group, double *values)
{
    lanes at_scale[4], result;
    for (int node = 0; node < 4; node++) {
        const lanes pair[2] = {nodes[group][place->first_scale][place->first_x + node],
                               nodes[group][place->first_scale + 1][place->first_x + node]};
        neville(pair, place->scale_distances, 2, &at_scale[node]);
    }
    neville(at_scale, place->x_distances, 4, &result);
    memcpy(values, &result, sizeof result);
}

void madwarp_pdf_grid_interpolate(const madwarp_pdf_place *place, int group, double *values)
{
    interpolate_group(place, group, values);
}
