/* The kernels of every GPU. They are compiled with a directory's codelets, after a shim that says what a
 * group of threads is: cuda/shim.h, hip/shim.h or gpu/emulation.h. */
#ifndef MADWARP_BACKENDS_GPU_KERNELS_H
#define MADWARP_BACKENDS_GPU_KERNELS_H

#include "backends/gpu/tasks.h"
#include "backends/kernel/results.h"

/* A worker takes tasks at a fixed stride through the whole list, whatever the levels are, so it can load each
 * while it does the one before. */
LANES_FUNCTION void run_levels(const gpu_work *work, size_t event, char *scratch, uint32_t worker,
                               uint32_t workers)
{
    const uint32_t *level = work->levels + work->first_level, last = work->levels[work->end_level] - 1;
    uint32_t number = level[0] + worker, end = level[1];
    task next = work->tasks[number < last ? number : last];
    for (uint32_t left = work->end_level - work->first_level; left > 0; left--) {
        const uint32_t next_end = (++level)[1];
        ROLLED
        while (number < end) {
            number += workers;
            const task *following = work->tasks + (number < last ? number : last);
            fetch_early(following);
            run_task(work, event, scratch, next);
            next = *following;
        }
        group_wait();
        end = next_end;
    }
}

LANES_FUNCTION size_t place_in_tile(const gpu_work *work, uint32_t event)
{
    return event / LINE_EVENTS * work->scratch_size + (size_t)(event % LINE_EVENTS) * PAIR_BYTES;
}

/* A block's threads are workers by events. A group of one takes the events in turn. */
KERNEL(run_in_shared_memory)
{
    SHARED_MEMORY(tile);
    const uint32_t events = work.tile_events, workers = (group_size() + events - 1) / events;
    for (uint32_t event = group_rank() % events; event < events; event += group_size()) {
        char *scratch = held_in_register(tile + (uint32_t)place_in_tile(&work, event));
        for (uint32_t first = block_index() * events; first < work.batch.event_count;
             first += block_count() * events)
            run_levels(&work, first + event, scratch, group_rank() / events, workers);
    }
}

/* A flat grid has a thread for each task of one level and each event. */
KERNEL(run_in_global_memory)
{
    const uint32_t events = work.tile_events, block = work.is_flat ? 0 : block_index();
    const uint32_t size = group_size() * (work.is_flat ? block_count() : 1);
    const uint32_t rank = group_rank() + (work.is_flat ? block_index() * group_size() : 0);
    const uint32_t workers = size < events ? 1 : size / events, worker = rank / events;
    char *tile =
        work.scratch + (size_t)block * ((events + LINE_EVENTS - 1) / LINE_EVENTS) * work.scratch_size;
    for (size_t first = (size_t)block * events; first < work.batch.event_count;
         first += (size_t)block_count() * events)
        for (uint32_t event = rank % events; event < events; event += size)
            run_levels(&work, first + event, tile + place_in_tile(&work, event),
                       worker < workers ? worker : work.levels[work.end_level], workers);
}

KERNEL(make_results)
{
    for (size_t event = (size_t)block_index() * group_size() + group_rank(); event < work.batch.event_count;
         event += (size_t)block_count() * group_size()) {
        ending self = {&work.layout,
                       work.layout_words,
                       work.helicity_weights,
                       &work.batch,
                       &event,
                       record_of(&work, event),
                       0,
                       1};
        report_results(&self);
    }
}

#ifdef KERNEL_TABLE
KERNEL_TABLE(TABLE_NAME)
#endif

#endif
