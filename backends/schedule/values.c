/* Schedules the values that something is about to use, with whatever they need that is not made yet. Values
 * of one depth that use the same codelet are rows of one step. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

typedef struct wanted_value {
    uint32_t depth, kind, detail, value;
} wanted_value;

static wanted_value classify(const plan *of, uint32_t value, uint32_t depth)
{
    const plan_value *source = &of->values[value];
    if (source->kind == PLAN_VALUE_SUM)
        return (wanted_value){depth, STEP_SUM, source->size / 2, value};
    if (source->kind == PLAN_VALUE_CODELET)
        return (wanted_value){depth, STEP_CODELET, of->codelets[source->which].number, value};
    return (wanted_value){depth, STEP_INPUT, source->kind, value};
}

void want_value(scheduler *self, uint32_t value)
{
    slot *own = slot_at(self, value);
    if (own->made || own->wanted)
        return;
    const plan_value *source = &self->plan->values[value];
    own->wanted = true;
    self->wanted_size += own->size;
    for (uint32_t i = 0; i < source->operands.count; i++) {
        uint32_t operand = self->plan->operands[source->operands.first + i].value;
        want_value(self, operand);
        const slot *needed = slot_at(self, operand);
        if (needed->wanted && needed->depth >= own->depth)
            own->depth = needed->depth + 1;
    }
    *LIST_APPEND(self, wanted, wanted_value) = classify(self->plan, value, own->depth);
}

static int compare_steps(const wanted_value *a, const wanted_value *b)
{
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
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

/* First the terms with a real coefficient, then those with an imaginary one. */
static void put_terms(scheduler *self, const plan_value *sum)
{
    const plan_operand *operands = &self->plan->operands[sum->operands.first];
    uint32_t counts = put_word(self, 0);
    put_word(self, 0);
    put_word(self, 0);
    for (uint32_t part = 0; part < 2; part++)
        for (uint32_t i = 0; i < sum->operands.count; i++) {
            double coefficient = self->plan->constants[operands[i].coefficient + part];
            if (coefficient == 0)
                continue;
            put_operand(self, operands[i].value, operands[i].offset);
            put_word(self, 0);
            put_coefficient(self, coefficient, self->format.single_currents);
            ++*word_at(self, counts + part);
            self->result->flops += 2L * sum->size;
        }
}

static bool calls_libm(const plan *of, const plan_codelet *codelet)
{
    for (uint32_t i = 0; codelet->stage != PLAN_STAGE_CURRENT && i < codelet->instructions.count; i++)
        if (of->instructions[codelet->instructions.first + i].operation > PLAN_EXP)
            return true;
    return false;
}

static void put_row(scheduler *self, uint32_t value)
{
    const plan_value *source = &self->plan->values[value];
    const plan_operand *operands = &self->plan->operands[source->operands.first];
    begin_row(self, source->kind == PLAN_VALUE_CODELET ? self->plan->codelets[source->which].flops : 0);
    self->result->calls_libm |=
        source->kind == PLAN_VALUE_CODELET && calls_libm(self->plan, &self->plan->codelets[source->which]);
    put_result(self, value);
    if (source->kind == PLAN_VALUE_SUM)
        put_terms(self, source);
    else if (source->kind != PLAN_VALUE_CODELET)
        put_word(self, source->which);
    else
        for (uint32_t i = 0; i < source->operands.count; i++)
            put_operand(self, operands[i].value, operands[i].offset);
}

static bool prepares(const scheduler *self, uint32_t value)
{
    const plan_value *source = &self->plan->values[value];
    if (source->kind != PLAN_VALUE_CODELET)
        return source->kind != PLAN_VALUE_SUM;
    return self->plan->codelets[source->which].stage != PLAN_STAGE_CURRENT &&
           !self->format.recomputes_momenta;
}

void make_wanted_values(scheduler *self)
{
    wanted_value *wanted = self->wanted.items;
    if (self->wanted.count > 1)
        qsort(wanted, self->wanted.count, sizeof *wanted, compare_wanted);
    for (uint32_t i = 0; i < self->wanted.count; i++) {
        if (i == 0 || compare_steps(&wanted[i - 1], &wanted[i]) != 0)
            begin_step(self, wanted[i].kind, wanted[i].detail)->prepares = prepares(self, wanted[i].value);
        slot_at(self, wanted[i].value)->wanted = false;
        put_row(self, wanted[i].value);
    }
    for (uint32_t i = 0; self->format.recomputes_momenta && i < self->wanted.count; i++)
        if (plan_value_is_wide(self->plan, &self->plan->values[wanted[i].value]) &&
            wanted[i].kind != STEP_INPUT)
            slot_at(self, wanted[i].value)->made = false;
    self->wanted.count = 0;
    self->wanted_size = 0;
}
