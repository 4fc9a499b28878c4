/* The matrix-element kernels of every GPU. They are compiled with a directory's codelets, after a shim that
 * says what a group of threads is: cuda/shim.h, hip/shim.h or gpu/emulation.h. */
#ifndef MADWARP_BACKENDS_GPU_KERNELS_H
#define MADWARP_BACKENDS_GPU_KERNELS_H

#include "backends/gpu/tasks.h"
#include "backends/kernel/results.h"

/* A thread's place in its queue, with the first packet of its next task. */
typedef struct cursor {
    const quad *place;
    packet first;
} cursor;

LANES_FUNCTION cursor cursor_at(const worker *self, const quad *place)
{
    const cursor made = {place, load_packet(self, place)};
    return made;
}

/* Returns the task's flags. */
LANES_FUNCTION uint32_t run_next_task(worker self, cursor *next)
{
    self.now = next->first;
    self.last = next->place;
    self.origin = 0;
    const uint32_t kind = read_field(&self, FIELD(task_head, kind)),
                   flags = read_field(&self, FIELD(task_head, link));
    self.origin = HEAD_FIELDS;
    const int32_t onward = (self.is_short ? (int16_t)flags : (int32_t)flags) >> TASK_FLAG_BITS;
    *next = cursor_at(&self, packets_later(&self, next->place, onward));
    run_task(&self, kind);
    return flags;
}

/* In shared memory a warp's threads have the same flags, and a branch costs less if the compiler knows that.
 */
LANES_FUNCTION int has_flag(const worker *self, uint32_t flags, uint32_t flag)
{
    return self->is_short ? warp_agrees(flags & flag) : (flags & flag) != 0;
}

LANES_FUNCTION size_t place_in_tile(const gpu_work *work, uint32_t event)
{
    return event / LINE_EVENTS * work->scratch_size + (size_t)(event % LINE_EVENTS) * PAIR_BYTES;
}

LANES_FUNCTION worker idle_worker(const gpu_work *work, int is_short, uint32_t block, uint32_t event_stride,
                                  const uint32_t *coefficients)
{
    const packet empty = {{{0}}, {{0}}};
    const worker made = {work, is_short, block, 0, event_stride, coefficients, NULL,
                         0,    empty,    empty, 0, NULL};
    return made;
}

/* Makes a thread of the tile at `tile`, whose first event is `first`. */
LANES_FUNCTION worker worker_for(worker self, char *tile, uint32_t first, uint32_t rank)
{
    const uint32_t event = rank % self.work->tile_events;
    const size_t place = place_in_tile(self.work, event);
    self.event = self.is_short ? held_in_register(first + event) : first + event;
    self.own_offset = self.is_short ? held_in_register((uint32_t)place) : 0;
    self.scratch = self.is_short ? tile : tile + place;
    return self;
}

/* Takes `parts` threads, from `rank` on, through their queues, tile after tile. On a GPU that is the calling
 * thread alone, and the emulator plays all of a block's. */
LANES_FUNCTION void run_queues(worker self, char *tile, uint32_t first, uint32_t rank, uint32_t parts,
                               uint32_t backwards)
{
    const gpu_work *work = self.work;
    const uint32_t *starts = work->starts + work->first_start;
    worker workers[MOST_PARTS_PLAYED];
    cursor cursors[MOST_PARTS_PLAYED];
    for (uint32_t part = 0; part < parts; part++) {
        const uint32_t own_rank = rank + (backwards ? parts - 1 - part : part);
        const size_t start = starts[own_rank / work->tile_events];
        workers[part] = worker_for(self, tile, first, own_rank);
        cursors[part] =
            cursor_at(&self, (const quad *)(const void *)work->queues + start * (self.is_short ? 1 : 2));
    }
    for (; first < work->batch.event_count; first += self.event_stride) {
        uint32_t flags = 0;
        do {
            for (uint32_t part = 0; part < parts; part++)
                do
                    flags = run_next_task(workers[part], &cursors[part]);
                while (MOST_PARTS_PLAYED > 1 && !(flags & (TASK_ENDS_LEVEL | TASK_ENDS_QUEUE)));
            if (has_flag(&self, flags, TASK_ENDS_LEVEL))
                group_wait();
        } while (!has_flag(&self, flags, TASK_ENDS_QUEUE));
        for (uint32_t part = 0; part < parts; part++)
            workers[part].event += self.event_stride;
    }
}

