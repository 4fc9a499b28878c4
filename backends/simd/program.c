/* Splits a batch into warps, one event to a lane, and owns the schedule and scratch memory that they use. */
#include "backends/simd/simd.h"
#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SCRATCH_ALIGNMENT = 128, HUGE_PAGE = 2 << 20, FLOPS_AT_A_TIME = 1 << 22 };

/* A schedule takes about as long to make as this many warps. Every job starts with a few small batches. */
enum { SMALL_BATCHES_TO_WAIT = 32 };

/* One way to run the program. */
typedef struct course {
    schedule schedule;
    accumulator_layout colour_layout; /* see `warp` */
    size_t warp_events;               /* 0 until it is made */
    char *scratch;                    /* for each thread: its scratch memory, then its accumulators */
    size_t thread_size, thread_count;
} course;

typedef struct simd_program {
    program base;
    accumulator_layout layout;
    uint32_t *layout_words;
    course usual, lone; /* the second gives all lanes to one event */
    size_t small_batches;
} simd_program;

/* Threads take warps from the batch a few at a time. Whichever takes one, the results are the same. */
typedef struct worker {
    const simd_program *program;
    const course *way;
    const selection *events;
    atomic_size_t *next_event;
    char *scratch;
    pthread_t thread;
} worker;

static size_t aligned(size_t size)
{
    return (size / SCRATCH_ALIGNMENT + 1) * SCRATCH_ALIGNMENT;
}

static void course_free(course *self)
{
    schedule_free(&self->schedule);
    free(self->scratch);
}

/* `lanes` may be NULL. With them, the colour sum's results lie behind the other accumulators. */
static int course_make(course *self, simd_program *owner, const helicity_lanes *lanes, madwarp_error *error)
{
    const request *wanted = &owner->base.request;
    const schedule_format *format = &((const simd_backend *)owner->base.backend)->format;
    const schedule_slice all = {.helicity_count = lanes ? lanes->row_count : wanted->helicity_count,
                                .makes_channels = wanted->weighs_channels,
                                .lanes = lanes};
    if (schedule_make(&self->schedule, wanted, &owner->layout, format, &all, error) != 0)
        return -1;
    if (self->schedule.in_line.is_used)
        owner->layout.written_groups = 1;
    accumulator_layout *places = &self->colour_layout;
    *places = owner->layout;
    if (lanes) {
        places->squares = places->entry_count;
        places->products =
            places->squares + (lanes->row_count + LARGEST_HELICITY_CHUNK) * places->group_count;
        places->entry_count = places->products + places->product_count;
    }
    self->thread_size = aligned(self->schedule.scratch_size) +
                        aligned((size_t)places->entry_count * format->wide_pair_size / 2);
    self->warp_events = lanes ? 1 : (size_t)owner->base.backend->lanes;
    return 0;
}

static int fill(simd_program *self, madwarp_error *error)
{
    if (!(self->layout_words =
              accumulator_layout_make(&self->layout, &self->base.request, &(uint32_t){0}, error)) ||
        course_make(&self->usual, self, NULL, error) != 0)
        return -1;
    self->base.flops = self->usual.schedule.flops;
    self->base.calls_libm = self->usual.schedule.calls_libm;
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
    if (fill(result, error) == 0)
        return &result->base;
    simd_release(&result->base);
    return NULL;
}

void simd_release(program *prepared)
{
    simd_program *self = (simd_program *)prepared;
    course_free(&self->usual);
    course_free(&self->lone);
    free(self->layout_words);
    free(self);
}

static size_t events_at_a_time(const course *self)
{
    return self->warp_events * (1 + FLOPS_AT_A_TIME / ((size_t)self->schedule.flops * self->warp_events + 1));
}

static void *work(void *data)
{
    const worker *self = data;
    const simd_program *own = self->program;
    const selection *events = self->events;
    const size_t lanes = (size_t)own->base.backend->lanes, width = self->way->warp_events,
                 share = events_at_a_time(self->way);
    size_t numbers[SIMD_MOST_LANES];
    warp next = {.scratch = self->scratch,
                 .accumulators = self->scratch + aligned(self->way->schedule.scratch_size),
                 .schedule = &self->way->schedule,
                 .layout = &own->layout,
                 .colour_layout = &self->way->colour_layout,
                 .layout_words = own->layout_words,
                 .request = &own->base.request,
                 .selection = events,
                 .events = numbers};
    for (size_t first; (first = atomic_fetch_add(self->next_event, share)) < events->count;)
        for (size_t end = first + share; first < end && first < events->count; first += width) {
            /* Spare lanes repeat a real event, so they raise no exception that it does not. */
            size_t count = events->count - first < width ? events->count - first : width;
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

static int reserve_scratch(course *self, size_t threads, madwarp_error *error)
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

/* It stays unmade if it cannot be had, which only costs time. */
static void make_lone_course(simd_program *self)
{
    helicity_lanes lanes;
    if (helicity_lanes_choose(&lanes, &self->base.request, (uint32_t)self->base.backend->lanes))
        course_make(&self->lone, self, &lanes, NULL);
    helicity_lanes_free(&lanes);
}

/* A batch that would leave most lanes idle takes its events one at a time, if that is less work. */
static course *course_for(simd_program *self, size_t count)
{
    if (2 * count > self->usual.warp_events)
        return &self->usual;
    if (++self->small_batches == SMALL_BATCHES_TO_WAIT)
        make_lone_course(self);
    return self->lone.warp_events && self->lone.schedule.flops * (long)count < self->usual.schedule.flops
               ? &self->lone
               : &self->usual;
}

int simd_run(program *prepared, const selection *events, madwarp_error *error)
{
    simd_program *self = (simd_program *)prepared;
    course *way = course_for(self, events->count);
    size_t shares = (events->count - 1) / events_at_a_time(way) + 1, started = 1;
    size_t threads = shares < (size_t)events->threads ? shares : (size_t)events->threads;
    if (reserve_scratch(way, threads, error) != 0)
        return -1;
    self->base.lone_events += way == &self->lone ? events->count : 0;
    atomic_size_t next_event = 0;
    worker workers[threads];
    for (size_t i = 0; i < threads; i++)
        workers[i] = (worker){self, way, events, &next_event, way->scratch + i * way->thread_size, 0};
    /* What a thread that cannot start would have done falls to the others. */
    while (started < threads && pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
    return 0;
}
