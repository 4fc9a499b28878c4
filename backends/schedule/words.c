/* Writes steps: their words, and what each reads and writes. */
#include "backends/schedule/scheduler.h"

uint32_t add_slot(scheduler *self, uint32_t reals, bool wide)
{
    LIST_APPEND(self, slots, slot)->size =
        (reals + 1) / 2 * (wide ? self->format.wide_pair_size : self->format.pair_size);
    return self->slots.count - 1;
}

static draft_step *last_step(const scheduler *self)
{
    return (draft_step *)self->steps.items + self->steps.count - 1;
}

draft_step *begin_step(scheduler *self, step_kind kind, uint32_t detail)
{
    *LIST_APPEND(self, steps, draft_step) =
        (draft_step){.step = {kind, detail, 0, self->words.count, 0, self->row_words.count, 0, 0},
                     .references = {self->references.count, 0}};
    return last_step(self);
}

void *add_words(scheduler *self, size_t size)
{
    const uint32_t first = self->words.count;
    for (size_t i = 0; i < size / sizeof(uint32_t); i++)
        LIST_APPEND(self, words, uint32_t);
    return size ? word_at(self, first) : NULL;
}

void *add_row(scheduler *self, size_t size, long flops)
{
    *LIST_APPEND(self, row_words, uint32_t) = self->words.count;
    last_step(self)->step.row_count++;
    last_step(self)->step.row_flops = (uint32_t)flops;
    self->result->flops += flops;
    return add_words(self, size);
}

static reference *refer(scheduler *self, uint32_t number, role part)
{
    const uint32_t copy = slot_at(self, number)->copy;
    reference *made = LIST_APPEND(self, references, reference);
    *made = (reference){.slot = copy ? copy : number, .role = part};
    last_step(self)->references.count++;
    slot_at(self, number)->made |= part != ROLE_READS;
    return made;
}

static uint32_t index_of(const scheduler *self, const uint32_t *member)
{
    return (uint32_t)(member - word_at(self, 0));
}

void set_result(scheduler *self, uint32_t *member, uint32_t number)
{
    if (slot_at(self, number)->written) {
        uint32_t copy = add_slot(self, 0, false);
        slot_at(self, copy)->size = slot_at(self, number)->size;
        slot_at(self, number)->copy = copy;
    }
    slot_at(self, number)->written = true;
    refer(self, number, ROLE_WRITES)->word = index_of(self, member);
}

void set_operand(scheduler *self, uint32_t *member, uint32_t number, uint32_t real)
{
    const plan *of = self->plan;
    bool wide = real && number < of->header->values.count && plan_value_is_wide(of, &of->values[number]);
    *member = real / 2 * (wide ? self->format.wide_pair_size : self->format.pair_size);
    refer(self, number, ROLE_READS)->word = index_of(self, member);
}

void add_to_sum(scheduler *self, uint32_t number)
{
    refer(self, number, ROLE_ADDS)->turn = self->turn;
}
