/* Turns schedules into a GPU's table of tasks, in which the colour sum is three more levels. The table is
 * written twice in the same way: first only to measure it. */
#include "backends/gpu/layout.h"

#include <stdlib.h>

enum { TASK_WORDS = sizeof(task) / sizeof(uint32_t) };

typedef struct writer {
    gpu_layout *result;
    const summary *record;
    const gpu_options *options;
    uint32_t warp_tasks; /* the tasks that one hardware warp takes at once */
    uint64_t word_count, task_count;
} writer;

/* Returns the first word's index. */
static uint32_t put_words(writer *self, const uint32_t *words, uint32_t count)
{
    uint64_t first = self->word_count;
    if (self->result->words && count)
        memcpy(self->result->words + first, words, count * sizeof *words);
    self->word_count += (count + QUAD_WORDS - 1) / QUAD_WORDS * (uint64_t)QUAD_WORDS;
    return (uint32_t)first;
}

static void put_task(writer *self, uint32_t kind, uint32_t detail, uint32_t row, uint32_t offset,
                     uint32_t entry)
{
    const task added = {kind | detail << TASK_KIND_BITS, row, offset, entry};
    if (self->result->words)
        memcpy(self->result->words + self->result->tasks + TASK_WORDS * self->task_count, &added,
               sizeof added);
    self->task_count++;
}

static void fill_warp(writer *self)
{
    while (self->task_count % self->warp_tasks)
        put_task(self, TASK_IDLE, 0, 0, 0, 0);
}

static void end_level(writer *self)
{
    gpu_layout *result = self->result;
    fill_warp(self);
    result->level_count++;
    if (result->words)
        gpu_levels(result)[result->level_count] = (uint32_t)self->task_count;
}

/* The longest tasks go first, so that the workers finish together. */
static int compare_steps(const void *left, const void *right)
{
    static const int ranks[] = {[STEP_INPUT] = 0,  [STEP_GRAM] = 1,   [STEP_BLOCK] = 2, [STEP_CODELET] = 3,
                                [STEP_SQUARE] = 4, [STEP_SUM] = 5,    [STEP_TOTAL] = 6, [STEP_DOT] = 7,
                                [STEP_TRACE] = 8,  [STEP_EXPORT] = 9, [STEP_CLEAR] = 10};
    const step *a = left, *b = right;
    if (a->kind != b->kind)
        return ranks[a->kind] - ranks[b->kind];
    if (a->detail != b->detail)
        return a->detail < b->detail ? 1 : -1;
    return (a->first_word > b->first_word) - (a->first_word < b->first_word);
}

static void put_steps(writer *self, const schedule *pass, step *first, step *end)
{
    /* One worker does its tasks in turn, and has nobody to wait for. */
    if (first->level == end[-1].level)
        qsort(first, (size_t)(end - first), sizeof *first, compare_steps);
    for (const step *next = first; next < end; next++) {
        if (next > first && (next->kind != next[-1].kind || next->detail != next[-1].detail))
            fill_warp(self);
        const uint32_t *starts = pass->row_words + next->first_row;
        uint32_t header = put_words(self, pass->words + next->first_word, starts[0] - next->first_word);
        for (uint32_t i = 0; i < next->row_count; i++) {
            uint32_t row_end = i + 1 < next->row_count ? starts[i + 1] : next->first_word + next->word_count;
            put_task(self, next->kind, next->detail,
                     put_words(self, pass->words + starts[i], row_end - starts[i]), header, 0);
        }
    }
    end_level(self);
}

static void put_colour_sum(writer *self, const schedule *pass)
{
    const colour_program *colour = &pass->colour;
    const uint32_t *positions = pass->words + colour->positions, groups = self->record->group_count;
    const uint32_t squares = self->record->squares + colour->first_position * groups;
    const uint32_t start = put_words(self, positions, pass->word_count - colour->positions);
    const uint32_t shift = start - colour->positions;

    for (uint32_t i = 0; i < colour->product_count; i++)
        put_task(self, TASK_PRODUCT, 2 * colour->helicity_count + (colour->first_position > 0),
                 shift + colour->products + 2 * i, start, self->record->products + i);
    for (uint32_t i = 0; self->options->colour_atomic && i < colour->helicity_count * groups; i++)
        put_task(self, TASK_ZERO, 0, 0, 0, squares + i);
    end_level(self);

    for (const uint32_t *orbit = pass->words + colour->orbits, *end = orbit + 2 * (size_t)colour->orbit_count;
         orbit < end; orbit += 2)
        for (uint32_t i = 0; i < colour->helicity_count; i++)
            put_task(self, TASK_ORBIT, orbit[0], shift + orbit[1], start + i, 0);
    end_level(self);

    for (uint32_t group = 0; group < groups; group++, fill_warp(self))
        for (uint32_t i = 0; i < colour->helicity_count; i++)
            put_task(self, self->options->colour_atomic ? TASK_ATOMIC_GROUP : TASK_GROUP,
                     colour->groups[group + 1] - colour->groups[group], shift + colour->groups[group],
                     start + i, squares + i * groups + (self->options->colour_atomic ? 0 : group));
    end_level(self);
}

static void begin_launch(gpu_layout *self)
{
    self->launches[self->launch_count++] = self->level_count;
}

static void put_passes(writer *self, const schedule *passes, uint32_t pass_count)
{
    gpu_layout *result = self->result;
    bool alone = result->threads == result->tile_events && !result->flat;
    result->level_count = result->launch_count = 0;
    for (const schedule *pass = passes; pass < passes + pass_count; pass++) {
        if (pass == passes || self->options->colour_kernel)
            begin_launch(result);
        for (step *first = pass->steps, *end = first; first < pass->steps + pass->step_count; first = end) {
            while (end < pass->steps + pass->step_count && (alone || end->level == first->level))
                end++;
            put_steps(self, pass, first, end);
        }
        if (self->options->colour_kernel)
            begin_launch(result);
        if (pass->colour.helicity_count || self->record->helicity_count == 0)
            put_colour_sum(self, pass);
    }
    result->launches[result->launch_count] = result->level_count;
}

int gpu_table_make(gpu_layout *self, const schedule *passes, uint32_t pass_count, const summary *record,
                   uint32_t warp_size, const gpu_options *options)
{
    uint32_t warp_tasks = self->flat || self->tile_events > warp_size ? 1 : warp_size / self->tile_events;
    writer table = {self, record, options, warp_tasks, 0, 0};
    put_passes(&table, passes, pass_count);
    /* A kernel reads one level ahead. */
    uint64_t tasks = table.word_count, levels = tasks + TASK_WORDS * table.task_count;
    uint64_t size = levels + self->level_count + 2;
    if (size >= PLAN_NONE || !(self->words = calloc(size, sizeof *self->words)))
        return -1;
    self->tasks = (uint32_t)tasks;
    self->levels = (uint32_t)levels;
    self->word_count = (uint32_t)size;
    table.word_count = table.task_count = 0;
    put_passes(&table, passes, pass_count);
    return 0;
}
