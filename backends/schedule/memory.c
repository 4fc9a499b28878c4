/* Gives each slot its place in the scratch memory, in the order in which the steps will run. */
#include "backends/schedule/scheduler.h"

enum { MOST_COLUMNS = 16 };

/* Places of one size in one column that are free, the latest on top. */
typedef struct free_stack {
    uint32_t size;
    uint32_t tops[MOST_COLUMNS]; /* the number of the slot that had it last, plus 1 */
} free_stack;

typedef struct arena {
    scheduler *scheduler;
    uint32_t turn;
    uint64_t ends[MOST_COLUMNS], taken[MOST_COLUMNS];
} arena;

static uint32_t *top_for(scheduler *self, const slot *wanted)
{
    free_stack *stacks = self->free_stacks.items;
    for (uint32_t i = 0; i < self->free_stacks.count; i++)
        if (stacks[i].size == wanted->size)
            return &stacks[i].tops[wanted->column];
    free_stack *added = LIST_APPEND(self, free_stacks, free_stack);
    added->size = wanted->size;
    return &added->tops[wanted->column];
}

static void occupy(arena *self, slot *placed, uint32_t column)
{
    placed->column = column;
    self->taken[column] += placed->size;
    uint32_t *top = top_for(self->scheduler, placed);
    if (*top) {
        const slot *earlier = slot_at(self->scheduler, *top - 1);
        placed->offset = earlier->offset;
        *top = earlier->next_free;
        return;
    }
    placed->offset = (uint32_t)self->ends[column] + column * self->scheduler->format.column_size;
    self->ends[column] += placed->size;
}

/* Threads that work side by side differ in the helicities of a few legs, which may be any bits of a number.
 * So each higher bit changes the column in another way, as in a Hamming code. */
uint32_t spread_over_columns(uint32_t number, uint32_t columns)
{
    const uint32_t all = columns - 1;
    uint32_t column = number & all;
    for (uint32_t bits = number / columns, kept = 0; bits;
         bits /= 2, kept = columns > 2 ? (kept ? 2 * kept : 1) & all : 0)
        column ^= bits % 2 ? all ^ kept : 0;
    return column;
}

/* Neighbouring threads work on neighbouring rows, so their results go in different columns, which are
 * different banks of shared memory. To fill the columns evenly, a step whose rows do not cover them all
 * equally starts at the emptiest one, and other steps start at each column in turn. */
static void occupy_results(arena *self, const draft_step *writer)
{
    const uint32_t columns = self->scheduler->format.columns;
    uint32_t column = self->turn++ % columns;
    for (uint32_t i = 0; writer->step.row_count % columns && i < columns; i++)
        column = self->taken[i] < self->taken[column] ? i : column;
    const reference *all = references_of(self->scheduler, writer);
    for (uint32_t i = 0, row = 0; i < writer->references.count; i++)
        if (all[i].role == ROLE_WRITES)
            occupy(self, slot_at(self->scheduler, all[i].slot), column ^ spread_over_columns(row++, columns));
}

/* The next tile writes a kept place while this one is still at work, so no other slot may have it. */
static void release_operands(arena *self, const draft_step *reader)
{
    const reference *all = references_of(self->scheduler, reader);
    for (uint32_t i = 0; i < reader->references.count; i++) {
        slot *used = slot_at(self->scheduler, all[i].slot);
        if (all[i].role == ROLE_ADDS || --used->uses > 0)
            continue;
        const uint32_t written = used->ready_level - 1;
        schedule *result = self->scheduler->result;
        if (result->prologue_levels && written + COLOUR_LEVELS < result->prologue_levels) {
            const uint32_t span = reader->step.level + 1 - written;
            result->kept_span = span > result->kept_span ? span : result->kept_span;
            continue;
        }
        uint32_t *top = top_for(self->scheduler, used);
        used->next_free = *top;
        *top = all[i].slot + 1;
        self->taken[used->column] -= used->size;
    }
}

static uint64_t size_of(const arena *self)
{
    uint64_t size = 0;
    for (uint32_t i = 0; i < self->scheduler->format.columns; i++)
        size = self->ends[i] > size ? self->ends[i] : size;
    return size;
}

uint64_t place_slots(scheduler *self)
{
    arena memory = {.scheduler = self};
    for (uint32_t i = 0; i < self->format.columns; i++)
        memory.ends[i] = self->fixed_size;
    self->result->prologue_size = self->fixed_size;
    self->free_stacks.count = self->result->kept_span = 0;
    const reference *references = self->references.items;
    for (uint32_t i = 0; i < self->references.count; i++)
        slot_at(self, references[i].slot)->uses += references[i].role != ROLE_ADDS;

    const draft_step *steps = self->steps.items;
    const uint32_t *order = self->order.items;
    for (uint32_t first = 0, end = 0; first < self->order.count;) {
        for (; end < self->order.count && steps[order[end]].step.level == steps[order[first]].step.level;
             end++)
            occupy_results(&memory, &steps[order[end]]);
        if (steps[order[first]].step.level < self->format.prologue_levels)
            self->result->prologue_size = size_of(&memory);
        for (; first < end; first++)
            release_operands(&memory, &steps[order[first]]);
    }
    return size_of(&memory);
}
