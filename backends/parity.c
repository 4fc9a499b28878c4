/* Decides whether a plan has parity, by evaluating it exactly: in the integers modulo a prime, with arbitrary
 * numbers for momenta and parameters. Two polynomials that differ are all but certain to differ at such a
 * point, however small their difference would be in real numbers.
 *
 * Whatever is no rational function, such as a square root or a comparison, gives an arbitrary number that
 * depends on its arguments. A choice then mixes its two branches, so what is found holds in both. */
#include "backends/parity.h"

#include "plan/arithmetic.h"

#include <stdlib.h>

/* The product of two residues, plus a third, fits in 64 bits. */
static const uint64_t prime = 4294967291u;

typedef uint32_t residue;

typedef struct complex_residue {
    residue re, im;
} complex_residue;

typedef struct trial {
    const plan *plan;
    const plan_recipe *recipe;
    const bool *zeros;
    size_t *places; /* of each value, in `reals` */
    bool *known;
    residue *reals, *results;   /* of the values, and of one codelet's instructions */
    complex_residue *constants; /* the plan's, a pair at a time */
    complex_residue *flows;     /* of a helicity, and then of its opposite */
} trial;

static residue multiply_add(residue a, residue b, residue c)
{
    return (residue)(((uint64_t)a * b + c) % prime);
}

static residue negative(residue a)
{
    return a ? (residue)(prime - a) : 0;
}

static residue power(residue base, uint64_t exponent)
{
    residue result = 1;
    for (; exponent; exponent /= 2, base = multiply_add(base, base, 0))
        result = exponent % 2 ? multiply_add(result, base, 0) : result;
    return result;
}

static residue arbitrary(uint64_t kind, uint64_t a, uint64_t b)
{
    uint64_t bits = (a << 32 | b) + 0x9e3779b97f4a7c15u * (kind + 1);
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93u;
    return (residue)((bits ^ bits >> 32) % prime);
}

/* A double is a whole number times a power of two, and by Fermat's theorem exponents count modulo prime - 1.
 */
static residue residue_of(double number)
{
    enum { MANTISSA_BITS = 53 };
    if (!isfinite(number))
        return arbitrary(PLAN_CONSTANT, 0, 0);
    int exponent;
    const uint64_t whole = (uint64_t)ldexp(frexp(fabs(number), &exponent), MANTISSA_BITS);
    const residue size = multiply_add((residue)(whole % prime),
                                      power(2, (uint64_t)((int64_t)prime - 1 + exponent - MANTISSA_BITS)), 0);
    return number < 0 ? negative(size) : size;
}

/* Only a parameter that is zero, or a constant, makes an argument zero. Comparing it picks one branch for
 * good. */
static residue calculate(plan_operation operation, const residue *x)
{
    if (operation == PLAN_ADD)
        return multiply_add(1, x[0], x[1]);
    if (operation == PLAN_MULTIPLY || operation == PLAN_MULTIPLY_ADD)
        return multiply_add(x[0], x[1], x[2]);
    if (operation == PLAN_RECIPROCAL)
        return power(x[0], prime - 2);
    if (operation == PLAN_SELECT)
        return multiply_add(x[0] > 1 ? arbitrary(operation, x[0], 0) : x[0],
                            multiply_add(1, x[1], negative(x[2])), x[2]);
    return x[0] || x[1] ? arbitrary(operation, x[0], x[1]) : residue_of(plan_calculate(operation, 0, 0, 0));
}

static complex_residue add_product(complex_residue sum, complex_residue a, complex_residue b)
{
    return (complex_residue){multiply_add(a.re, b.re, multiply_add(negative(a.im), b.im, sum.re)),
                             multiply_add(a.re, b.im, multiply_add(a.im, b.re, sum.im))};
}

static residue norm_of(complex_residue a)
{
    return multiply_add(a.re, a.re, multiply_add(a.im, a.im, 0));
}

static const residue *operand_at(const trial *self, const plan_value *value, uint32_t number)
{
    const plan_operand *operand = &self->plan->operands[value->operands.first + number];
    return self->reals + self->places[operand->value] + operand->offset;
}

static void interpret(const trial *self, const plan_value *value, residue *result)
{
    const plan_range instructions = self->plan->codelets[value->which].instructions;
    for (uint32_t i = 0; i < instructions.count; i++) {
        const plan_instruction *next = &self->plan->instructions[instructions.first + i];
        const uint32_t sources[] = {next->a, next->b, next->c};
        residue x[3] = {0};
        for (int j = 0; j < 3 && j < plan_arity(next->operation); j++)
            x[j] = sources[j] & 1 ? negative(self->results[sources[j] / 2]) : self->results[sources[j] / 2];
        if (next->operation == PLAN_CONSTANT)
            self->results[i] = residue_of(plan_constant(next));
        else if (next->operation == PLAN_LOAD)
            self->results[i] = operand_at(self, value, next->a - 1)[next->b];
        else if (next->operation == PLAN_STORE)
            result[next->b] = x[0];
        else
            self->results[i] = calculate(next->operation, x);
    }
}

static void add_up(const trial *self, const plan_value *value, residue *result)
{
    for (uint32_t i = 0; i < value->size; i += 2) {
        complex_residue sum = {0, 0};
        for (uint32_t j = 0; j < value->operands.count; j++) {
            const residue *term = operand_at(self, value, j) + i;
            sum = add_product(
                sum, self->constants[self->plan->operands[value->operands.first + j].coefficient / 2],
                (complex_residue){term[0], term[1]});
        }
        result[i] = sum.re;
        result[i + 1] = sum.im;
    }
}

