/* The backend `auto` where there are GPU kernels.
 *
 * Opening a GPU takes longer than many jobs do. So events go to the CPU, and a thread opens the GPU only if
 * the work to come is worth it, or else when the CPU has been busy for a while. From then on each batch goes
 * to whichever should be faster. That changes no bit of a result, unless the CPU has no fused multiply-add or
 * a codelet calls libm; such a program goes to one or the other for good, by its cost alone. */
#include "backends/gpu/gpu.h"
#include "backends/gpu/turn.h"
#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Ten times what opening and closing a GPU cost, so that no job loses more than a tenth by it. */
static const double seconds_before_opening = 4;
/* One core does these in about the time that it takes to open a GPU, prepare its tasks and close it. */
static const double flops_worth_opening = 2e10;
/* A GPU that lost is tried again after the CPU has worked this many times as long. */
static const double patience = 20;
static const long flops_worth_a_gpu = 2000000;

typedef enum gpu_state { GPU_UNTRIED, GPU_OPENING, GPU_READY, GPU_GIVEN_UP } gpu_state;

typedef struct automatic {
    backend base;
    const backend *cpu;
    backend *gpu;
    gpu_choice choice;
    gpu_state state;
    pthread_t opener;
    gpu_turn turn;
    atomic_bool opener_is_done;
    host_range kept[LOCKABLE_COUNT]; /* for a GPU that opens later */
    double cpu_seconds;
    madwarp_error failure, notice;
} automatic;

typedef struct automatic_program {
    program base;
    program *on_cpu, *on_gpu;
    bool may_switch;
    double cpu_event_seconds, gpu_seconds; /* in the last batch on each */
    double cpu_seconds_since;              /* the GPU's last batch */
    size_t gpu_events;
} automatic_program;

static void *open_gpu(void *data)
{
    automatic *self = data;
    self->gpu = gpu_open(&self->choice, &self->failure);
    gpu_turn_end(&self->turn);
    atomic_store(&self->opener_is_done, true);
    return NULL;
}

static void give_up(automatic *self)
{
    self->state = GPU_GIVEN_UP;
    madwarp_error_set(&self->notice, "going on with %s alone: %s", self->cpu->name, self->failure.message);
    self->base.notice = self->notice.message;
}

static void start_opening(automatic *self, bool needs_turn)
{
    if (self->state != GPU_UNTRIED)
        return;
    const platform *vendor = self->choice.vendor;
    if (!gpu_turn_take(&self->turn, vendor ? vendor->name : "emulated") && needs_turn)
        return;
    if (pthread_create(&self->opener, NULL, open_gpu, self) == 0)
        self->state = GPU_OPENING;
    else
        gpu_turn_end(&self->turn);
}

static bool gpu_is_ready(automatic *self, bool waits)
{
    if (waits)
        start_opening(self, false);
    if (self->state == GPU_OPENING && (waits || atomic_load(&self->opener_is_done))) {
        pthread_join(self->opener, NULL);
        self->state = GPU_READY;
        if (self->gpu)
            self->gpu->keep_arrays(self->gpu, self->kept);
        else
            give_up(self);
    }
    return self->state == GPU_READY;
}

static bool prefers_gpu(automatic_program *self, const selection *events)
{
    automatic *owner = (automatic *)self->base.backend;
    const size_t count = events->count;
    const bool is_eager = owner->choice.options.automatic == AUTOMATIC_AT_ONCE;
    if (!self->may_switch)
        return self->base.flops >= flops_worth_a_gpu && gpu_is_ready(owner, true);
    const double flops_to_come =
        (double)self->base.flops * (double)events->events_to_come / events->threads + events->other_flops;
    if (flops_to_come >= flops_worth_opening || owner->cpu_seconds >= seconds_before_opening)
        start_opening(owner, true);
    if (!gpu_is_ready(owner, is_eager))
        return false;
    double batches =
        count > self->gpu_events && self->gpu_events ? (double)count / (double)self->gpu_events : 1;
    return is_eager || self->gpu_seconds * batches <= self->cpu_event_seconds * (double)count ||
           self->cpu_seconds_since > patience * self->gpu_seconds;
}

