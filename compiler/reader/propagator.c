/* Separates the propagator from the vertex in a current's routine. Apart, they can be turned round, and
 * currents can be added before they are propagated. Each standard propagator is tried, and one is accepted
 * only if the two parts give back the routine. Any other routine stays one vertex, which is slower and as
 * right. */
#include "compiler/calculus.h"
#include "compiler/reader/reader.h"

#include <string.h>

/* A spinor's numerator is M plus or minus p-slash, transposed or not, by the direction of its line. Spinors
 * go first: a massless one also fits SHAPE_VECTOR, which would leave p-slash in the vertex. */
typedef enum shape {
    SHAPE_SPINOR,
    SHAPE_SCALAR = SHAPE_SPINOR + 4,
    SHAPE_VECTOR,
    SHAPE_UNITARY_VECTOR,
    SHAPE_COUNT
} shape;

typedef struct line {
    scalar_graph *graph;
    complex_scalar mass, inverse; /* of the denominator */
    scalar momentum[4];
    complex_scalar inputs[4];
} line;

static scalar give_mass(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                        const void *data)
{
    (void)graph, (void)item;
    const complex_scalar *mass = data;
    return kind != INPUT_MASS ? input : real ? mass->im : mass->re;
}

static scalar first_leg_only(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                             const void *data)
{
    (void)graph, (void)real, (void)data;
    return kind == INPUT_LEG_MOMENTUM && item > 0 ? SCALAR_ZERO : input;
}

typedef struct feed {
    scalar momentum[4];
    const complex_scalar *components;
} feed;

static scalar give_current(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                           const void *data)
{
    (void)graph, (void)item;
    const feed *current = data;
    if (kind == INPUT_COMPONENT)
        return real % 2 ? current->components[real / 2].im : current->components[real / 2].re;
    return kind == INPUT_LEG_MOMENTUM ? current->momentum[real] : input;
}

static complex_scalar with_metric(complex_scalar component, guint index)
{
    return index ? complex_negate(component) : component;
}

/* Adds (factor / denominator) * input to the sum. The quotient is the same for every helicity. */
static void add_term(const line *self, complex_scalar *sum, complex_scalar factor, complex_scalar input)
{
    complex_scalar quotient = complex_multiply(self->graph, factor, self->inverse);
    *sum = complex_add(self->graph, *sum, complex_multiply(self->graph, quotient, input));
}

static void propagate_vector(const line *self, gboolean unitary, complex_scalar *outputs)
{
    scalar_graph *graph = self->graph;
    complex_scalar zero = {SCALAR_ZERO, SCALAR_ZERO}, projection = zero;
    scalar massive = unitary ? scalar_not(graph, complex_is_zero(graph, self->mass)) : SCALAR_ZERO;
    complex_scalar inverse_square = zero;
    if (massive != SCALAR_ZERO)
        inverse_square = complex_select(
            graph, massive,
            complex_reciprocal(graph, complex_multiply(graph, self->mass, self->mass), massive), zero);
    for (guint i = 0; i < 4; i++)
        projection = complex_add(
            graph, projection,
            complex_multiply(graph, (complex_scalar){self->momentum[i], SCALAR_ZERO}, self->inputs[i]));
    for (guint i = 0; i < 4; i++) {
        add_term(self, &outputs[i], with_metric((complex_scalar){SCALAR_ONE, SCALAR_ZERO}, i),
                 self->inputs[i]);
        complex_scalar backwards = {scalar_negate(self->momentum[i]), SCALAR_ZERO};
        add_term(self, &outputs[i], complex_multiply(graph, backwards, inverse_square), projection);
    }
}

