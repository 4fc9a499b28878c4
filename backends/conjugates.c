/* Finds conjugates by following signs through the plan. Rounding treats a number and its negative alike, so
 * where two values come from the same instructions, on reals that differ at most in sign, their own reals
 * do so too, unless a sum mixes the two cases. */
#include "backends/conjugates.h"

#include "plan/arithmetic.h"

#include <stdlib.h>

/* How a real of one value compares with the same real of another. Zeros are both. */
typedef enum relation { UNRELATED, EQUAL, OPPOSITE, ZERO = EQUAL | OPPOSITE } relation;

/* A value is compared with one other. If it depends on no helicity, that is itself. */
typedef struct comparison {
    size_t place; /* of its first real, in `relations` and `sources` */
    uint32_t other;
    bool is_made, has_relations;
} comparison;

typedef struct search {
    const plan *plan;
    const bool *zeros;
    comparison *values;
    uint8_t *relations, *results; /* of the values' reals, and of one codelet's instructions */
    uint32_t *sources;            /* the argument that a codelet stores in each real */
} search;

static relation multiply(relation a, relation b)
{
    return a == ZERO || b == ZERO ? ZERO : !a || !b ? UNRELATED : a == b ? EQUAL : OPPOSITE;
}

static relation calculate(plan_operation operation, const relation *x)
{
    if (operation == PLAN_ADD)
        return x[0] & x[1];
    if (operation == PLAN_MULTIPLY || operation == PLAN_MULTIPLY_ADD)
        return multiply(x[0], x[1]) & x[2];
    if (operation == PLAN_SELECT)
        return x[0] & EQUAL ? x[1] & x[2] : UNRELATED;
    return x[0] & x[1] & EQUAL;
}

static const plan_operand *operand_of(const search *self, uint32_t value, uint32_t number)
{
    return &self->plan->operands[self->plan->values[value].operands.first + number];
}

/* An external leg's states lie in one value, so for them the two operands differ in their offsets. */
static relation load(const search *self, uint32_t value, uint32_t number, uint32_t real)
{
    const plan_operand *own = operand_of(self, value, number),
                       *other = operand_of(self, self->values[value].other, number);
    const size_t a = self->values[own->value].place + own->offset + real,
                 b = self->values[other->value].place + other->offset + real;
    if (own->offset == other->offset)
        return self->relations[a];
    if (own->value != other->value || self->plan->values[own->value].kind != PLAN_VALUE_CODELET)
        return UNRELATED;
    if (self->relations[a] == ZERO && self->relations[b] == ZERO)
        return ZERO;
    const uint32_t difference = self->sources[a] ^ self->sources[b];
    return difference == 0 ? EQUAL : difference == 1 ? OPPOSITE : UNRELATED;
}

static void follow_codelet(const search *self, uint32_t value)
{
    const plan_range instructions = self->plan->codelets[self->plan->values[value].which].instructions;
    for (uint32_t i = 0; i < instructions.count; i++) {
        const plan_instruction *next = &self->plan->instructions[instructions.first + i];
        const uint32_t arguments[] = {next->a, next->b, next->c};
        relation x[] = {ZERO, ZERO, ZERO};
        for (int j = 0; j < 3 && j < plan_arity(next->operation); j++)
            x[j] = self->results[arguments[j] / 2];
        if (next->operation == PLAN_CONSTANT) {
            self->results[i] = plan_constant(next) == 0 ? ZERO : EQUAL;
        } else if (next->operation == PLAN_LOAD) {
            self->results[i] = load(self, value, next->a - 1, next->b);
        } else if (next->operation == PLAN_STORE) {
            self->relations[self->values[value].place + next->b] = x[0];
            self->sources[self->values[value].place + next->b] = next->a;
        } else {
            self->results[i] = calculate(next->operation, x);
        }
    }
}

/* An imaginary coefficient takes a real part to the imaginary one, and the other way round. */
static relation follow_sum(const search *self, uint32_t value, uint32_t real)
{
    relation sum = ZERO;
    for (uint32_t i = 0; i < self->plan->values[value].operands.count; i++)
        for (uint32_t part = 0; part < 2; part++)
            if (self->plan->constants[operand_of(self, value, i)->coefficient + part] != 0)
                sum &= load(self, value, i, real ^ part);
    return sum;
}

static bool compare(const search *self, uint32_t a, uint32_t b);

