/* The kernels of every GPU. They are compiled with a directory's codelets, after a shim that says what a
 * group of threads is: cuda/shim.h, hip/shim.h or gpu/emulation.h. */
#ifndef MADWARP_BACKENDS_GPU_KERNELS_H
#define MADWARP_BACKENDS_GPU_KERNELS_H

#include "backends/gpu/tasks.h"
#include "backends/kernel/results.h"

enum { SECTOR_WORDS = 8 };

typedef struct thread_place {
    size_t rank, size; /* among the threads that share a tile */
    size_t tile, tile_stride;
} thread_place;

LANES_FUNCTION char *scratch_of(const gpu_work *work, char *tile, size_t event, int in_shared_memory)
{
    size_t offset = event / LINE_EVENTS * work->scratch_size + event % LINE_EVENTS * PAIR_BYTES;
    return in_shared_memory ? tile + (uint32_t)offset : tile + offset;
}

/* While a level runs, the words of the next are fetched into the cache. */
LANES_FUNCTION void run_tiles(const gpu_work *work, thread_place self, char *scratch, int in_shared_memory)
{
    const task_level *levels = (const task_level *)(const void *)work->words;
    const int whole_grid = !in_shared_memory && work->tile_shift == PLAN_NONE;
    const uint32_t rank = (uint32_t)self.rank, size = (uint32_t)self.size;
    for (size_t first = self.tile * work->tile_events; first < work->batch.event_count;
         first += self.tile_stride * work->tile_events) {
        task_level next = levels[work->first_level];
        for (uint32_t number = work->first_level; number < work->end_level; number++) {
            const task_level level = next;
            next = levels[number + 1];
            const task *tasks = (const task *)(const void *)(work->words + level.tasks);
            ROLLED
            for (uint32_t word = level.next + SECTOR_WORDS * rank; !whole_grid && word < level.next_end;
                 word += SECTOR_WORDS * size)
                fetch_early(work->words + word);
            ROLLED
            for (uint32_t item = rank; item < level.task_count * work->tile_events; item += size) {
                uint32_t which = whole_grid ? item / work->tile_events : item >> work->tile_shift;
                uint32_t event = item - which * work->tile_events;
                run_task(work, first + event, scratch_of(work, scratch, event, in_shared_memory),
                         tasks[which]);
            }
            group_wait();
        }
    }
}

KERNEL(run_in_shared_memory)
{
    thread_place self = {group_rank(), group_size(), block_index(), block_count()};
    SHARED_MEMORY(scratch);
    run_tiles(&work, self, scratch, 1);
}

KERNEL(run_in_global_memory)
{
    thread_place self = {group_rank(), group_size(), block_index(), block_count()};
    size_t lines = (work.tile_events + LINE_EVENTS - 1) / LINE_EVENTS;
    if (work.tile_shift == PLAN_NONE) {
        thread_place in_grid = {self.tile * self.size + self.rank, self.tile_stride * self.size, 0, 1};
        self = in_grid;
    }
    run_tiles(&work, self, work.scratch + self.tile * lines * work.scratch_size, 0);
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
