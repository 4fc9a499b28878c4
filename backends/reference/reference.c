/* Evaluates a plan in the plainest way, to say what it means. It interprets the codelets' instructions, and
 * shares nothing with the other backends: no compiled code, no schedule, no Gram matrices, no parity. */
#include "backends/reference/reference.h"

#include "base/error.h"
#include "plan/arithmetic.h"
#include "plan/complex.h"

#include <stdlib.h>

typedef struct reference {
    program base;
    const plan *plan;
    const selection *events;
    size_t event;
    size_t *places; /* of each value, in `reals` */
    bool *known;
    double *reals, *results; /* of the values, and of one codelet's instructions */
    double complex *flows;
    double *squares, *amp2, *jamp2;
} reference;

static double complex constant_at(const plan *of, uint32_t index)
{
    return CMPLX(of->constants[index], of->constants[index + 1]);
}

static const double *operand_at(const reference *self, const plan_value *value, uint32_t number)
{
    const plan_operand *operand = &self->plan->operands[value->operands.first + number];
    return self->reals + self->places[operand->value] + operand->offset;
}

static void interpret(const reference *self, const plan_value *value, double *result)
{
    plan_range instructions = self->plan->codelets[value->which].instructions;
    for (uint32_t i = 0; i < instructions.count; i++) {
        const plan_instruction *next = &self->plan->instructions[instructions.first + i];
        const uint32_t sources[] = {next->a, next->b, next->c};
        double x[3] = {0};
        for (int j = 0; j < 3 && j < plan_arity(next->operation); j++)
            x[j] = sources[j] & 1 ? -self->results[sources[j] / 2] : self->results[sources[j] / 2];
        if (next->operation == PLAN_CONSTANT)
            self->results[i] = plan_constant(next);
        else if (next->operation == PLAN_LOAD)
            self->results[i] = operand_at(self, value, next->a - 1)[next->b];
        else if (next->operation == PLAN_STORE)
            result[next->b] = x[0];
        else
            self->results[i] = plan_calculate(next->operation, x[0], x[1], x[2]);
    }
}

static void add_up(const reference *self, const plan_value *value, double *result)
{
    for (uint32_t i = 0; i < value->size; i += 2) {
        double complex sum = 0;
        for (uint32_t j = 0; j < value->operands.count; j++) {
            const double *term = operand_at(self, value, j) + i;
            sum += constant_at(self->plan, self->plan->operands[value->operands.first + j].coefficient) *
                   CMPLX(term[0], term[1]);
        }
        result[i] = creal(sum);
        result[i + 1] = cimag(sum);
    }
}

static const double *value_of(const reference *self, uint32_t index)
{
    const plan_value *value = &self->plan->values[index];
    const madwarp_batch *batch = self->events->batch;
    double *result = self->reals + self->places[index];
    if (self->known[index])
        return result;
    for (uint32_t i = 0; i < value->operands.count; i++)
        value_of(self, self->plan->operands[value->operands.first + i].value);
    if (value->kind == PLAN_VALUE_MOMENTUM)
        memcpy(result, batch->momenta + 4 * (self->event * self->plan->header->leg_count + value->which),
               4 * sizeof *result);
    else if (value->kind == PLAN_VALUE_PARAMETER)
        *result = batch->parameters[self->event * batch->parameter_stride + value->which];
    else if (value->kind == PLAN_VALUE_TMIN)
        *result = self->events->tmin;
    else if (value->kind == PLAN_VALUE_CODELET)
        interpret(self, value, result);
    else
        add_up(self, value, result);
    self->known[index] = true;
    return result;
}

static double complex pair(const reference *self, uint32_t pairing, uint32_t helicity)
{
    const plan_state *left = plan_state_at(self->plan, self->plan->pairings[pairing].left, helicity);
    const plan_state *right = plan_state_at(self->plan, self->plan->pairings[pairing].right, helicity);
    plan_range both = plan_overlap(left, right);
    double complex sum = 0;
    for (uint32_t i = both.first; i < both.first + both.count; i++) {
        const double *a = value_of(self, left->value) + plan_component_offset(left, i);
        const double *b = value_of(self, right->value) + plan_component_offset(right, i);
        sum += CMPLX(a[0], a[1]) * CMPLX(b[0], b[1]);
    }
    return sum;
}

