/* The hook on SAMPLE_FULL, which is the whole integration: starts madwarp before it, and reports after it. */
#include "base/counters.h"
#include "fortran_iface/driver/driver.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/heap.h"
#include "fortran_iface/host/job.h"
#include "fortran_iface/standins/standins.h"
#include "plan/backends.h"

#include <string.h>
#include <sys/resource.h>

/* Only a release with a vector loop has the last argument. */
typedef void integration_routine(int *ndim, int *ncall, int *itmax, int *itmin, void *dsig, int *ninvar,
                                 int *nconfigs, int *vecsize_used);
integration_routine sample_full_, madwarp_stock_sample_full;

/* Enough to fill the lanes of each of a dozen subprocesses, and few enough for their saved state to stay in
 * cache.
 */
enum { USUAL_BATCH = 512, GPU_BATCH = 4096 };

enum { KB_IN_MB = 1024 };

typedef struct shape {
    long warp_size, nb_warp;
} shape;

static void describe(const madwarp_settings *settings, const char *backend, shape batch)
{
    madwarp_job_remark(MADWARP_REMARK_VERSION,
                       "%s, backend %s, precision %s, warp_size %ld, nb_warp %ld, driver %s",
                       madwarp_version(), backend,
                       strcmp(backend, "fortran") != 0 ? settings->of[MADWARP_KEY_PRECISION].value : "double",
                       batch.warp_size, batch.nb_warp, settings->of[MADWARP_KEY_DRIVER].value);
    madwarp_job_summary.precision = madwarp_settings_precision(settings);
    madwarp_job_summary.sampling =
        madwarp_host.refusals[MADWARP_FEATURE_sampling] ? "stock" : settings->of[MADWARP_KEY_SAMPLING].value;
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        if (strcmp(settings->of[key].origin, "default") != 0)
            madwarp_job_log("setting: %s is %s, from %s", madwarp_settings_name(key), settings->of[key].value,
                            settings->of[key].origin);
    if (madwarp_host.refusals[MADWARP_FEATURE_sampling] &&
        madwarp_settings_is(settings, MADWARP_KEY_SAMPLING, "vector"))
        madwarp_job_remark(MADWARP_REMARK_STOCK, "the job keeps stock's sampling: %s",
                           madwarp_host.refusals[MADWARP_FEATURE_sampling]);
    for (madwarp_feature feature = MADWARP_FIRST_STANDIN; feature < MADWARP_FEATURE_COUNT; feature++)
        if (madwarp_host.refusals[feature] && madwarp_settings_wants(settings, feature))
            madwarp_job_remark(MADWARP_REMARK_STOCK, "the stand-in %s is off: %s",
                               madwarp_feature_name(feature), madwarp_host.refusals[feature]);
}

/* The arrays of madevent's own loop were sized when it was compiled, so a job can only use fewer warps. */
static shape start_host_loop(const madwarp_settings *settings, madwarp_pipeline *pipeline, int *vecsize_used)
{
    const long warp_size = madwarp_settings_count(settings, MADWARP_KEY_WARP_SIZE);
    const long nb_warp = madwarp_settings_count(settings, MADWARP_KEY_NB_WARP);
    if (warp_size && warp_size != madwarp_host.warp_size)
        madwarp_job_fail("vector_size is %ld, and madevent's own loop was compiled for %ld: launch with the "
                         "settings that the jobs get",
                         warp_size, madwarp_host.warp_size);
    if (nb_warp && nb_warp * madwarp_host.warp_size < *vecsize_used)
        *vecsize_used = (int)(nb_warp * madwarp_host.warp_size);
    madwarp_driver_start(pipeline, 0);
    return (shape){madwarp_host.warp_size, *vecsize_used / madwarp_host.warp_size};
}

static const char *obstacle_to_batches(void)
{
    if (!to_matrix_.multi_channel || to_determine_zero_hel_)
        return "the job runs without multichannel weights";
    if (madwarp_host.refusals[MADWARP_FEATURE_batches])
        return madwarp_host.refusals[MADWARP_FEATURE_batches];
    const int *zooms = madwarp_host_address("to_zoomchoice");
    if (zooms && *zooms)
        return "the job zooms in on large weights";
    return !madwarp_host.is_grouped && !madwarp_host_block_find("dsig.nfact")
               ? "the symmetry factor of DSIG was not found"
               : NULL;
}

