/* Turns the slices' schedules into a GPU's table. */
#include "backends/gpu/table.h"

/* Takes the level's steps, if `next` has come to them. */
static void encode_level(table_maker *self, const schedule *slice, uint32_t level, const step **next)
{
    for (; *next < slice->steps + slice->step_count && (*next)->level == level; ++*next)
        encode_step(self, slice, *next);
}

/* Takes a slice's level, which may be one of the colour sum. */
static void encode_own_level(table_maker *self, const schedule *slice, uint32_t level, const step **next)
{
    self->is_for_next_tile = false;
    encode_level(self, slice, level, next);
    if (level >= slice->level_count && level < slice->level_count + COLOUR_LEVELS &&
        (slice->colour.helicity_count || self->accumulators->helicity_count == 0))
        encode_colour_level(self, slice, level - slice->level_count);
}

/* How far the table has come in a slice. */
typedef struct progress {
    uint32_t level;
    const step *own, *following; /* the next step of this tile, and of the one after it */
} progress;

static uint32_t levels_in(const schedule *slice)
{
    return slice->prologue_levels + gpu_period(slice);
}

/* The first levels keep few workers busy. So only a block's first tile has its prologue alone, and the others
 * have theirs beside the last levels of the tile before. */
static void advance(table_maker *self, const schedule *slice, progress *at)
{
    if (at->level == slice->prologue_levels && at->level > 0)
        begin_loop(self);
    if (self->options->colour_kernel && at->level == slice->level_count)
        end_launch(self);
    encode_own_level(self, slice, at->level, &at->own);
    self->is_for_next_tile = true;
    if (at->level >= gpu_period(slice))
        encode_level(self, slice, at->level - gpu_period(slice), &at->following);
    at->level++;
}

/* The slices from `first` to `newest` are under way: see gpu_overlap(). */
static void encode_slices(table_maker *self, const schedule *slices, uint32_t count)
{
    progress all[MOST_SLICES];
    for (uint32_t i = 0; i < count; i++)
        all[i] = (progress){0, slices[i].steps, slices[i].steps};
    for (uint32_t first = 0, newest = 0; first < count;) {
        for (uint32_t i = first; i <= newest; i++)
            advance(self, &slices[i], &all[i]);
        if (!has_one_worker(self->result) || all[first].level >= slices[first].level_count)
            end_level(self);
        if (newest + 1 < count && all[newest].level + gpu_overlap(&slices[newest], &slices[newest + 1]) ==
                                      levels_in(&slices[newest]))
            newest++;
        if (all[first].level < levels_in(&slices[first]))
            continue;
        first++;
        if (self->options->colour_kernel)
            end_launch(self);
    }
}

static int build(table_maker *self, const schedule *slices, uint32_t slice_count)
{
    if (setjmp(self->out_of_memory))
        return -1;
    find_coefficients(self, (const uint32_t[QUAD_WORDS]){0}, 1);
    encode_slices(self, slices, slice_count);
    end_launch(self);
    write_table(self);
    return self->overflows ? TABLE_OVERFLOWS : 0;
}

int gpu_table_make(gpu_layout *self, const schedule *slices, uint32_t slice_count, const request *wanted,
                   const accumulator_layout *accumulators, const gpu_options *options)
{
    table_maker maker = {.result = self,
                         .request = wanted,
                         .accumulators = accumulators,
                         .options = options,
                         .pair_bytes = GPU_LINE / self->line_events};
    int status = build(&maker, slices, slice_count);
    list *lists[] = {&maker.tasks,   &maker.fields, &maker.coefficients, &maker.words,
                     &maker.bundles, &maker.queues, &maker.launches};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i]->items);
    return status;
}
