/* Turns the slices' schedules into a GPU's table. */
#include "backends/gpu/table.h"

/* Takes the level's steps, if `next` has come to them. */
static void encode_level(table_maker *self, const schedule *slice, uint32_t level, const step **next)
{
    for (; *next < slice->steps + slice->step_count && (*next)->level == level; ++*next)
        encode_step(self, slice, *next);
}

/* The first levels keep few workers busy. So only a block's first tile has its prologue alone, and the others
 * have theirs beside the last levels of the tile before. */
static void encode_slice(table_maker *self, const schedule *slice)
{
    const step *own = slice->steps, *following = slice->steps;
    const uint32_t period = gpu_period(slice), colour_level = slice->level_count;
    for (uint32_t level = 0; level < slice->prologue_levels + period; level++) {
        if (level == slice->prologue_levels && level > 0)
            begin_loop(self);
        if (self->options->colour_kernel && level == colour_level)
            end_launch(self);
        self->is_for_next_tile = false;
        encode_level(self, slice, level, &own);
        if (level >= colour_level && level < colour_level + COLOUR_LEVELS &&
            (slice->colour.helicity_count || self->accumulators->helicity_count == 0))
            encode_colour_level(self, slice, level - colour_level);
        self->is_for_next_tile = true;
        if (level >= period)
            encode_level(self, slice, level - period, &following);
        if (!has_one_worker(self->result) || level + 1 >= colour_level)
            end_level(self);
    }
    if (self->options->colour_kernel)
        end_launch(self);
}

static int build(table_maker *self, const schedule *slices, uint32_t slice_count)
{
    if (setjmp(self->out_of_memory))
        return -1;
    find_coefficients(self, (const uint32_t[QUAD_WORDS]){0}, 1);
    for (uint32_t i = 0; i < slice_count; i++)
        encode_slice(self, &slices[i]);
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
