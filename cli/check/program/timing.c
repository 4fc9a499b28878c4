/* Times the directory's Fortran and each candidate on one sample. */
#include "cli/check/program/modes.h"

#include "bridge/measure.h"
#include "plan/backends.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The sides take turns, and each keeps its best round, so that other work on the machine hits all alike. */
enum { ROUNDS = 5 };

/* A warp of any backend divides this. */
enum { LEAST_BATCH = 32 };

/* What is timed. Without a bridge it is the Fortran. */
typedef struct side {
    const candidate *of;
    size_t next_event;
    double rate, rate_if_kept, rate_on_device;
} side;

/* A GPU works while the thread waits, so it gets the wall clock. */
static double now(const side *self)
{
    const char *backend = self->of->bridge ? madwarp_bridge_backend(self->of->bridge) : "";
    bool waits = backend_is_gpu(backend);
    struct timespec time;
    clock_gettime(waits ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static madwarp_batch batch_of(const sample *events, const madwarp_batch *outputs, size_t first, size_t count)
{
    madwarp_batch batch = sample_batch(events, first, count);
    batch.matrix_elements = outputs->matrix_elements;
    batch.helicities = outputs->helicities;
    batch.colours = outputs->colours;
    return batch;
}

static void measure_on_device(side *self, const madwarp_batch *batch, double seconds)
{
    madwarp_error error;
    int repeats = 1 + (int)(self->rate_on_device * seconds / (double)batch->event_count);
    double elapsed = madwarp_bridge_time_on_device(self->of->bridge, batch, repeats, &error);
    if (elapsed < 0)
        harness_fail("%s", error.message);
    if (elapsed > 0)
        self->rate_on_device = fmax(self->rate_on_device, repeats * (double)batch->event_count / elapsed);
}

/* Each call takes the next events of the sample, and starts again at its end. The Fortran's couplings are set
 * once, since a bridge gets its own ready-made. */
static void evaluate(side *self, const sample *events, const madwarp_batch *outputs, size_t count)
{
    size_t first = self->next_event + count <= events->count ? self->next_event : 0;
    self->next_event = first + count;
    if (self->of->bridge) {
        madwarp_batch batch = batch_of(events, outputs, first, count);
        candidate_evaluate(self->of, &batch);
        return;
    }
    for (size_t event = first; event < first + count; event++)
        host_evaluate(sample_momenta(events, event), events->configs[event], 0,
                      events->helicity_randoms[event]);
}

static double best_rate(side *self, double so_far, const sample *events, const madwarp_batch *outputs,
                        size_t batch, double seconds)
{
    /* Reading the clock can cost as much as a small batch, so it is read only a few times. */
    size_t calls = 1 + (size_t)(so_far * seconds / (double)batch / 4);
    double start = now(self), elapsed = 0, done = 0;
    do {
        for (size_t call = 0; call < calls; call++)
            evaluate(self, events, outputs, batch);
        done += (double)(calls * batch);
        elapsed = now(self) - start;
    } while (elapsed <= seconds);
    return fmax(so_far, done / elapsed);
}

static void measure(side *self, const sample *events, const madwarp_batch *outputs, size_t batch,
                    double seconds)
{
    if (!batch || !self->of->bridge) {
        size_t least = self->of->bridge ? LEAST_BATCH : 1;
        batch = least * (1 + (size_t)(self->rate * seconds / (double)least));
        batch = batch < events->count ? batch : events->count;
    }
    self->rate = best_rate(self, self->rate, events, outputs, batch, seconds);
    if (!self->of->bridge)
        return;
    const madwarp_batch whole = batch_of(events, outputs, 0, batch);
    measure_on_device(self, &whole, seconds);
    if (self->rate_on_device > 0) {
        madwarp_bridge_keep_arrays(self->of->bridge, events->count, events->momenta, events->parameters);
        self->rate_if_kept = best_rate(self, self->rate_if_kept, events, outputs, batch, seconds);
        madwarp_bridge_keep_arrays(self->of->bridge, 0, NULL, NULL);
    }
}

int harness_time(const sample *events, const candidate *candidates, const timing_options *options)
{
    const madwarp_batch outputs = {.matrix_elements = harness_allocate(events->count, sizeof(double)),
                                   .helicities = harness_allocate(events->count, sizeof(int)),
                                   .colours = harness_allocate(events->count, sizeof(int))};
    size_t count = 0;
    host_set_channel_strategy(options->sde_strategy, -1);
    for (madwarp_error error; candidates[count].bridge; count++)
        if (madwarp_bridge_set_channel_strategy(candidates[count].bridge, options->sde_strategy, -1,
                                                &error) != 0)
            harness_fail("%s", error.message);

    side *sides = harness_allocate(count + 1, sizeof *sides);
    for (size_t i = 0; i <= count; i++)
        sides[i].of = &candidates[i];
    /* The first round only warms up. */
    for (int round = 0; round <= ROUNDS; round++)
        for (size_t i = 0; i <= count; i++)
            measure(&sides[i], events, &outputs, options->batch, round ? options->seconds / ROUNDS : 0);

    printf("%s fortran double %.6g 0\n", subject.name, sides[count].rate);
    for (const side *timed = sides; timed->of->bridge; timed++) {
        const candidate *of = timed->of;
        long flops = madwarp_bridge_count(of->bridge, MADWARP_COUNT_FLOPS);
        printf("%s %s %s %.6g %ld%s\n", subject.name, of->name, of->precision, timed->rate, flops,
               of->is_automatic ? " auto" : "");
        if (timed->rate_if_kept > 0)
            printf("%s %s@kept %s %.6g %ld\n", subject.name, of->name, of->precision, timed->rate_if_kept,
                   flops);
        if (timed->rate_on_device > 0)
            printf("%s %s@device %s %.6g %ld\n", subject.name, of->name, of->precision, timed->rate_on_device,
                   flops);
    }
    return 0;
}
