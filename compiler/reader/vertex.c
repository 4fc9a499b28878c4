/* Runs the routine of a current or an amplitude on unknown wavefunctions, and finds the vertex in it. */
#include "compiler/calculus.h"
#include "compiler/reader/reader.h"

typedef struct call {
    reader *reader;
    unit *routine;
    const reference *arguments;
    const branch *const *inputs;
    guint count;
    split_routine split;
} call;

typedef struct parts {
    const vertex *vertex, *propagator;
} parts;

void total_momentum(scalar_graph *graph, guint leg_count, scalar *total)
{
    for (guint i = 0; i < 4; i++) {
        total[i] = SCALAR_ZERO;
        for (guint leg = 0; leg < leg_count; leg++)
            total[i] = scalar_add(graph, total[i], scalar_input(graph, INPUT_LEG_MOMENTUM, leg, i));
    }
}

complex_scalar close_vertex(scalar_graph *graph, const complex_scalar *components, guint count,
                            guint last_leg)
{
    complex_scalar sum = {SCALAR_ZERO, SCALAR_ZERO};
    for (guint i = 0; i < count; i++) {
        complex_scalar unknown = complex_input(graph, INPUT_COMPONENT, last_leg, i);
        sum = complex_add(graph, sum, complex_multiply(graph, components[i], unknown));
    }
    return sum;
}

reference unknown_wavefunction(scalar_graph *graph, guint leg, guint component_count)
{
    value *cells = WORKSPACE_NEW(graph->space, value, 2 + (gsize)component_count);
    scalar momentum[4];
    for (guint i = 0; i < 4; i++)
        momentum[i] = scalar_input(graph, INPUT_LEG_MOMENTUM, leg, i);
    wavefunction_pack_momentum(cells, momentum);
    for (guint i = 0; i < component_count; i++)
        cells[2 + i] = value_complex(complex_input(graph, INPUT_COMPONENT, leg, i));
    return (reference){cells, 2 + (gint64)component_count, NULL};
}

/* ALOHA calls the mass of the propagator on leg k Mk. */
static gboolean is_mass(const call *self, guint argument)
{
    const char *name = argument < self->routine->dummies->len
                           ? ((symbol *)self->routine->dummies->pdata[argument])->name
                           : "";
    return name[0] == 'm' && g_ascii_isdigit(name[1]) && !name[2] &&
           self->arguments[argument].cells->type >= TYPE_REAL;
}

/* ALOHA writes DENOM = COUP/(denominator), and multiplies every component by that. */
static gboolean keep_numerator(void *data, const statement *assignment)
{
    call *self = data;
    machine *running = self->reader->machine;
    const expression *numerator =
        assignment->source->kind == EXPRESSION_CHAIN ? assignment->source->parts : NULL;
    if (!g_str_equal(assignment->target->symbol->name, "denom") || !numerator || !numerator->next ||
        numerator->next->next || numerator->next->joined_by != OPERATOR_OVER)
        return FALSE;
    self->split.denominator = value_number(running, machine_evaluate(running, numerator->next));
    storage_assign(running, assignment->target, machine_evaluate(running, numerator));
    return TRUE;
}

static const value *run_routine(call *self, gboolean splits)
{
    machine *running = self->reader->machine;
    reference arguments[MOST_ARGUMENTS];
    for (guint i = 0, leg = 0; i + 1 < self->count; i++) {
        value given = *self->arguments[i].cells;
        if (splits && !self->inputs[i] && is_mass(self, i)) {
            self->split.mass = given.number;
            given.number = complex_input(running->graph, INPUT_MASS, 0, 0);
            given.number.im = given.type == TYPE_COMPLEX ? given.number.im : SCALAR_ZERO;
        }
        arguments[i] = self->inputs[i]
                           ? unknown_wavefunction(running->graph, leg++, self->inputs[i]->component_count)
                           : (reference){workspace_copy(running->space, &given, sizeof given), 1, NULL};
    }
    value *result = WORKSPACE_NEW(running->space, value, 2 + PLAN_MOST_COMPONENTS);
    arguments[self->count - 1] = (reference){result, 2 + PLAN_MOST_COMPONENTS, NULL};
    running->observer = (observer){.data = self, .assign = splits ? keep_numerator : NULL};
    machine_call(running, self->routine, arguments, self->count);
    running->observer = (observer){0};
    return result;
}