static int run_on_gpu(automatic_program *self, const selection *events)
{
    automatic *owner = (automatic *)self->base.backend;
    bool is_first = !self->on_gpu;
    if (is_first && !(self->on_gpu = owner->gpu->prepare(owner->gpu, &self->base.request, &owner->failure)))
        return -1;
    double start = backend_clock();
    int status = owner->gpu->run(self->on_gpu, events, &owner->failure);
    /* The first batch also pays for the buffers. */
    self->gpu_seconds = is_first ? 0 : backend_clock() - start;
    self->gpu_events = events->count;
    self->cpu_seconds_since = 0;
    return status;
}

static int run(program *prepared, const selection *events, madwarp_error *error)
{
    automatic_program *self = (automatic_program *)prepared;
    automatic *owner = (automatic *)prepared->backend;
    if (prefers_gpu(self, events)) {
        owner->base.name = owner->gpu->name;
        if (run_on_gpu(self, events) == 0)
            return 0;
        give_up(owner);
    }
    owner->base.name = owner->cpu->name;
    double start = backend_clock();
    int status = owner->cpu->run(self->on_cpu, events, error);
    double seconds = backend_clock() - start;
    self->cpu_event_seconds = seconds / (double)events->count;
    self->base.lone_events = self->on_cpu->lone_events;
    self->cpu_seconds_since += seconds;
    owner->cpu_seconds += seconds;
    return status;
}

static void release(program *prepared)
{
    automatic_program *self = (automatic_program *)prepared;
    self->on_cpu->backend->release(self->on_cpu);
    if (self->on_gpu)
        self->on_gpu->backend->release(self->on_gpu);
    free(self);
}

static program *prepare(const backend *base, const request *wanted, madwarp_error *error)
{
    const backend *cpu = ((const automatic *)base)->cpu;
    program *on_cpu = cpu->prepare(cpu, wanted, error);
    automatic_program *self = on_cpu ? malloc(sizeof *self) : NULL;
    if (self) {
        *self = (automatic_program){.base = {base, *wanted, on_cpu->flops, on_cpu->calls_libm, 0},
                                    .on_cpu = on_cpu,
                                    .may_switch = cpu->fuses && !on_cpu->calls_libm};
        return &self->base;
    }
    if (on_cpu) {
        cpu->release(on_cpu);
        madwarp_error_set(error, "out of memory");
    }
    return NULL;
}

/* Only the opening thread may touch the GPU until it is open. A GPU that was given up is still told, since it
 * may hold locks on the earlier arrays. */
static void keep_arrays(backend *base, const host_range kept[LOCKABLE_COUNT])
{
    automatic *self = (automatic *)base;
    memcpy(self->kept, kept, sizeof self->kept);
    if (self->state != GPU_OPENING && self->gpu)
        self->gpu->keep_arrays(self->gpu, kept);
}

static void close_backend(backend *base)
{
    automatic *self = (automatic *)base;
    if (self->state == GPU_OPENING)
        pthread_join(self->opener, NULL);
    if (self->gpu)
        self->gpu->close(self->gpu);
    free(self);
}

backend *automatic_open(const backend *cpu, const gpu_choice *choice, madwarp_error *error)
{
    automatic *self = calloc(1, sizeof *self);
    if (!self) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    self->base = (backend){.name = cpu->name,
                           .precision = cpu->precision,
                           .lanes = cpu->lanes,
                           .prepare = prepare,
                           .run = run,
                           .release = release,
                           .close = close_backend,
                           .keep_arrays = keep_arrays};
    self->cpu = cpu;
    self->choice = *choice;
    return &self->base;
}