static bool are_made_alike(const search *self, uint32_t a, uint32_t b)
{
    const plan_value *own = &self->plan->values[a], *other = &self->plan->values[b];
    bool alike = own->kind == other->kind && own->which == other->which && own->size == other->size &&
                 own->operands.count == other->operands.count;
    for (uint32_t i = 0; alike && i < own->operands.count; i++)
        alike = operand_of(self, a, i)->coefficient == operand_of(self, b, i)->coefficient &&
                compare(self, operand_of(self, a, i)->value, operand_of(self, b, i)->value);
    return alike;
}

/* Returns whether each real of one is plus or minus that of the other. */
static bool compare(const search *self, uint32_t a, uint32_t b)
{
    comparison *own = &self->values[a], *other = &self->values[b];
    if (own->is_made || other->is_made)
        return own->has_relations && own->other == b;
    own->is_made = other->is_made = true;
    own->other = b;
    other->other = a;
    if (!are_made_alike(self, a, b))
        return false;
    const plan_value *value = &self->plan->values[a];
    if (value->kind == PLAN_VALUE_CODELET)
        follow_codelet(self, a);
    uint8_t *relations = self->relations + own->place;
    for (uint32_t i = 0; i < value->size; i++) {
        if (value->kind == PLAN_VALUE_SUM)
            relations[i] = follow_sum(self, a, i);
        else if (value->kind != PLAN_VALUE_CODELET)
            relations[i] = value->kind == PLAN_VALUE_PARAMETER && self->zeros[value->which] ? ZERO : EQUAL;
        if (relations[i] == UNRELATED)
            return false;
        self->relations[other->place + i] = relations[i];
    }
    return own->has_relations = other->has_relations = true;
}

/* The row of NHEL that is as far from the other end usually has the opposite helicities. A current's states
 * are numbered in the order in which NHEL first has them, so the first half are one of each couple. */
static void compare_states(const search *self, uint32_t current)
{
    const uint32_t rows = self->plan->header->helicity_count;
    for (uint32_t row = 0, next = 0; row < rows && 2 * next < self->plan->currents[current].states.count;
         row++) {
        if (plan_state_number(self->plan, current, row) != next)
            continue;
        next++;
        const plan_state *a = plan_state_at(self->plan, current, row),
                         *b = plan_state_at(self->plan, current, rows - 1 - row);
        if (a->components.count && b->components.count)
            compare(self, a->value, b->value);
    }
}

static conjugate conjugate_of(const search *self, uint32_t value)
{
    const comparison *own = &self->values[value];
    const uint32_t size = self->plan->values[value].size;
    relation parts[] = {ZERO, ZERO};
    if (!own->has_relations || own->other == value || size % 2)
        return (conjugate){.value = PLAN_NONE};
    for (uint32_t i = 0; i < size; i++)
        parts[i % 2] &= self->relations[own->place + i];
    const bool is_plain = parts[0] & EQUAL && parts[1] & OPPOSITE,
               is_negated = parts[0] & OPPOSITE && parts[1] & EQUAL;
    return (conjugate){is_plain || is_negated ? own->other : PLAN_NONE, is_negated};
}

conjugate *conjugates_find(const plan *of, plan_strategy strategy, const bool *zeros)
{
    const uint32_t count = of->header->values.count;
    search self = {.plan = of,
                   .zeros = zeros,
                   .values = calloc(count + 1, sizeof *self.values),
                   .results = calloc(of->header->instructions.count + 1, sizeof *self.results)};
    if (self.values) {
        for (uint32_t i = 0; i < count; i++)
            self.values[i + 1].place = self.values[i].place + of->values[i].size;
        self.relations = calloc(self.values[count].place + 1, sizeof *self.relations);
        self.sources = calloc(self.values[count].place + 1, sizeof *self.sources);
    }
    conjugate *found =
        self.results && self.relations && self.sources ? calloc(count + 1, sizeof *found) : NULL;
    const plan_range pairings = of->header->recipes[strategy].pairings;
    for (uint32_t i = pairings.first; found && i < pairings.first + pairings.count; i++) {
        compare_states(&self, of->pairings[i].left);
        compare_states(&self, of->pairings[i].right);
    }
    for (uint32_t i = 0; found && i < count; i++)
        found[i] = conjugate_of(&self, i);
    void *const owned[] = {self.values, self.relations, self.results, self.sources};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
    return found;
}
