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

void begin_row(scheduler *self, long flops)
{
    *LIST_APPEND(self, row_words, uint32_t) = self->words.count;
    last_step(self)->step.row_count++;
    last_step(self)->step.row_flops = (uint32_t)flops;
    self->result->flops += flops;
}

uint32_t put_word(scheduler *self, uint32_t word)
{
    *LIST_APPEND(self, words, uint32_t) = word;
    return self->words.count - 1;
}

void put_coefficient(scheduler *self, double value, bool single)
{
    uint32_t words[COEFFICIENT_WORDS];
    coefficient_to_words(value, single, words);
    put_word(self, words[0]);
    put_word(self, words[1]);
}

static void refer(scheduler *self, uint32_t number, role part, uint32_t word)
{
    uint32_t copy = slot_at(self, number)->copy;
    *LIST_APPEND(self, references, reference) = (reference){copy ? copy : number, part, word};
    last_step(self)->references.count++;
    slot_at(self, number)->made |= part != ROLE_READS;
}

void put_result(scheduler *self, uint32_t number)
{
    if (slot_at(self, number)->written) {
        uint32_t copy = add_slot(self, 0, false);
        slot_at(self, copy)->size = slot_at(self, number)->size;
        slot_at(self, number)->copy = copy;
    }
    slot_at(self, number)->written = true;
    refer(self, number, ROLE_WRITES, put_word(self, 0));
}

void put_operand(scheduler *self, uint32_t number, uint32_t real)
{
    const plan *of = self->plan;
    bool wide = real && number < of->header->values.count && plan_value_is_wide(of, &of->values[number]);
    refer(self, number, ROLE_READS,
          put_word(self, real / 2 * (wide ? self->format.wide_pair_size : self->format.pair_size)));
}

void add_to_sum(scheduler *self, uint32_t number)
{
    refer(self, number, ROLE_ADDS, self->turn);
}
