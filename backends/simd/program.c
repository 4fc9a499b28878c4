/* Splits a batch into warps, one event to a lane, and owns the schedule and scratch memory that they use. */
#include "backends/simd/simd.h"
#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SCRATCH_ALIGNMENT = 128, HUGE_PAGE = 2 << 20, FLOPS_AT_A_TIME = 1 << 22 };

typedef struct simd_program {
    program base;
    accumulator_layout layout;
    uint32_t *layout_words;
    schedule schedule;
    char *scratch; /* for each thread: its scratch memory, then its accumulators */
    size_t thread_size, thread_count;
} simd_program;

/* Threads take warps from the batch a few at a time. Whichever takes one, the results are the same. */
typedef struct worker {
    const simd_program *program;
    const selection *events;
    atomic_size_t *next_event;
    char *scratch;
    pthread_t thread;
} worker;

static size_t aligned(size_t size)
{
    return (size / SCRATCH_ALIGNMENT + 1) * SCRATCH_ALIGNMENT;
}

static int fill(simd_program *self, const schedule_format *format, madwarp_error *error)
{
    const request *wanted = &self->base.request;
    if (!(self->layout_words = accumulator_layout_make(&self->layout, wanted, &(uint32_t){0}, error)) ||
        schedule_make(&self->schedule, wanted, &self->layout, format, NULL, error) != 0)
        return -1;
    if (self->schedule.in_line.is_used)
        self->layout.written_groups = 1;
    self->thread_size = aligned(self->schedule.scratch_size) +
                        aligned((size_t)self->layout.entry_count * format->wide_pair_size / 2);
    self->base.flops = self->schedule.flops;
    self->base.calls_libm = self->schedule.calls_libm;
    return 0;
}

program *simd_prepare(const backend *self, const request *wanted, madwarp_error *error)
{
    simd_program *result = calloc(1, sizeof *result);
    if (!result) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    result->base = (program){.backend = self, .request = *wanted};
    if (fill(result, &((const simd_backend *)self)->format, error) == 0)
        return &result->base;
    simd_release(&result->base);
    return NULL;
}

void simd_release(program *prepared)
{
    simd_program *self = (simd_program *)prepared;
    schedule_free(&self->schedule);
    free(self->layout_words);
    free(self->scratch);
    free(self);
}

static size_t events_at_a_time(const program *prepared)
{
    size_t lanes = (size_t)prepared->backend->lanes;
    return lanes * (1 + FLOPS_AT_A_TIME / ((size_t)prepared->flops * lanes + 1));
}

static void *work(void *data)
{
    const worker *self = data;
    const simd_program *own = self->program;
    const selection *events = self->events;
    size_t lanes = (size_t)own->base.backend->lanes, share = events_at_a_time(&own->base),
           numbers[SIMD_MOST_LANES];
    warp next = {self->scratch,
                 self->scratch + aligned(own->schedule.scratch_size),
                 &own->schedule,
                 &own->layout,
                 own->layout_words,
                 &own->base.request,
                 events,
                 numbers,
                 0};
    for (size_t first; (first = atomic_fetch_add(self->next_event, share)) < events->count;)
        for (size_t end = first + share; first < end && first < events->count; first += lanes) {
            /* Spare lanes repeat a real event, so they raise no exception that it does not. */
            size_t count = events->count - first < lanes ? events->count - first : lanes;
            for (size_t lane = 0; lane < lanes; lane++)
                numbers[lane] = selection_event(events, first + (lane < count ? lane : count - 1));
            next.count = (int)count;
            ((const simd_backend *)own->base.backend)->evaluate(&next);
        }
    return NULL;
}

/* Small pages lie at random in the second cache, which then holds much less than its size. A system that
 * refuses huge ones only leaves the kernels slower. */
static char *allocate_scratch(size_t size)
{
    if (size < HUGE_PAGE / 4)
        return aligned_alloc(SCRATCH_ALIGNMENT, size);
    size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    char *memory = aligned_alloc(HUGE_PAGE, size);
    if (memory)
        (void)madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

static int reserve_scratch(simd_program *self, size_t threads, madwarp_error *error)
{
    if (threads <= self->thread_count)
        return 0;
    char *larger = allocate_scratch(threads * self->thread_size);
    if (!larger)
        return madwarp_error_set(error, "out of memory for %zu bytes of scratch",
                                 threads * self->thread_size);
    free(self->scratch);
    self->scratch = memset(larger, 0, threads * self->thread_size);
    self->thread_count = threads;
    return 0;
}

int simd_run(program *prepared, const selection *events, madwarp_error *error)
{
    simd_program *self = (simd_program *)prepared;
    size_t shares = (events->count - 1) / events_at_a_time(prepared) + 1, started = 1;
    size_t threads = shares < (size_t)events->threads ? shares : (size_t)events->threads;
    if (reserve_scratch(self, threads, error) != 0)
        return -1;
    atomic_size_t next_event = 0;
    worker workers[threads];
    for (size_t i = 0; i < threads; i++)
        workers[i] = (worker){self, events, &next_event, self->scratch + i * self->thread_size, 0};
    /* What a thread that cannot start would have done falls to the others. */
    while (started < threads && pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
    return 0;
}
