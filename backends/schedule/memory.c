/* The scheduler's bookkeeping: its growing arrays, the slots of the scratch memory, and the words of steps.
 */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>
#include <string.h>

/* Slots of one size that are free, the latest on top. */
typedef struct free_stack {
    uint32_t size, top; /* a slot's number, or PLAN_NONE */
} free_stack;

void *list_append(scheduler *self, list *to, size_t item_size)
{
    if (to->count == to->capacity) {
        void *larger = to->capacity < UINT32_MAX / 4
                           ? realloc(to->items, (2 * (size_t)to->capacity + 64) * item_size)
                           : NULL;
        if (!larger)
            longjmp(self->out_of_memory, 1);
        to->items = larger;
        to->capacity = 2 * to->capacity + 64;
    }
    return memset((char *)to->items + item_size * to->count++, 0, item_size);
}

uint32_t reserve_region(scheduler *self, uint64_t size)
{
    uint64_t alignment = self->format.narrow_size, start = self->scratch_size;
    if (size >= self->format.wide_size)
        alignment = self->format.wide_size;
    start = (start + alignment - 1) / alignment * alignment;
    self->scratch_size = start + size;
    if (self->scratch_size >= PLAN_NONE)
        longjmp(self->out_of_memory, 1);
    return (uint32_t)start;
}

uint32_t add_slot(scheduler *self, uint32_t size)
{
    LIST_APPEND(self, slots, slot)->size = size;
    return self->slots.count - 1;
}

static free_stack *stack_for(scheduler *self, uint32_t size)
{
    free_stack *stacks = self->free_slots.items;
    for (uint32_t i = 0; i < self->free_slots.count; i++)
        if (stacks[i].size == size)
            return &stacks[i];
    free_stack *added = LIST_APPEND(self, free_slots, free_stack);
    *added = (free_stack){size, PLAN_NONE};
    return added;
}

uint32_t occupy_slot(scheduler *self, uint32_t number)
{
    slot *taken = slot_at(self, number);
    taken->made = true;
    if (self->counting)
        return 0;
    free_stack *stack = stack_for(self, taken->size);
    if (stack->top == PLAN_NONE)
        return taken->offset = reserve_region(self, taken->size);
    const slot *earlier = slot_at(self, stack->top);
    stack->top = earlier->next_free;
    return taken->offset = earlier->offset;
}

uint32_t use_slot(scheduler *self, uint32_t number)
{
    slot *used = slot_at(self, number);
    if (self->counting)
        used->uses++;
    else if (--used->uses == 0)
        *LIST_APPEND(self, released, uint32_t) = number;
    return used->offset;
}

void begin_step(scheduler *self, step_kind kind, uint32_t detail)
{
    for (const uint32_t *numbers = self->released.items; self->released.count > 0;) {
        uint32_t number = numbers[--self->released.count];
        free_stack *stack = stack_for(self, slot_at(self, number)->size);
        slot_at(self, number)->next_free = stack->top;
        stack->top = number;
    }
    *LIST_APPEND(self, steps, step) = (step){kind, detail, 0, self->words.count};
}

uint32_t put_word(scheduler *self, uint32_t word)
{
    *LIST_APPEND(self, words, uint32_t) = word;
    return self->words.count - 1;
}

void put_coefficient(scheduler *self, double value, bool single)
{
    uint32_t words[2];
    coefficient stored = coefficient_of(value, single);
    memcpy(words, &stored, sizeof words);
    put_word(self, words[0]);
    put_word(self, words[1]);
}

void end_row(scheduler *self, long flops)
{
    ((step *)self->steps.items)[self->steps.count - 1].row_count++;
    self->result->flops += flops;
}
