/* Schedules the values that something is about to use, with whatever they need that is not made yet. Values
 * of one depth that use the same codelet are rows of one step. */
#include "backends/schedule/scheduler.h"

#include <stdlib.h>

typedef struct wanted_value {
    uint32_t depth, kind, detail, value;
} wanted_value;

/* In helicity lanes an original has other helicities than its conjugate needs. */
static bool is_conjugated(const scheduler *self, uint32_t value)
{
    return !self->slice.lanes && original_of(self, value) != PLAN_NONE;
}

static wanted_value classify(const scheduler *self, uint32_t value, uint32_t depth)
{
    const plan *of = self->plan;
    const plan_value *source = &of->values[value];
    if (is_restored(self, value))
        return (wanted_value){depth, STEP_RESTORE, source->size / 2, value};
    if (slot_at(self, value)->origin_lane)
        return (wanted_value){depth, STEP_FETCH, source->size / 2, value};
    if (is_conjugated(self, value))
        return (wanted_value){depth, STEP_CONJUGATE, source->size / 2, value};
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
    const uint32_t copied = own->origin_lane             ? own->origin
                            : is_conjugated(self, value) ? original_of(self, value)
                                                         : PLAN_NONE;
    const uint32_t count = is_restored(self, value) ? 0 : copied != PLAN_NONE ? 1 : source->operands.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t operand =
            copied != PLAN_NONE ? copied : self->plan->operands[source->operands.first + i].value;
        want_value(self, operand);
        const slot *needed = slot_at(self, operand);
        if (needed->wanted && needed->depth >= own->depth)
            own->depth = needed->depth + 1;
    }
    *LIST_APPEND(self, wanted, wanted_value) = classify(self, value, own->depth);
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

/* How many terms have a real coefficient if `part` is 0, or an imaginary one if it is 1. Some have both. */
static uint32_t count_terms(const plan *of, const plan_value *sum, uint32_t part)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sum->operands.count; i++)
        count += of->constants[of->operands[sum->operands.first + i].coefficient + part] != 0;
    return count;
}

static void put_sum(scheduler *self, uint32_t value)
{
    const plan *of = self->plan;
    const plan_value *sum = &of->values[value];
    const plan_operand *operands = &of->operands[sum->operands.first];
    const uint32_t real_count = count_terms(of, sum, 0), imaginary_count = count_terms(of, sum, 1),
                   count = real_count + imaginary_count;
    sum_row *row = add_row(self, sizeof *row + count * sizeof *row->terms, 2L * sum->size * count);
    set_result(self, &row->result, value);
    row->real_count = real_count;
    row->imaginary_count = imaginary_count;
    sum_term *term = row->terms;
    for (uint32_t part = 0; part < 2; part++)
        for (uint32_t i = 0; i < sum->operands.count; i++) {
            const double factor = of->constants[operands[i].coefficient + part];
            if (factor == 0)
                continue;
            set_operand(self, &term->value, operands[i].value, operands[i].offset);
            term++->factor = coefficient_of(factor, self->format.single_currents);
        }
}

static bool calls_libm(const plan *of, const plan_codelet *codelet)
{
    for (uint32_t i = 0; codelet->stage != PLAN_STAGE_CURRENT && i < codelet->instructions.count; i++)
        if (of->instructions[codelet->instructions.first + i].operation > PLAN_EXP)
            return true;
    return false;
}

static void put_codelet(scheduler *self, uint32_t value)
{
    const plan_value *source = &self->plan->values[value];
    const plan_operand *operands = &self->plan->operands[source->operands.first];
    const plan_codelet *codelet = &self->plan->codelets[source->which];
    codelet_row *row =
        add_row(self, sizeof *row + source->operands.count * sizeof *row->operands, codelet->flops);
    self->result->calls_libm |= calls_libm(self->plan, codelet);
    set_result(self, &row->result, value);
    for (uint32_t i = 0; i < source->operands.count; i++)
        set_operand(self, &row->operands[i], operands[i].value, operands[i].offset);
}

static void put_input(scheduler *self, uint32_t value)
{
    input_row *row = add_row(self, sizeof *row, 0);
    set_result(self, &row->result, value);
    row->which = self->plan->values[value].which;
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
        if (wanted[i].kind == STEP_SUM)
            put_sum(self, wanted[i].value);
        else if (wanted[i].kind == STEP_CODELET)
            put_codelet(self, wanted[i].value);
        else if (wanted[i].kind == STEP_CONJUGATE)
            put_conjugate(self, wanted[i].value);
        else if (wanted[i].kind == STEP_RESTORE)
            put_restore(self, wanted[i].value);
        else if (wanted[i].kind == STEP_FETCH)
            put_fetch(self, wanted[i].value);
        else
            put_input(self, wanted[i].value);
    }
    for (uint32_t i = 0; self->format.recomputes_momenta && i < self->wanted.count; i++)
        if (plan_value_is_wide(self->plan, &self->plan->values[wanted[i].value]) &&
            wanted[i].kind != STEP_INPUT)
            slot_at(self, wanted[i].value)->made = false;
    self->wanted.count = 0;
    self->wanted_size = 0;
}