static const vertex *read_current(call *self, vertex *result)
{
    scalar_graph *graph = self->reader->machine->graph;
    split_routine *split = &self->split;
    const value *whole = run_routine(self, FALSE), *numerator = run_routine(self, TRUE);
    split->child_count = result->leg_count;
    split->component_count = wavefunction_length(self->reader, whole);
    for (guint i = 0; i < split->component_count; i++) {
        split->whole[i] = whole[2 + i].number;
        split->numerator[i] = numerator[2 + i].number;
    }

    scalar total[4];
    value expected[2];
    total_momentum(graph, split->child_count, total);
    wavefunction_pack_momentum(expected, total);
    if (!calculus_identical(graph, (complex_scalar[]){expected[0].number, expected[1].number},
                            (complex_scalar[]){whole[0].number, whole[1].number}, 2))
        machine_refuse(self->reader->machine, "%s does not add the momenta of its wavefunctions",
                       self->routine->name);

    complex_scalar amputated[PLAN_MOST_COMPONENTS];
    const vertex *propagator = separate_propagator(self->reader, split, amputated);
    result->value = close_vertex(graph, amputated, split->component_count, result->leg_count);
    result->component_counts[result->leg_count++] = split->component_count;
    return propagator;
}

/* By Euler's theorem, a form that is linear in a leg is the sum of its components times their derivatives. */
static void check_linear(const call *self, const vertex *made)
{
    scalar_graph *graph = self->reader->machine->graph;
    for (guint leg = 0; leg < made->leg_count; leg++) {
        complex_scalar slopes[PLAN_MOST_COMPONENTS];
        gboolean linear = TRUE;
        for (guint i = 0; i < made->component_counts[leg]; i++) {
            slopes[i] = made->value;
            linear &= calculus_differentiate(graph, &slopes[i], 1,
                                             scalar_input(graph, INPUT_COMPONENT, leg, 2 * i));
        }
        complex_scalar sum = close_vertex(graph, slopes, made->component_counts[leg], leg);
        if (!linear || !calculus_agree(graph, &made->value, &sum, 1))
            refuse(graph->space, made->where, "%s is not linear in each wavefunction", self->routine->name);
    }
}

static parts take_apart(call *self, gboolean is_amplitude)
{
    machine *running = self->reader->machine;
    vertex *made = WORKSPACE_NEW(running->space, vertex, 1);
    made->where = self->routine->where;
    for (guint i = 0; i + 1 < self->count; i++)
        if (self->inputs[i])
            made->component_counts[made->leg_count++] = self->inputs[i]->component_count;
    parts result = {made, NULL};
    if (is_amplitude) {
        /* A second call shows whether the routine keeps a value from the first. */
        run_routine(self, FALSE);
        made->value = value_number(running, *run_routine(self, FALSE));
    } else {
        result.propagator = read_current(self, made);
    }
    check_linear(self, made);
    self->reader->process->has_threshold |= calculus_has_threshold(running->graph, made->value);
    return result;
}

const branch *read_vertex(reader *self, const char *routine, const reference *arguments,
                          const branch *const *inputs, guint count, gboolean is_amplitude)
{
    workspace *space = self->machine->space;
    branch *result = WORKSPACE_NEW(space, branch, 1);
    guint marks[MOST_ARGUMENTS] = {0}, child_count = 0;
    for (guint i = 0; i + 1 < count; i++) {
        if (!inputs[i])
            continue;
        if (child_count + 1 == MOST_VERTEX_LEGS)
            machine_refuse(self->machine, "%s passes the limit of %d legs", routine, MOST_VERTEX_LEGS - 1);
        if (result->legs & inputs[i]->legs)
            machine_refuse(self->machine, "%s uses a leg twice", routine);
        result->children[child_count++] = inputs[i];
        result->legs |= inputs[i]->legs;
        marks[i] = 2 * inputs[i]->component_count + is_amplitude;
    }
    if (child_count == 0 || (leg_count_of(result->legs) == self->process->leg_count) != is_amplitude)
        machine_refuse(self->machine, "%s does not fit into a tree diagram with all the legs", routine);

    void **known = reader_recall(self, routine, arguments, marks, count);
    if (!*known) {
        call made = {.reader = self,
                     .routine = machine_unit(self->machine, routine),
                     .arguments = arguments,
                     .inputs = inputs,
                     .count = count};
        parts found = take_apart(&made, is_amplitude);
        *known = workspace_copy(space, &found, sizeof found);
    }
    const parts *found = *known;
    result->vertex = found->vertex;
    result->component_count = is_amplitude ? 0 : found->vertex->component_counts[child_count];
    if (!found->propagator)
        return result;
    branch propagated = {result->legs, result->component_count, NULL, found->propagator, {result}};
    return workspace_copy(space, &propagated, sizeof propagated);
}
