/* The `discrete` stand-in: the DiscreteSampler routines that run for every trial, which choose the subprocess
 * and the helicity. They work in place on the module's own grids, where stock copies three whole grids to
 * draw one bin. A grid that is still being probed, or that has no weight, is left to stock. */
#include "fortran_iface/standins/discrete.h"

#include "fortran_iface/host/gfortran.h"
#include "fortran_iface/standins/standins.h"
#include "physics/sampling/discrete.h"

#include <string.h>

#define MODULE(name) __asm__("__discretesampler_MOD_" name)

/* The module's SampledDimension. */
typedef struct dimension {
    int mode;
    madwarp_discrete_damping damping;
    int probes;
    madwarp_discrete_totals totals;
    madwarp_fortran_array name, bins;
} dimension;

/* Choices are drawn from the reference grids, and entries go into the running ones. */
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

static madwarp_discrete_bins bins_of(const dimension *grid)
{
    return (madwarp_discrete_bins){grid->bins.data, madwarp_fortran_size(&grid->bins)};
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
    if (reference && reference->totals.entries != 0 && find_dimension(&running_grids, name, length))
        return 1;
    return madwarp_stock_ds_get_dim_status(name, length);
}

static size_t cursor;

/* The grid of factors, once DSIG has named it in this trial. */
static struct {
    bool are_expected;
    const char *name;
    dimension *grid;
} estimates;

void madwarp_discrete_expect_estimates(bool are_expected)
{
    estimates.are_expected = are_expected;
    estimates.name = NULL;
}

__attribute__((noinline)) static void add_with_totals(const char *name, int *id, double *weight,
                                                      int *replaces, size_t length)
{
    dimension *grid = find_dimension(&running_grids, name, length);
    madwarp_discrete_bin *found = grid ? madwarp_discrete_find(bins_of(grid), *id, &cursor) : NULL;
    if (!found) {
        madwarp_stock_ds_add_entry(name, id, weight, replaces, length);
        return;
    }
    madwarp_discrete_replace(&grid->totals, found,
                             replaces && *replaces ? madwarp_discrete_constant(*id, grid->probes, *weight)
                                                   : madwarp_discrete_with(found, *weight));
    madwarp_standin_served(MADWARP_FEATURE_discrete);
}

void add_entry(const char *name, int *id, double *weight, int *replaces, size_t length)
{
    if (estimates.are_expected && replaces && *replaces) {
        if (name != estimates.name)
            estimates.grid = find_dimension(&running_grids, name, length);
        estimates.name = name;
        madwarp_discrete_bin *found =
            estimates.grid ? madwarp_discrete_find(bins_of(estimates.grid), *id, &cursor) : NULL;
        if (found) {
            *found = madwarp_discrete_constant(*id, estimates.grid->probes, *weight);
            madwarp_standin_served(MADWARP_FEATURE_discrete);
            return;
        }
    }
    add_with_totals(name, id, weight, replaces, length);
}

static bool draw(const dimension *reference, const dimension *running, const dimension *factor_grid,
                 double random, int *id, double *jacobian)
{
    const madwarp_discrete_bins factors = factor_grid ? bins_of(factor_grid) : (madwarp_discrete_bins){0};
    madwarp_discrete_choice choice;
    if (!madwarp_discrete_draw(bins_of(reference), reference->totals.mean_magnitude, running->damping,
                               factor_grid ? &factors : NULL, random, &choice))
        return false;
    *id = choice.id;
    *jacobian = choice.jacobian;
    return true;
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
    if (reference && running && reference->totals.entries != 0 && is_by_magnitude &&
        (factor_grid || !factor_names) && draw(reference, running, factor_grid, *random, id, jacobian))
        madwarp_standin_served(MADWARP_FEATURE_discrete);
    else
        madwarp_stock_ds_get_point(name, random, id, jacobian, mode, factor_names, length, mode_length,
                                   factor_name_length);
}
