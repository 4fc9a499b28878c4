/* Turns the passes' schedules into a GPU's table. */
#include "backends/gpu/table.h"

/* Takes the level's steps, if `next` has come to them. */
static void encode_level(table_maker *self, const schedule *pass, uint32_t level, const step **next)
{
    for (; *next < pass->steps + pass->step_count && (*next)->level == level; ++*next)
        encode_step(self, pass, *next);
}

/* The first levels keep few workers busy. So only a block's first tile has its prologue alone, and the others
 * have theirs beside the last levels of the tile before. */
static void encode_pass(table_maker *self, const schedule *pass)
{
    const step *own = pass->steps, *following = pass->steps;
    const uint32_t period = gpu_period(pass), colour_level = pass->level_count;
    for (uint32_t level = 0; level < pass->prologue_levels + period; level++) {
        if (level == pass->prologue_levels && level > 0)
            begin_loop(self);
        if (self->options->colour_kernel && level == colour_level)
            end_launch(self);
        self->is_for_next_tile = false;
        encode_level(self, pass, level, &own);
        if (level >= colour_level && level < colour_level + COLOUR_LEVELS &&
            (pass->colour.helicity_count || self->record->helicity_count == 0))
            encode_colour_level(self, pass, level - colour_level);
        self->is_for_next_tile = true;
        if (level >= period)
            encode_level(self, pass, level - period, &following);
        if (!has_one_worker(self->result) || level + 1 >= colour_level)
            end_level(self);
    }
    if (self->options->colour_kernel)
        end_launch(self);
}

static int build(table_maker *self, const schedule *passes, uint32_t pass_count)
{
    if (setjmp(self->out_of_memory))
        return -1;
    find_coefficients(self, (const uint32_t[QUAD_WORDS]){0}, 1);
    for (uint32_t i = 0; i < pass_count; i++)
        encode_pass(self, &passes[i]);
    end_launch(self);
    write_table(self);
    return self->overflows ? TABLE_OVERFLOWS : 0;
}

int gpu_table_make(gpu_layout *self, const schedule *passes, uint32_t pass_count, const request *wanted,
                   const summary *record, const gpu_options *options)
{
    table_maker maker = {.result = self,
                         .request = wanted,
                         .record = record,
                         .options = options,
                         .pair_bytes = GPU_LINE / self->line_events};
    int status = build(&maker, passes, pass_count);
    list *lists[] = {&maker.tasks,   &maker.fields,  &maker.coefficients, &maker.words,
                     &maker.bundles, &maker.streams, &maker.launches};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i]->items);
    return status;
}
