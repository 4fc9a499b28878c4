/* Times the directory's Fortran and each bridge on one sample. */
#include "harness/modes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The sides take turns, and each keeps its best round, so that other work on the machine hits all alike. */
enum { ROUNDS = 5 };

/* A warp of any backend divides this. */
enum { LEAST_BATCH = 32 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The couplings are set once: a bridge gets its own ready-made too. */
static void evaluate(const sample *events, madwarp_bridge *bridge, const madwarp_batch *batch)
{
    if (bridge)
        sample_evaluate(bridge, batch);
    for (size_t event = 0; !bridge && event < batch->event_count; event++)
        host_evaluate(events->momenta + event * 4 * (size_t)events->sizes.legs, events->configs[event], 0,
                      events->helicity_randoms[event]);
}

/* A slow side gets as much of the sample as fits the time. A NULL bridge stands for the Fortran. */
static double measure(const sample *events, madwarp_bridge *bridge, madwarp_batch batch, double last_rate,
                      double seconds)
{
    size_t fitting = LEAST_BATCH * (1 + (size_t)(last_rate * seconds / LEAST_BATCH));
    batch.event_count = fitting < events->count ? fitting : events->count;
    double start = now(), elapsed = 0, done = 0;
    do {
        evaluate(events, bridge, &batch);
        done += (double)batch.event_count;
        elapsed = now() - start;
    } while (elapsed < seconds);
    return done / elapsed;
}

int harness_time(const sample *events, madwarp_bridge **bridges, int sde_strategy, double seconds)
{
    madwarp_batch batch = sample_batch(events, events->count);
    batch.matrix_elements = harness_allocate(events->count, sizeof(double));
    batch.helicities = harness_allocate(events->count, sizeof(int));
    batch.colours = harness_allocate(events->count, sizeof(int));
    size_t count = 0;
    host_set_channel_strategy(sde_strategy, -1);
    for (; bridges[count]; count++)
        sample_set_strategy(bridges[count], sde_strategy, -1);

    double *rates = harness_allocate(count + 1, sizeof(double));
    for (int round = 0; round <= ROUNDS; round++)
        for (size_t i = 0; i <= count; i++)
            rates[i] =
                fmax(rates[i], measure(events, bridges[i], batch, rates[i], round ? seconds / ROUNDS : 0));

    printf("%s fortran double %.6g 0\n", subject.name, rates[count]);
    for (size_t i = 0; i < count; i++) {
        const char *backend = madwarp_bridge_backend(bridges[i]);
        printf("%s %s %s %.6g %ld%s\n", subject.name, backend, subject.precision, rates[i],
               madwarp_bridge_count(bridges[i], MADWARP_COUNT_FLOPS),
               strcmp(backend, madwarp_bridge_backend(events->facts)) == 0 ? " auto" : "");
    }
    return 0;
}