static int usual_batch(const char *backend)
{
    return backend_is_gpu(backend) ? GPU_BATCH : USUAL_BATCH;
}

static shape start_driver(const madwarp_settings *settings, madwarp_pipeline *pipeline)
{
    if (madwarp_host.warp_size * madwarp_host.nb_warp > 1)
        madwarp_job_fail(
            "madevent was compiled for madwarp_driver=madevent: launch with the settings that the "
            "jobs get");
    const madwarp_pipeline_summary kernels = madwarp_pipeline_summarise(pipeline);
    const bool has_kernels = strcmp(kernels.backend, "fortran") != 0;
    shape batch = {madwarp_settings_count(settings, MADWARP_KEY_WARP_SIZE),
                   madwarp_settings_count(settings, MADWARP_KEY_NB_WARP)};
    if (!batch.warp_size)
        batch.warp_size = kernels.lanes;
    const bool has_usual_size = !batch.nb_warp;
    if (has_usual_size)
        batch.nb_warp = has_kernels ? (usual_batch(kernels.backend) - 1) / batch.warp_size + 1 : 1;
    if (obstacle_to_batches()) {
        madwarp_job_remark(MADWARP_REMARK_UNBATCHED, "events run one at a time, which is slower: %s",
                           obstacle_to_batches());
        madwarp_driver_start(pipeline, 0);
        return (shape){1, 1};
    }
    /* With kernels even a batch of one is served, so that fast-math in DSIGn cannot make it differ. */
    const size_t events = (size_t)batch.warp_size * (size_t)batch.nb_warp;
    madwarp_driver_start(pipeline, events > 1 || has_kernels ? events : 0);
    if (has_usual_size)
        madwarp_driver_enlarge_on_gpu(GPU_BATCH);
    return batch;
}

static madwarp_pipeline *start(int *vecsize_used)
{
    const madwarp_settings *settings = madwarp_job_settings();
    madwarp_job_show_notice();
    madwarp_heap_reserve();
    madwarp_pipeline *pipeline = madwarp_pipeline_open();
    const shape batch = madwarp_settings_is(settings, MADWARP_KEY_DRIVER, "madevent")
                            ? start_host_loop(settings, pipeline, vecsize_used)
                            : start_driver(settings, pipeline);
    describe(settings, madwarp_pipeline_summarise(pipeline).backend, batch);
    return pipeline;
}

static void report(madwarp_pipeline_summary kernels, madwarp_driver_summary driver)
{
    madwarp_job_summary.has_counts = true;
    madwarp_job_summary.on_kernels = kernels.on_kernels;
    madwarp_job_summary.in_fortran = kernels.in_fortran;
    madwarp_job_log(
        "%ld matrix elements on kernels, %ld in Fortran; %ld events in %ld batches, %ld rolled back; "
        "ended on %s",
        kernels.on_kernels, kernels.in_fortran, driver.events + kernels.warp_events,
        driver.batches + kernels.warp_batches, driver.rolled_back, kernels.backend);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    madwarp_job_log("%ld trials in those batches; peak memory %ld MB", driver.trials + kernels.warp_events,
                    usage.ru_maxrss / KB_IN_MB);
}

void sample_full_(int *ndim, int *ncall, int *itmax, int *itmin, void *dsig, int *ninvar, int *nconfigs,
                  int *vecsize_used)
{
    const bool has_vector_loop = madwarp_host_release()->has_vector_loop;
    int events_used = has_vector_loop ? *vecsize_used : 1;
    madwarp_pipeline *pipeline = start(&events_used);
    madwarp_driver_expect(*itmin);
    madwarp_counters_start();
    madwarp_stock_sample_full(ndim, ncall, itmax, itmin, dsig, ninvar, nconfigs,
                              has_vector_loop ? &events_used : vecsize_used);
    report(madwarp_pipeline_summarise(pipeline), madwarp_driver_stop());
    madwarp_standins_report();
    madwarp_pipeline_close(pipeline);
}
