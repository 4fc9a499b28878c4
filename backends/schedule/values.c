/* Schedules the values that something is about to use, with whatever they need that is not made yet. Values
 * of one level that use the same codelet are rows of one step. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

typedef struct wanted_value {
    uint32_t level, kind, detail, value;
} wanted_value;

void want_value(scheduler *self, uint32_t value)
{
    slot *own = slot_at(self, value);
    if (own->made || own->wanted)
        return;
    const plan_value *source = &self->plan->values[value];
    own->wanted = true;
    own->level = 0;
    for (uint32_t i = 0; i < source->operands.count; i++) {
        uint32_t operand = self->plan->operands[source->operands.first + i].value;
        want_value(self, operand);
        const slot *needed = slot_at(self, operand);
        if (needed->wanted && needed->level >= own->level)
            own->level = needed->level + 1;
    }
    uint32_t detail = source->kind == PLAN_VALUE_SUM ? source->size / 2 : source->which;
    *LIST_APPEND(self, wanted, wanted_value) = (wanted_value){own->level, source->kind, detail, value};
}

static int compare_steps(const wanted_value *a, const wanted_value *b)
{
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->detail > b->detail) - (a->detail < b->detail);
}

static int compare_wanted(const void *left, const void *right)
{
    const wanted_value *a = left, *b = right;
    int order = compare_steps(a, b);
    return order ? order : (a->value > b->value) - (a->value < b->value);
}

uint32_t put_terms(scheduler *self, uint32_t offset, uint32_t constant)
{
    uint32_t count = 0;
    for (uint32_t part = constant; part < constant + 2; part++)
        if (self->plan->constants[part] != 0) {
            put_word(self, offset);
            put_word(self, part);
            count++;
        }
    return count;
}

static uint32_t use_operand(scheduler *self, const plan_operand *operand)
{
    bool wide = plan_value_is_wide(self->plan, &self->plan->values[operand->value]);
    return use_slot(self, operand->value) +
           operand->offset * (wide ? self->format.wide_size : self->format.narrow_size);
}

static void put_row(scheduler *self, uint32_t value)
{
    const plan_value *source = &self->plan->values[value];
    const plan_operand *operands = &self->plan->operands[source->operands.first];
    put_word(self, occupy_slot(self, value));
    if (source->kind == PLAN_VALUE_CODELET) {
        for (uint32_t i = 0; i < source->operands.count; i++)
            put_word(self, use_operand(self, &operands[i]));
        end_row(self, self->plan->codelets[source->which].flops);
        return;
    }
    uint32_t place = put_word(self, 0), count = 0;
    for (uint32_t i = 0; i < source->operands.count; i++)
        count += put_terms(self, use_operand(self, &operands[i]), operands[i].coefficient);
    *word_at(self, place) = count;
    end_row(self, 2L * count * source->size);
}

void make_wanted_values(scheduler *self)
{
    wanted_value *wanted = self->wanted.items;
    if (self->wanted.count > 1)
        qsort(wanted, self->wanted.count, sizeof *wanted, compare_wanted);
    for (uint32_t i = 0; i < self->wanted.count; i++) {
        if (i == 0 || compare_steps(&wanted[i - 1], &wanted[i]) != 0) {
            if (wanted[i].kind == PLAN_VALUE_SUM)
                begin_step(self, STEP_SUM, wanted[i].detail);
            else
                begin_step(self, STEP_CODELET, self->plan->codelets[wanted[i].detail].number);
        }
        slot_at(self, wanted[i].value)->wanted = false;
        put_row(self, wanted[i].value);
    }
    self->wanted.count = 0;
}
