/* The `variables` stand-in: SAMPLE_GET_X, which draws one integration variable between two limits.
 *
 * Stock finds both limits in the grid by bisection, and then the point too, to check itself. Here a table
 * says in which bin a number of that size was last found, which is nearly always the right one or its
 * neighbour. It is only a hint, so nobody need tell it that the grid has changed. */
#include "fortran_iface/standins/vegas.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef void variable_routine(double *weight, double *x, int *variable, int *channel, double *lowest,
                              double *highest);
variable_routine sample_get_x_, madwarp_stock_sample_get_x;
void ntuple_(double *number, double *lowest, double *highest, int *variable, int *channel);

extern double to_xpoints_[];
extern int to_random_;

/* 64 hints for each of 32 powers of two, beyond which the table wraps around. */
enum { HINT_MANTISSA_BITS = 6, HINTS = 32 << HINT_MANTISSA_BITS };

typedef struct limit {
    double peaked, flat;
} limit;

typedef struct grid_memory {
    madwarp_peak peak;
    limit lower, upper; /* the last ones, since many never change */
    uint16_t hints[HINTS];
} grid_memory;

static grid_memory *memory_of(int grid)
{
    static grid_memory *memories;
    if (!memories) {
        const size_t count = madwarp_dimensions.maxinvar + 1;
        memories = memset(madwarp_job_resize(NULL, count, sizeof *memories), 0, count * sizeof *memories);
    }
    grid_memory *memory = &memories[grid];
    if (madwarp_peak_update(&memory->peak, grid))
        memory->lower.peaked = memory->upper.peaked = NAN;
    return memory;
}

static double flat_limit(const madwarp_peak *peak, limit *last, double peaked)
{
    if (peak->kind == MADWARP_PEAK_NONE)
        return peaked;
    if (peaked != last->peaked)
        *last = (limit){peaked, madwarp_peak_flatten(peak, peaked)};
    return last->flat;
}

/* XBIN: how many bins, and what part of one, lie below `x`. */
static inline double position_of(double x, const madwarp_bin *bins, uint16_t *hints)
{
    const int count = madwarp_dimensions.ng;
    if (x == MADWARP_GRID_END)
        return count;
    if (x == MADWARP_GRID_START)
        return 0;
    if (x <= bins[0].upper_edge)
        return 1 + (x - bins[0].upper_edge) / (bins[0].upper_edge - MADWARP_GRID_START);

    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    uint16_t *hint = &hints[(bits >> (52 - HINT_MANTISSA_BITS)) % HINTS];
    int below = *hint;
    while (below > 0 && bins[below].upper_edge > x)
        below--;
    while (below < count - 2 && bins[below + 1].upper_edge <= x)
        below++;
    *hint = (uint16_t)below;
    const double edge = bins[below + 1].upper_edge;
    return (below + 2) + (x - edge) / (edge - bins[below].upper_edge);
}

static bool is_zooming(void)
{
    int zooms;
    memcpy(&zooms, to_xpoints_ + 3 * madwarp_dimensions.maxinvar, sizeof zooms);
    return zooms > 0;
}

void sample_get_x_(double *weight, double *x, int *variable, int *channel, double *lowest, double *highest)
{
    if (!madwarp_job_uses(MADWARP_FEATURE_variables) || to_random_ != 1 || is_zooming()) {
        madwarp_stock_sample_get_x(weight, x, variable, channel, lowest, highest);
        return;
    }
    const int grid = madwarp_grid_number(*variable, *channel), count = madwarp_dimensions.ng;
    const madwarp_bin *bins = madwarp_grid_bins(grid);
    grid_memory *memory = memory_of(grid);
    double first = position_of(flat_limit(&memory->peak, &memory->lower, *lowest), bins, memory->hints);
    double last = position_of(flat_limit(&memory->peak, &memory->upper, *highest), bins, memory->hints);
    if (first > last)
        first = last;

    double position;
    ntuple_(&position, &first, &last, variable, channel);
    int bin = (int)position;
    if (bin >= count) {
        bin = count - 1;
        position = count;
    }
    if (bin < 0)
        bin = 0;
    to_lastbin_[*variable - 1] = bin + 1;

    const double width = bins[bin].upper_edge - (bin ? bins[bin - 1].upper_edge : MADWARP_GRID_START);
    const double flat = bins[bin].upper_edge - width * ((bin + 1) - position);
    *x = memory->peak.kind == MADWARP_PEAK_NONE ? flat : madwarp_peak_raise(&memory->peak, flat, weight);
    *weight = *weight * width * (last - first);
    madwarp_standin_served(MADWARP_FEATURE_variables);
}