static void add_diagrams(const reference *self, const plan_recipe *recipe, uint32_t helicity)
{
    const plan *of = self->plan;
    for (uint32_t i = 0; i < recipe->squares.count; i++) {
        const plan_square *square = &of->squares[recipe->squares.first + i];
        double complex sum = 0;
        for (uint32_t j = 0; j < square->terms.count; j++) {
            const plan_square_term *term = &of->square_terms[square->terms.first + j];
            sum += constant_at(of, term->coefficient) * pair(self, term->pairing, helicity);
        }
        self->amp2[square->diagram] += of->constants[square->weight] * creal(sum * conj(sum));
    }
}

static void transform_orbit(double complex *flows, const uint32_t *orbit, uint32_t size)
{
    for (uint32_t step = 1; step < size; step *= 2)
        for (uint32_t i = 0; i < size; i++)
            if (!(i & step)) {
                double complex a = flows[orbit[i]], b = flows[orbit[i + step]];
                flows[orbit[i]] = a + b;
                flows[orbit[i + step]] = a - b;
            }
}

static double colour_product(const plan *of, const plan_colour_product *product, const double complex *flows)
{
    if (!product->mixture.count)
        return fabs(creal(flows[product->a] * conj(flows[product->b])));
    double complex sum = 0;
    for (uint32_t i = product->mixture.first; i < product->mixture.first + product->mixture.count; i++)
        sum += of->constants[of->mixtures[i].coefficient] * flows[of->mixtures[i].flow];
    return creal(sum * conj(sum));
}

/* Adds to JAMP2, and returns the squared amplitude summed over colours. */
static double sum_colours(const reference *self, const plan_recipe *recipe, uint32_t helicity)
{
    const plan *of = self->plan;
    double complex *flows = memset(self->flows, 0, of->header->flow_count * sizeof *flows);
    for (uint32_t i = recipe->pairings.first; i < recipe->pairings.first + recipe->pairings.count; i++) {
        plan_range targets = of->pairings[i].targets;
        double complex product = targets.count ? pair(self, i, helicity) : 0;
        for (uint32_t j = targets.first; j < targets.first + targets.count; j++)
            flows[of->targets[j].flow] += constant_at(of, of->targets[j].coefficient) * product;
    }
    for (uint32_t i = 0; i < of->header->colour_weights.count; i++) {
        const plan_colour_weight *next = &of->colour_weights[i];
        self->jamp2[next->colour] +=
            of->constants[next->weight] * colour_product(of, &of->colour_products[next->product], flows);
    }
    for (uint32_t i = 0; i < of->header->orbits.count; i++)
        transform_orbit(flows, &of->orbit_flows[of->orbits[i].first], of->orbits[i].count);
    double sum = 0;
    for (uint32_t i = 0; i < of->header->colour_entries.count; i++) {
        const plan_colour_entry *next = &of->colour_entries[i];
        sum += of->constants[next->weight] * creal(flows[next->row] * conj(flows[next->column]));
    }
    return sum;
}

/* The first entry at which the running sum of sizes passes `random` times their total; -1 if that is zero. */
static int choose(const double *entries, const uint8_t *allowed, uint32_t count, double random, double *total)
{
    *total = 0;
    for (uint32_t i = 0; i < count; i++)
        *total += !allowed || allowed[i] ? fabs(entries[i]) : 0;
    int chosen = -1;
    double sum = 0;
    for (uint32_t i = 0; i < count && sum <= random * *total; i++)
        if ((!allowed || allowed[i]) && entries[i] != 0) {
            chosen = (int)i;
            sum += fabs(entries[i]);
        }
    return chosen;
}

static double channel_share(const reference *self, const plan_recipe *recipe, int channel)
{
    double total = 0;
    for (uint32_t i = 0; i < self->plan->header->channels.count; i++) {
        const plan_channel *next = &self->plan->channels[i];
        uint32_t factor = next->factors[self->base.request.strategy];
        double *weight = &self->amp2[next->diagram];
        *weight =
            (recipe->weighs_diagrams ? *weight : 1) * (factor == PLAN_NONE ? 1 : *value_of(self, factor));
        total += *weight;
    }
    return total == 0 ? MADWARP_NO_CHANNEL_WEIGHT : self->amp2[channel - 1] / total;
}

/* Which colour flows the event may choose, or NULL for all. */
static const uint8_t *allowed_colours(const reference *self)
{
    const plan *of = self->plan;
    const madwarp_batch *batch = self->events->batch;
    uint32_t config = batch->configs ? (uint32_t)batch->configs[self->event] - 1 : PLAN_NONE;
    for (uint32_t i = of->header->channels.count; !batch->configs && batch->channels && i-- > 0;)
        if (of->channels[i].diagram + 1 == (uint32_t)batch->channels[self->event])
            config = of->channels[i].config;
    return config < of->header->config_count ? of->colour_allowed + (size_t)config * of->header->colour_count
                                             : NULL;
}