static void propagate_spinor(const line *self, gboolean negated, gboolean transposed, complex_scalar *outputs)
{
    const scalar *p = self->momentum;
    complex_scalar minus = {scalar_add(self->graph, p[0], scalar_negate(p[3])), SCALAR_ZERO};
    complex_scalar plus = {scalar_add(self->graph, p[0], p[3]), SCALAR_ZERO};
    complex_scalar up = {p[1], p[2]}, down = {p[1], scalar_negate(p[2])}, none = {SCALAR_ZERO, SCALAR_ZERO};
    const complex_scalar slash[4][4] = {{none, none, minus, complex_negate(down)},
                                        {none, none, complex_negate(up), plus},
                                        {plus, down, none, none},
                                        {up, minus, none, none}};
    for (guint i = 0; i < 4; i++) {
        add_term(self, &outputs[i], self->mass, self->inputs[i]);
        for (guint j = 0; j < 4; j++) {
            complex_scalar entry = transposed ? slash[j][i] : slash[i][j];
            add_term(self, &outputs[i], negated ? complex_negate(entry) : entry, self->inputs[j]);
        }
    }
}

static void propagate(const line *self, shape tried, complex_scalar *outputs)
{
    memset(outputs, 0, 4 * sizeof *outputs);
    if (tried == SHAPE_SCALAR)
        add_term(self, outputs, (complex_scalar){SCALAR_ONE, SCALAR_ZERO}, self->inputs[0]);
    else if (tried > SHAPE_SCALAR)
        propagate_vector(self, tried == SHAPE_UNITARY_VECTOR, outputs);
    else
        propagate_spinor(self, (tried - SHAPE_SPINOR) & 1, (tried - SHAPE_SPINOR) & 2, outputs);
}

/* A boson's vertex is the numerator at zero mass, and a fermion's is the coefficient of the mass. */
static gboolean amputate(scalar_graph *graph, const split_routine *routine, shape tried,
                         complex_scalar *amputated)
{
    guint count = routine->component_count;
    memcpy(amputated, routine->numerator, count * sizeof *amputated);
    if (tried < SHAPE_SCALAR &&
        !calculus_differentiate(graph, amputated, count, scalar_input(graph, INPUT_MASS, 0, 0)))
        return FALSE;
    calculus_substitute(graph, amputated, count, give_mass, &(complex_scalar){SCALAR_ZERO, SCALAR_ZERO});
    for (guint i = 0; i < count && tried >= SHAPE_SCALAR; i++)
        amputated[i] = with_metric(amputated[i], i);
    return TRUE;
}

const vertex *separate_propagator(reader *self, const split_routine *routine, complex_scalar *amputated)
{
    scalar_graph *graph = self->machine->graph;
    guint count = routine->component_count;
    complex_scalar denominator = routine->denominator;
    calculus_substitute(graph, &denominator, 1, give_mass, &routine->mass);
    calculus_substitute(graph, &denominator, 1, first_leg_only, NULL);
    /* Agreement at a few points says nothing about the other side of a branch. */
    guint dependence = calculus_dependence(graph, routine->whole, count) |
                       calculus_dependence(graph, routine->numerator, count);
    gboolean plain = (denominator.re || denominator.im) && !(dependence & DEPENDS_ON_BRANCH);

    line made = {.graph = graph, .mass = routine->mass};
    made.inverse = plain ? complex_reciprocal(graph, denominator, SCALAR_ONE) : denominator;
    total_momentum(graph, 1, made.momentum);
    for (guint i = 0; i < 4; i++)
        made.inputs[i] = complex_input(graph, INPUT_COMPONENT, 0, i);

    for (shape tried = 0; plain && tried < SHAPE_COUNT; tried++) {
        if (count != (tried == SHAPE_SCALAR ? 1 : 4) || !amputate(graph, routine, tried, amputated))
            continue;
        complex_scalar outputs[4], joined[4];
        propagate(&made, tried, outputs);
        memcpy(joined, outputs, sizeof joined);
        feed current = {.components = amputated};
        total_momentum(graph, routine->child_count, current.momentum);
        calculus_substitute(graph, joined, count, give_current, &current);
        if (calculus_agree(graph, routine->whole, joined, count)) {
            vertex found = {2, {count, count}, close_vertex(graph, outputs, count, 1), self->machine->where};
            return workspace_copy(graph->space, &found, sizeof found);
        }
    }
    memcpy(amputated, routine->whole, count * sizeof *amputated);
    return NULL;
}
