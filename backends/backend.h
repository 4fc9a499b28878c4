/* What a backend does for the bridge. */
#ifndef MADWARP_BACKENDS_BACKEND_H
#define MADWARP_BACKENDS_BACKEND_H

#include "backends/conjugates.h"
#include "plan/load.h"
#include "plan/process.h"

#include <time.h>

/* What a program is made for. The bridge keeps all that this points to unchanged while the program lives. */
typedef struct request {
    const plan *plan;
    const void *codelets;
    plan_strategy strategy;
    bool weighs_channels;
    const uint32_t *helicities; /* the live ones, in rising order */
    uint32_t live_count;
    /* How many of them, from the first on, are computed. With parity that is half, and each of the others has
     * the squares of the one as far from the other end. */
    uint32_t helicity_count;
    const conjugate *conjugates; /* of each value, or NULL */
} request;

/* Work for the host that a backend may do while it waits for a device. `run` does it for the events before
 * `end`. */
typedef struct errand {
    void (*run)(struct errand *self, size_t end);
} errand;

/* Some events of a batch that the bridge has checked, with the settings that may change between calls. */
typedef struct selection {
    const madwarp_batch *batch;
    const size_t *events; /* NULL for the first `count` */
    size_t count;
    const double *helicity_weights;
    double tmin;
    int threads;
    size_t events_to_come; /* after this batch, as far as the caller has said */
    double other_flops;    /* see madwarp_bridge_expect_flops() */
    errand *errand;        /* or NULL */
} selection;

/* The arrays that a GPU may read where they lie: the momenta, and then the parameters. */
enum { LOCKABLE_COUNT = 2 };

/* Some of the caller's memory. The size is in bytes, and 0 for none. */
typedef struct host_range {
    const void *start;
    size_t size;
} host_range;

typedef struct backend backend;

/* A backend's own state follows this. */
typedef struct program {
    const backend *backend;
    request request;
    long flops;
    bool calls_libm;    /* whose functions round differently on a GPU */
    size_t lone_events; /* those that have had helicity lanes */
} program;

struct backend {
    const char *name, *precision;
    const char *codelet_precision; /* NULL if it needs no compiled codelets */
    int lanes;
    program *(*prepare)(const backend *self, const request *wanted, madwarp_error *error);
    int (*run)(program *prepared, const selection *events, madwarp_error *error);
    void (*release)(program *prepared);
    bool fuses; /* whether it has a fused multiply-add */

    /* Only where each bridge has a backend of its own. */
    void (*close)(backend *self);
    void (*keep_arrays)(backend *self, const host_range kept[LOCKABLE_COUNT]);
    double (*time_on_device)(program *prepared, const selection *events, int repeats, madwarp_error *error);
    const char *notice; /* for madwarp_bridge_notice() */
};

static inline double backend_clock(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Finds the backend that madwarp_bridge_create() is asked for, and the process's codelets for it. */
const backend *backend_choose(const madwarp_process *process, const char *name, const char *precision,
                              const void **codelets, madwarp_error *error);

static inline size_t selection_event(const selection *self, size_t position)
{
    return self->events ? self->events[position] : position;
}

#endif
