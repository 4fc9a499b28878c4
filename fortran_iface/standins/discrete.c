/* The `discrete` stand-in: the DiscreteSampler routines that run for every point, which choose the subprocess
 * and the helicity. They work in place on the module's own grids, where stock copies three whole grids to
 * draw one bin. A grid that is still being probed, or that has no weight, is left to stock. */
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/gfortran.h"
#include "fortran_iface/standins/standins.h"

#include <math.h>
#include <string.h>

#define MODULE(name) __asm__("__discretesampler_MOD_" name)

typedef struct bin {
    double mean, mean_square, mean_magnitude;
    int entries, id;
} bin;

typedef struct dimension {
    int mode;
    double damping_threshold, damping_power;
    int probes;
    double mean, mean_magnitude, variance, mean_square; /* sums over the bins */
    int entries;
    madwarp_fortran_array name, bins;
} dimension;

/* Points are drawn from the reference grids, and entries go into the running ones. */
extern madwarp_fortran_array reference_grids MODULE("ref_grid"), running_grids MODULE("run_grid");

typedef int index_routine(madwarp_fortran_array *grids, const char *name, int *may_lack, size_t length);
index_routine dimension_index MODULE("ds_dim_index_with_force"), madwarp_stock_ds_dim_index;

typedef int status_routine(const char *name, size_t length);
status_routine dimension_status MODULE("ds_get_dim_status"), madwarp_stock_ds_get_dim_status;

typedef void entry_routine(const char *name, int *id, double *weight, int *replaces, size_t length);
entry_routine add_entry MODULE("ds_add_entry_with_binintid"), madwarp_stock_ds_add_entry;

typedef void point_routine(const char *name, double *random, int *id, double *jacobian, const char *mode,
                           madwarp_fortran_array *factor_names, size_t length, size_t mode_length,
                           size_t factor_name_length);
point_routine get_point MODULE("ds_get_point_with_integerbinid"), madwarp_stock_ds_get_point;

/* Names have at most 17 letters, too few to pay for a call of memcmp(). */
static inline bool is_same_name(const char *one, const char *other, size_t length)
{
    enum { WORD = 8 };
    if (length < WORD)
        return memcmp(one, other, length) == 0;
    for (size_t start = 0; start < length - WORD; start += WORD)
        if (memcmp(one + start, other + start, WORD) != 0)
            return false;
    return memcmp(one + length - WORD, other + length - WORD, WORD) == 0;
}

/* madevent's four dimensions have names of four lengths, so one comparison of text confirms the match. */
static inline dimension *find_dimension(const madwarp_fortran_array *grids, const char *name, size_t length)
{
    if (!madwarp_job_uses(MADWARP_FEATURE_discrete) || grids->element_size != sizeof(dimension))
        return NULL;
    dimension *all = grids->data;
    for (size_t index = 0, count = madwarp_fortran_size(grids); index < count; index++)
        if ((size_t)all[index].name.upper == length && is_same_name(all[index].name.data, name, length))
            return &all[index];
    return NULL;
}

/* Bins are mostly visited in order, so the search starts after the last one found. */
static inline bin *find_bin(const dimension *grid, int id, size_t *cursor)
{
    bin *bins = grid->bins.data;
    const size_t count = madwarp_fortran_size(&grid->bins);
    size_t index = *cursor;
    for (size_t tried = 0; tried < count; tried++, index++) {
        index = index < count ? index : 0;
        if (bins[index].id == id) {
            *cursor = index + 1;
            return &bins[index];
        }
    }
    return NULL;
}

int dimension_index(madwarp_fortran_array *grids, const char *name, int *may_lack, size_t length)
{
    const dimension *grid = find_dimension(grids, name, length);
    return grid ? (int)(grid - (dimension *)grids->data) + 1
                : madwarp_stock_ds_dim_index(grids, name, may_lack, length);
}

int dimension_status(const char *name, size_t length)
{
    const dimension *reference = find_dimension(&reference_grids, name, length);
    if (reference && reference->entries != 0 && find_dimension(&running_grids, name, length))
        return 1;
    return madwarp_stock_ds_get_dim_status(name, length);
}

