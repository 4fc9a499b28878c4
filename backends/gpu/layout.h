/* How one request is spread over a GPU's threads, with the table of tasks that follows from it. */
#ifndef MADWARP_BACKENDS_GPU_LAYOUT_H
#define MADWARP_BACKENDS_GPU_LAYOUT_H

#include "backends/gpu/device.h"
#include "backends/gpu/options.h"
#include "backends/schedule/schedule.h"

enum { MOST_PASSES = 65 };

typedef struct gpu_layout {
    uint32_t tile_events, threads, blocks; /* blocks on one processor at once */
    uint32_t line_events;
    bool in_shared_memory, flat;
    size_t scratch_size; /* of the events that share a line */
    long flops;

    /* One table holds the rows' words, the tasks, and the levels. */
    uint32_t *words;
    uint32_t word_count, tasks, levels, level_count;
    /* Levels that are launched apart: the first of each launch, and then the end. */
    uint32_t launches[2 * MOST_PASSES + 1], launch_count;
} gpu_layout;

/* layout.c. The caller frees the words. */
int gpu_layout_make(gpu_layout *self, const device *card, const gpu_options *options, const char *precision,
                    const request *wanted, const summary *record, madwarp_error *error);

/* table.c: fills in the words, levels and launches from the passes' schedules. */
int gpu_table_make(gpu_layout *self, const schedule *passes, uint32_t pass_count, const summary *record,
                   uint32_t warp_size, const gpu_options *options);

static inline uint32_t *gpu_levels(const gpu_layout *self)
{
    return self->words + self->levels;
}

static inline size_t gpu_tile_size(const gpu_layout *self, size_t events)
{
    return (events + self->line_events - 1) / self->line_events * self->scratch_size;
}

#endif
