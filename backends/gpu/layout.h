/* How one request is spread over a GPU's threads, with the table of tasks that follows from it. */
#ifndef MADWARP_BACKENDS_GPU_LAYOUT_H
#define MADWARP_BACKENDS_GPU_LAYOUT_H

#include "backends/gpu/device.h"
#include "backends/gpu/options.h"
#include "backends/gpu/work.h"
#include "backends/schedule/schedule.h"

/* Besides 0 and -1. */
enum { TABLE_OVERFLOWS = 1 };

enum { MOST_SLICES = 65 };

typedef struct gpu_layout {
    uint32_t tile_events, threads, blocks; /* blocks on one processor at once */
    uint32_t line_events;
    bool in_shared_memory, flat, is_mixed, inlines_colours;
    size_t scratch_size; /* of the events that share a line */
    size_t store_size;   /* of a block: see value_store */
    long flops;

    uint32_t warp_tasks, packet_stride;

    /* One table holds what gpu_work names, and for each launch its first start, and then the end. */
    uint32_t *words;
    uint32_t word_count, coefficients, queues, starts, launches;
    uint32_t coefficient_count, launch_count;
} gpu_layout;

/* layout.c. The caller frees the words. */
int gpu_layout_make(gpu_layout *self, const device *card, const gpu_options *options, const char *precision,
                    const request *wanted, const accumulator_layout *accumulators, madwarp_error *error);

/* table.c: fills in the table from the slices' schedules. */
int gpu_table_make(gpu_layout *self, const schedule *slices, uint32_t slice_count, const request *wanted,
                   const accumulator_layout *accumulators, const gpu_options *options);

/* encode_colour.c: the scratch memory that a slice's colour sum needs. */
size_t gpu_colour_size(const schedule *slice, bool in_shared_memory);

/* The levels from the start of one tile to that of the next. No more than two tiles are in hand at once. */
static inline uint32_t gpu_period(const schedule *slice)
{
    const uint32_t rest = slice->level_count + COLOUR_LEVELS - slice->prologue_levels;
    const uint32_t least =
        slice->kept_span > slice->prologue_levels ? slice->kept_span : slice->prologue_levels;
    return rest > least ? rest : least;
}

/* How many of a slice's last levels run beside the first of the next. That takes slices with panels, whose
 * products, flows, values and copy each have the same place in both, and none another's. The next slice then
 * restores its values while this one makes flows of its products, and makes its own products a level later.
 */
static inline uint32_t gpu_overlap(const schedule *slice, const schedule *next)
{
    const uint32_t levels = COLOUR_LEVELS + !next->in_line.is_used;
    const bool lie_apart =
        slice->prologue_size >= slice->scratch_size && next->prologue_size >= next->scratch_size;
    return slice->has_panels && lie_apart && slice->prologue_size == next->prologue_size &&
                   slice->flows_size == next->flows_size && next->level_count >= levels &&
                   slice->level_count >= levels
               ? levels
               : 0;
}

static inline uint32_t gpu_largest_field(const gpu_layout *self)
{
    return self->in_shared_memory ? UINT16_MAX : UINT32_MAX;
}

static inline uint32_t gpu_coefficients_size(const gpu_layout *self)
{
    return self->coefficient_count * QUAD_WORDS * (uint32_t)sizeof(uint32_t);
}

static inline size_t gpu_tile_size(const gpu_layout *self, size_t events)
{
    return (events + self->line_events - 1) / self->line_events * self->scratch_size;
}

#endif