/* A block's threads are workers by events. The coefficients lie ahead of the tile. */
KERNEL(run_in_shared_memory, gpu_work, MOST_BLOCK_THREADS)
{
    SHARED_MEMORY(shared);
    char *start = address_in_register(shared);
    uint32_t *coefficients = (uint32_t *)(void *)start;
    for (uint32_t i = group_rank(); i < work.coefficient_count * QUAD_WORDS; i += group_size())
        coefficients[i] = work.coefficients[i];
    group_wait();
    const worker self = idle_worker(&work, 1, block_index(), block_count() * work.tile_events, coefficients);
    char *tile = address_in_register(start + work.coefficient_count * (uint32_t)sizeof(quad));
    run_queues(self, tile, block_index() * work.tile_events, group_rank(), parts_played(), plays_backwards());
}

/* A flat grid is one tile, with a thread for each task of one level and each event. */
KERNEL(run_in_global_memory, gpu_work, MOST_BLOCK_THREADS)
{
    const uint32_t events = work.tile_events, block = work.is_flat ? 0 : block_index();
    const uint32_t rank = group_rank() + (work.is_flat ? block_index() * group_size() * parts_played() : 0);
    const uint32_t size = (work.end_start - work.first_start) * events;
    const worker self =
        idle_worker(&work, 0, block, (work.is_flat ? 1 : block_count()) * events, work.coefficients);
    char *tile =
        work.scratch + (size_t)block * ((events + LINE_EVENTS - 1) / LINE_EVENTS) * work.scratch_size;
    if (rank < size)
        run_queues(self, tile, block * events, rank,
                   parts_played() < size - rank ? parts_played() : size - rank, plays_backwards());
}

enum { SECTOR_WORDS = 8 }; /* what the first cache fetches at once */

LANES_FUNCTION finished_events finished_event(const gpu_work *work, const size_t *event)
{
    const finished_events made = {&work->layout,
                                  work->layout_words,
                                  work->helicity_weights,
                                  &work->batch,
                                  event,
                                  accumulators_of(work, (uint32_t)*event),
                                  0,
                                  1};
    return made;
}

/* A block's threads are workers by events, and the first workers have a role each. Shared memory takes what
 * each role but the last has found. */
KERNEL(make_results, gpu_work, MOST_BLOCK_THREADS)
{
    SHARED_MEMORY(shared);
    wide *found = (wide *)(void *)shared;
    const uint32_t events = work.result_events, first = block_index() * events;
    for (uint32_t i = group_rank() * SECTOR_WORDS; i < work.layout.diagram_configs;
         i += group_size() * SECTOR_WORDS)
        pretend_to_use(work.layout_words[i]);
    const uint32_t threads = group_size() * parts_played();
    for (uint32_t rank = group_rank(); rank < threads; rank += group_size()) {
        const size_t event = first + rank % events;
        const finished_events self = finished_event(&work, &event);
        if (event < work.batch.event_count)
            combine_entries(&self, rank / events, threads / events);
    }
    group_wait();
    for (uint32_t rank = group_rank(); rank < RESULT_ROLES * events; rank += group_size()) {
        const size_t event = first + rank % events;
        const finished_events self = finished_event(&work, &event);
        if (event >= work.batch.event_count)
            continue;
        if (rank / events == RESULT_HELICITIES)
            found[rank] = sum_helicities(&self);
        else if (rank / events == RESULT_CHANNELS)
            found[rank] = channel_shares(&self);
        else
            report_colours(&self);
    }
    group_wait();
    for (uint32_t rank = group_rank(); rank < events && first + rank < work.batch.event_count;
         rank += group_size()) {
        const size_t event = first + rank;
        const finished_events self = finished_event(&work, &event);
        report_matrix_elements(&self, found[RESULT_HELICITIES * events + rank],
                               found[RESULT_CHANNELS * events + rank]);
    }
}

KERNEL_TABLE(TABLE_NAME, gpu_work, run_in_shared_memory, run_in_global_memory, make_results)

#endif