static void report_colours(const reference *self)
{
    const madwarp_batch *batch = self->events->batch;
    uint32_t count = self->plan->header->colour_count;
    if (batch->colour_weights)
        memcpy(batch->colour_weights + self->event * count, self->jamp2, count * sizeof(double));
    if (!batch->colours)
        return;
    double total, random = batch->colour_randoms[self->event];
    int chosen = choose(self->jamp2, allowed_colours(self), count, random, &total);
    batch->colours[self->event] =
        1 + (chosen < 0 ? choose(self->jamp2, NULL, count, random, &total) : chosen);
}

static void evaluate(const reference *self)
{
    const plan_header *header = self->plan->header;
    const request *wanted = &self->base.request;
    const plan_recipe *recipe = &header->recipes[wanted->strategy];
    const madwarp_batch *batch = self->events->batch;
    int channel = batch->channels ? batch->channels[self->event] : 0;
    memset(self->known, 0, header->values.count * sizeof *self->known);
    memset(self->amp2, 0, header->diagram_count * sizeof *self->amp2);
    memset(self->jamp2, 0, header->colour_count * sizeof *self->jamp2);

    double sum = 0;
    for (uint32_t i = 0; i < wanted->live_count; i++) {
        uint32_t helicity = wanted->helicities[i];
        self->squares[i] = sum_colours(self, recipe, helicity) * self->events->helicity_weights[helicity];
        sum += self->squares[i];
        if (channel)
            add_diagrams(self, recipe, helicity);
    }
    if (batch->helicity_randoms) {
        int chosen =
            choose(self->squares, NULL, wanted->live_count, batch->helicity_randoms[self->event], &sum);
        sum = chosen < 0 ? sum : copysign(sum, self->squares[chosen]);
        if (batch->helicities)
            batch->helicities[self->event] = chosen < 0 ? 0 : (int)wanted->helicities[chosen] + 1;
    }
    double share = channel ? channel_share(self, recipe, channel) : 1;
    batch->matrix_elements[self->event] =
        sum * (share == MADWARP_NO_CHANNEL_WEIGHT ? 1 : share) / header->average;
    if (batch->channel_weights)
        batch->channel_weights[self->event] = share;
    report_colours(self);
}

static int run(program *prepared, const selection *events, madwarp_error *error)
{
    (void)error;
    reference *self = (reference *)prepared;
    self->events = events;
    for (size_t i = 0; i < events->count; i++) {
        self->event = selection_event(events, i);
        evaluate(self);
    }
    return 0;
}

static void release(program *prepared)
{
    reference *self = (reference *)prepared;
    void *owned[] = {self->places,  self->known, self->reals, self->results, self->flows,
                     self->squares, self->amp2,  self->jamp2, self};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
}

static program *prepare(const backend *own, const request *wanted, madwarp_error *error)
{
    const plan_header *header = wanted->plan->header;
    madwarp_error_set(error, "out of memory");
    reference *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    *self = (reference){.base = {.backend = own, .request = *wanted},
                        .plan = wanted->plan,
                        .places = calloc(header->values.count + 1, sizeof *self->places),
                        .known = calloc(header->values.count + 1, sizeof *self->known),
                        .results = calloc(header->instructions.count + 1, sizeof *self->results),
                        .flows = calloc(header->flow_count + 1, sizeof *self->flows),
                        .squares = calloc(header->helicity_count, sizeof *self->squares),
                        .amp2 = calloc(header->diagram_count + 1, sizeof *self->amp2),
                        .jamp2 = calloc(header->colour_count + 1, sizeof *self->jamp2)};
    if (self->places) {
        for (uint32_t i = 0; i < header->values.count; i++)
            self->places[i + 1] = self->places[i] + wanted->plan->values[i].size;
        self->reals = calloc(self->places[header->values.count] + 1, sizeof *self->reals);
    }
    if (self->reals && self->known && self->results && self->flows && self->squares && self->amp2 &&
        self->jamp2)
        return &self->base;
    release(&self->base);
    return NULL;
}

const backend reference_backend = {.name = "reference",
                                   .precision = "double",
                                   .lanes = 1,
                                   .prepare = prepare,
                                   .run = run,
                                   .release = release};
