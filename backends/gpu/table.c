/* Turns the passes' schedules into a GPU's table. */
#include "backends/gpu/table.h"

static void encode_level(table_maker *self, const schedule *pass, uint32_t level)
{
    for (uint32_t i = 0; i < pass->step_count && pass->steps[i].level <= level; i++)
        if (pass->steps[i].level == level)
            encode_step(self, pass, &pass->steps[i]);
}

/* A prologue keeps few workers busy for long, and so does a colour sum. With `overlaps`, only a block's first
 * tile has its prologue alone. */
static void encode_pass(table_maker *self, const schedule *pass, bool overlaps)
{
    for (uint32_t level = 0; overlaps && level < PROLOGUE_LEVELS; level++) {
        encode_level(self, pass, level);
        end_level(self);
    }
    if (overlaps)
        begin_loop(self);
    for (uint32_t i = 0; i < pass->step_count; i++) {
        if (i > 0 && pass->steps[i].level != pass->steps[i - 1].level && !has_one_worker(self->result))
            end_level(self);
        if (!overlaps || pass->steps[i].level >= PROLOGUE_LEVELS)
            encode_step(self, pass, &pass->steps[i]);
    }
    end_level(self);
    if (self->options->colour_kernel)
        end_launch(self);
    self->is_for_next_tile = overlaps;
    for (uint32_t level = 0; level < COLOUR_LEVELS; level++) {
        if (pass->colour.helicity_count || self->record->helicity_count == 0)
            encode_colour_level(self, pass, level);
        if (overlaps)
            encode_level(self, pass, level);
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
        encode_pass(self, &passes[i],
                    pass_count == 1 && self->result->in_shared_memory && !has_one_worker(self->result));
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
