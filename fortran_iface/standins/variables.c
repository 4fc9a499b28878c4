/* The `variables` stand-in: SAMPLE_GET_X, which draws one integration variable between two limits, and
 * UNTRANSPOLE. Stock finds both limits in the grid by bisection, and then the point too, to check itself. */
#include "fortran_iface/host/vegas.h"
#include "fortran_iface/standins/standins.h"

typedef void variable_routine(double *weight, double *x, int *variable, int *channel, double *lowest,
                              double *highest);
variable_routine sample_get_x_, madwarp_stock_sample_get_x;
void ntuple_(double *number, double *lowest, double *highest, int *variable, int *channel);
typedef void peak_routine(const double *pole, const double *width, double *flat, double *peaked,
                          double *weight);
peak_routine transpole_, untranspole_, madwarp_stock_untranspole;

extern double to_xpoints_[];
extern int to_random_;

typedef struct limit {
    double peaked, flat;
} limit;

typedef struct grid_memory {
    madwarp_peak peak;
    limit lower, upper; /* the last ones, since many never change */
    madwarp_bin_hints hints;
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

static double raise_peak(const madwarp_peak *peak, double flat, double *weight)
{
    double peaked = flat;
    if (peak->kind != MADWARP_PEAK_NONE && !madwarp_peak_raise(peak, flat, &peaked, weight))
        transpole_(&peak->pole, &peak->given_width, &flat, &peaked, weight);
    return peaked;
}

static double flatten_peak(const madwarp_peak *peak, double peaked)
{
    double flat;
    if (!madwarp_peak_flatten(peak, peaked, &flat))
        madwarp_stock_untranspole(&peak->pole, &peak->given_width, &flat, &peaked, &(double){1});
    return flat;
}

static double flat_limit(const madwarp_peak *peak, limit *last, double peaked)
{
    if (peak->kind == MADWARP_PEAK_NONE)
        return peaked;
    if (peaked != last->peaked)
        *last = (limit){peaked, flatten_peak(peak, peaked)};
    return last->flat;
}

/* NZOOM follows three arrays of MAXINVAR reals in COMMON /TO_XPOINTS/. */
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
    double first = madwarp_grid_position(bins, count, flat_limit(&memory->peak, &memory->lower, *lowest),
                                         &memory->hints);
    double last = madwarp_grid_position(bins, count, flat_limit(&memory->peak, &memory->upper, *highest),
                                        &memory->hints);
    if (first > last)
        first = last;

    double position;
    ntuple_(&position, &first, &last, variable, channel);
    const madwarp_grid_point point = madwarp_grid_point_at(bins, count, position);
    to_lastbin_[*variable - 1] = point.bin + 1;
    *x = raise_peak(&memory->peak, point.x, weight);
    *weight = *weight * point.bin_width * (last - first);
    madwarp_standin_served(MADWARP_FEATURE_variables);
}

/* SAMPLE_PUT_POINT flattens every peak of every event again, with no use for the Jacobian. It passes entries
 * of SPOLE and SWIDTH themselves, so their address tells whose peak it is. */
void untranspole_(const double *pole, const double *width, double *flat, double *peaked, double *weight)
{
    enum { REMEMBERED = 64 };
    static madwarp_peak peaks[REMEMBERED];
    const uintptr_t index = ((uintptr_t)pole - (uintptr_t)to_brietwigner_) / sizeof *pole;
    if (!madwarp_job_uses(MADWARP_FEATURE_variables) || *weight != 0 || !(*width > 0) ||
        index >= REMEMBERED || width != pole + madwarp_dimensions.maxinvar) {
        madwarp_stock_untranspole(pole, width, flat, peaked, weight);
        return;
    }
    madwarp_peak_update(&peaks[index], (int)index + 1);
    *flat = flatten_peak(&peaks[index], *peaked);
}
