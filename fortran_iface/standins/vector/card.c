/* Moves the vector sampler to the GPU in a job whose matrix elements are there already, and that has enough
 * trials ahead of it. The card gives the CPU's bits, so neither the move nor its time changes an event. */
#include "fortran_iface/standins/vector/card.h"

#include "base/error.h"
#include "fortran_iface/host/job.h"
#include "physics/phase_space/gpu.h"

/* One core maps these in several times as long as loading the kernel and pinning its results take. */
static const double trials_worth_moving = 2e5;

/* A card that serves other jobs too may keep each batch waiting. After this many in a row that the CPU would
 * have done sooner, the sampler goes back. */
enum { MOST_SLOW_BATCHES = 3 };

/* With an odd number of warps, the rows of one do not compete for a set of the cache. */
enum { BATCH_TRIALS = 513 * MADWARP_SAMPLER_WARP };

/* A build has only those of its own GPUs. */
#define DECLARE_IMAGE(name, built) extern const char madwarp_sampler_for_##name[] __attribute__((weak));
EACH_GPU(DECLARE_IMAGE)

static struct {
    enum { UNWANTED, WANTED, OPEN, GIVEN_UP } state;
    const char *vendor;
    device *card;
    madwarp_gpu_sampler sampler;
    bool has_channel;
    double cpu_warp_seconds;
    int slow_batches;
    long trials;
} job;

static const void *image_for(const char *vendor)
{
#define IMAGE_IF_NAMED(name, built) strcmp(vendor, #name) == 0 ? madwarp_sampler_for_##name:
    return EACH_GPU(IMAGE_IF_NAMED) NULL;
}

void madwarp_card_offer(const char *vendor, double trials_to_come)
{
    if (job.state == UNWANTED && trials_to_come >= trials_worth_moving && image_for(vendor)) {
        job.state = WANTED;
        job.vendor = vendor;
    }
}

void madwarp_card_forget_channel(void)
{
    job.has_channel = false;
}

static void close_card(void)
{
    if (job.card) {
        madwarp_gpu_sampler_close(&job.sampler);
        job.card->close(job.card);
    }
    job.card = NULL;
    job.state = GIVEN_UP;
}

static int open_card(const madwarp_channel *channel, const madwarp_stream *stream, madwarp_trials *spare,
                     madwarp_error *error)
{
    const double start = backend_clock();
    madwarp_trials_draw(spare, stream, 0, madwarp_channel_variables(channel));
    madwarp_trials_map(spare, channel);
    job.cpu_warp_seconds = backend_clock() - start;
    const device_module module = madwarp_gpu_sampler_module(image_for(job.vendor));
    job.state = OPEN;
    job.has_channel = true;
    job.card = madwarp_device_open(job.vendor, &module, error);
    return job.card ? madwarp_gpu_sampler_open(&job.sampler, job.card, channel, BATCH_TRIALS, error) : -1;
}

static int run_batch(const madwarp_stream *stream, uint64_t first, madwarp_error *error)
{
    const double start = backend_clock();
    if (madwarp_gpu_sampler_run(&job.sampler, stream, first, true, error) != 0)
        return -1;
    const double warp_seconds = (backend_clock() - start) * MADWARP_SAMPLER_WARP / BATCH_TRIALS;
    job.slow_batches = warp_seconds > job.cpu_warp_seconds ? job.slow_batches + 1 : 0;
    return job.slow_batches < MOST_SLOW_BATCHES ? 0 : madwarp_error_set(error, "the GPU is too busy");
}

bool madwarp_card_makes(madwarp_trials *warp, const madwarp_channel *channel, const madwarp_stream *stream,
                        uint64_t first)
{
    if (job.state != WANTED && job.state != OPEN)
        return false;
    madwarp_error error;
    if ((job.state == WANTED && open_card(channel, stream, warp, &error) != 0) ||
        (!job.has_channel && madwarp_gpu_sampler_set_channel(&job.sampler, channel, &error) != 0) ||
        (!madwarp_gpu_sampler_holds(&job.sampler, first) && run_batch(stream, first, &error) != 0)) {
        madwarp_job_log("vector sampling: going on with the CPU: %s", error.message);
        close_card();
        return false;
    }
    job.has_channel = true;
    madwarp_gpu_sampler_take(&job.sampler, channel, first, warp);
    job.trials += MADWARP_SAMPLER_WARP;
    return true;
}

void madwarp_card_report(void)
{
    if (job.trials)
        madwarp_job_log("vector sampling: %ld trials made on %s", job.trials, job.vendor);
    close_card();
}
