/* The hook on SAMPLE_FULL, which is the whole integration: starts madwarp before it, and reports after it. */
#include "fortran_iface/madevent/commons.h"
#include "fortran_iface/madevent/driver.h"
#include "fortran_iface/madevent/job.h"
#include "fortran_iface/madevent/matrix.h"

#include <string.h>

typedef void integration_routine(int *ndim, int *ncall, int *itmax, int *itmin, void *dsig, int *ninvar,
                                 int *nconfigs);
integration_routine sample_full_, madwarp_stock_sample_full;

/* Enough to fill the lanes of each of a dozen subprocesses, and few enough for the records to stay in cache.
 */
enum { USUAL_BATCH = 512 };

static void start(void)
{
    const madwarp_settings *settings = madwarp_job_settings();
    madwarp_matrix_start();
    const madwarp_matrix_summary *kernels = madwarp_matrix_summarise();
    const bool has_kernels = strcmp(kernels->backend, "fortran") != 0;

    long warp_size = madwarp_settings_count(settings, MADWARP_KEY_WARP_SIZE);
    long nb_warp = madwarp_settings_count(settings, MADWARP_KEY_NB_WARP);
    if (!warp_size)
        warp_size = kernels->lanes;
    if (!nb_warp)
        nb_warp = has_kernels ? (USUAL_BATCH + warp_size - 1) / warp_size : 1;

    const char *unbatched = madwarp_host.refusals[MADWARP_FEATURE_run_ahead];
    if (!unbatched && (!to_matrix_.multi_channel || to_determine_zero_hel_))
        unbatched = "the job runs without multichannel weights";
    if (unbatched)
        warp_size = nb_warp = 1;
    madwarp_job_log("version %s, backend %s, precision %s, warp_size %ld, nb_warp %ld", madwarp_version(),
                    kernels->backend, has_kernels ? settings->of[MADWARP_KEY_PRECISION].value : "double",
                    warp_size, nb_warp);
    if (unbatched)
        madwarp_job_warn("unbatched: events run one at a time, which is slower: %s", unbatched);
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        if (strcmp(settings->of[key].origin, "default") != 0)
            madwarp_job_log("setting: %s is %s, from %s", madwarp_settings_name(key), settings->of[key].value,
                            settings->of[key].origin);
    for (madwarp_feature feature = MADWARP_FIRST_STANDIN; feature < MADWARP_FEATURE_COUNT; feature++)
        if (madwarp_host.refusals[feature] && madwarp_settings_wants(settings, feature))
            madwarp_job_log("stock: the stand-in %s is off: %s", madwarp_feature_name(feature),
                            madwarp_host.refusals[feature]);
    madwarp_driver_start((size_t)warp_size * (size_t)nb_warp);
}

static void report(void)
{
    const madwarp_matrix_summary *kernels = madwarp_matrix_summarise();
    const madwarp_driver_summary *driver = madwarp_driver_summarise();
    madwarp_job_log(
        "%ld matrix elements on kernels, %ld in Fortran; %ld events in %ld batches, %ld rolled back",
        kernels->on_kernels, kernels->in_fortran, driver->events, driver->batches, driver->rolled_back);
}

void sample_full_(int *ndim, int *ncall, int *itmax, int *itmin, void *dsig, int *ninvar, int *nconfigs)
{
    start();
    madwarp_stock_sample_full(ndim, ncall, itmax, itmin, dsig, ninvar, nconfigs);
    report();
}