static const residue *value_of(const trial *self, uint32_t index)
{
    const plan_value *value = &self->plan->values[index];
    residue *result = self->reals + self->places[index];
    if (self->known[index])
        return result;
    for (uint32_t i = 0; i < value->operands.count; i++)
        value_of(self, self->plan->operands[value->operands.first + i].value);
    if (value->kind == PLAN_VALUE_CODELET)
        interpret(self, value, result);
    else if (value->kind == PLAN_VALUE_SUM)
        add_up(self, value, result);
    else if (value->kind != PLAN_VALUE_PARAMETER || !self->zeros[value->which])
        for (uint32_t i = 0; i < value->size; i++)
            result[i] = arbitrary(PLAN_LOAD, index, i);
    self->known[index] = true;
    return result;
}

static complex_residue pair(const trial *self, uint32_t pairing, uint32_t helicity)
{
    const plan_state *left = plan_state_at(self->plan, self->plan->pairings[pairing].left, helicity);
    const plan_state *right = plan_state_at(self->plan, self->plan->pairings[pairing].right, helicity);
    const plan_range both = plan_overlap(left, right);
    complex_residue sum = {0, 0};
    for (uint32_t i = both.first; i < both.first + both.count; i++) {
        const residue *a = value_of(self, left->value) + plan_component_offset(left, i);
        const residue *b = value_of(self, right->value) + plan_component_offset(right, i);
        sum = add_product(sum, (complex_residue){a[0], a[1]}, (complex_residue){b[0], b[1]});
    }
    return sum;
}

static void make_flows(const trial *self, uint32_t helicity, complex_residue *flows)
{
    const plan *of = self->plan;
    const plan_range pairings = self->recipe->pairings;
    memset(flows, 0, of->header->flow_count * sizeof *flows);
    for (uint32_t i = pairings.first; i < pairings.first + pairings.count; i++) {
        const plan_range targets = of->pairings[i].targets;
        const complex_residue product = targets.count ? pair(self, i, helicity) : (complex_residue){0, 0};
        for (const plan_target *next = of->targets + targets.first, *end = next + targets.count; next < end;
             next++)
            flows[next->flow] =
                add_product(flows[next->flow], self->constants[next->coefficient / 2], product);
    }
}

/* Flows that are conjugates up to one phase have the same norms, and the same products but for conjugation.
 */
static bool flows_agree(const trial *self, uint32_t helicity, uint32_t opposite)
{
    const uint32_t count = self->plan->header->flow_count;
    complex_residue *own = self->flows, *other = own + count;
    const complex_residue zero = {0, 0};
    make_flows(self, helicity, own);
    make_flows(self, opposite, other);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        first = norm_of(own[first]) ? first : i;
        const complex_residue a =
            add_product(zero, own[i], (complex_residue){own[first].re, negative(own[first].im)});
        const complex_residue b =
            add_product(zero, other[first], (complex_residue){other[i].re, negative(other[i].im)});
        if (norm_of(own[i]) != norm_of(other[i]) || a.re != b.re || a.im != b.im)
            return false;
    }
    return true;
}

static residue square_of(const trial *self, const plan_square *square, uint32_t helicity)
{
    const plan_square_term *terms = &self->plan->square_terms[square->terms.first];
    complex_residue sum = {0, 0};
    for (uint32_t i = 0; i < square->terms.count; i++)
        sum = add_product(sum, self->constants[terms[i].coefficient / 2],
                          pair(self, terms[i].pairing, helicity));
    return norm_of(sum);
}

static bool opposites_agree(const trial *self)
{
    const plan_square *squares = &self->plan->squares[self->recipe->squares.first];
    for (uint32_t row = 0, opposite = self->plan->header->helicity_count - 1; row < opposite;
         row++, opposite--) {
        /* Most processes have no parity, and one diagram shows that for the least work. */
        for (uint32_t i = 0; i < self->recipe->squares.count; i++)
            if (square_of(self, &squares[i], row) != square_of(self, &squares[i], opposite))
                return false;
        if (!flows_agree(self, row, opposite))
            return false;
    }
    return true;
}

int parity_holds(const plan *of, plan_strategy strategy, const bool *zeros)
{
    const plan_header *header = of->header;
    trial self = {.plan = of,
                  .recipe = &header->recipes[strategy],
                  .zeros = zeros,
                  .places = calloc(header->values.count + 1, sizeof *self.places),
                  .known = calloc(header->values.count + 1, sizeof *self.known),
                  .results = calloc(header->instructions.count + 1, sizeof *self.results),
                  .constants = calloc(header->constants.count / 2 + 1, sizeof *self.constants),
                  .flows = calloc(2 * (size_t)header->flow_count + 1, sizeof *self.flows)};
    if (self.places) {
        for (uint32_t i = 0; i < header->values.count; i++)
            self.places[i + 1] = self.places[i] + of->values[i].size;
        self.reals = calloc(self.places[header->values.count] + 1, sizeof *self.reals);
    }
    int verdict = -1;
    if (self.reals && self.known && self.results && self.constants && self.flows) {
        for (size_t i = 0; i < header->constants.count / 2; i++)
            self.constants[i] =
                (complex_residue){residue_of(of->constants[2 * i]), residue_of(of->constants[2 * i + 1])};
        verdict = opposites_agree(&self);
    }
    void *const owned[] = {self.places, self.known, self.reals, self.results, self.constants, self.flows};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
    return verdict;
}