/* With a sign of -1 this takes the bin out of its grid's sums. */
static inline void count_bin(dimension *grid, const bin *counted, int sign)
{
    const int entries = counted->entries;
    grid->mean += sign * counted->mean;
    grid->mean_square += sign * counted->mean_square;
    grid->mean_magnitude += sign * counted->mean_magnitude;
    grid->variance +=
        sign * ((counted->mean_square - counted->mean * counted->mean) * entries / (entries + 1));
    grid->entries += sign * entries;
}

void add_entry(const char *name, int *id, double *weight, int *replaces, size_t length)
{
    static size_t cursor;
    dimension *grid = find_dimension(&running_grids, name, length);
    bin *found = grid ? find_bin(grid, *id, &cursor) : NULL;
    if (!found) {
        madwarp_stock_ds_add_entry(name, id, weight, replaces, length);
        return;
    }
    const double value = *weight;
    const int before = found->entries;
    count_bin(grid, found, -1);
    if (replaces && *replaces)
        *found = (bin){value, value * value, fabs(value), grid->probes, *id};
    else
        *found = (bin){(found->mean * before + value) / (before + 1),
                       (found->mean_square * before + value * value) / (before + 1),
                       (found->mean_magnitude * before + fabs(value)) / (before + 1), before + 1, *id};
    count_bin(grid, found, 1);
    madwarp_standin_served(MADWARP_FEATURE_discrete);
}

/* Raises the weights that are far below the average, so that they are still probed. Returns the new sum. */
static double damp(double *weights, size_t count, double sum, const dimension *running)
{
    const double average = sum / (double)count, threshold = running->damping_threshold;
    for (size_t index = 0; threshold > 0 && average > 0 && index < count; index++)
        if (weights[index] / average < threshold) {
            sum -= weights[index];
            weights[index] =
                pow(weights[index] / (threshold * average), running->damping_power) * threshold * average;
            sum += weights[index];
        }
    return sum;
}

/* A bin's chance is its mean magnitude, times that of its namesake in `factor_grid` if there is one. */
static bool draw(const dimension *reference, const dimension *running, const dimension *factor_grid,
                 double random, int *id, double *jacobian)
{
    const bin *bins = reference->bins.data;
    const size_t count = madwarp_fortran_size(&reference->bins);
    if (count == 0)
        return false;
    double weights[count], factors[count];
    for (size_t index = 0; index < count; index++) {
        weights[index] = bins[index].mean_magnitude;
        factors[index] = 1;
    }
    double sum = damp(weights, count, reference->mean_magnitude, running);
    if (factor_grid) {
        sum = 0;
        for (size_t index = 0, cursor = 0; index < count; index++) {
            const bin *namesake = find_bin(factor_grid, bins[index].id, &cursor);
            if (!namesake)
                return false;
            factors[index] = namesake->mean_magnitude;
            sum += factors[index] * weights[index];
        }
    }
    double bound = 0;
    for (size_t index = 0; sum != 0 && index < count; index++) {
        const double chance = weights[index] * (factors[index] / sum);
        bound += chance;
        if (random < bound) {
            *id = bins[index].id;
            *jacobian = 1 / chance;
            return true;
        }
    }
    return false;
}

void get_point(const char *name, double *random, int *id, double *jacobian, const char *mode,
               madwarp_fortran_array *factor_names, size_t length, size_t mode_length,
               size_t factor_name_length)
{
    const dimension *reference = find_dimension(&reference_grids, name, length);
    const dimension *running = find_dimension(&running_grids, name, length), *factor_grid = NULL;
    const size_t factor_count = factor_names ? madwarp_fortran_size(factor_names) : 0;
    if (factor_count == 1)
        factor_grid = find_dimension(&running_grids, factor_names->data, factor_name_length);
    const bool is_by_magnitude = !mode || (mode_length == 4 && memcmp(mode, "norm", 4) == 0);
    if (reference && running && reference->entries != 0 && is_by_magnitude &&
        (factor_grid || !factor_names) && draw(reference, running, factor_grid, *random, id, jacobian))
        madwarp_standin_served(MADWARP_FEATURE_discrete);
    else
        madwarp_stock_ds_get_point(name, random, id, jacobian, mode, factor_names, length, mode_length,
                                   factor_name_length);
}
