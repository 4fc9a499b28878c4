/* Writes a rule as an inner one, which needs only some of the inputs, and an outer one without couplings. */
#include "compiler/passes/shapes.h"

#include "compiler/calculus.h"

enum { MOST_ENTRIES = 8, VECTOR = 4 };

static const nested_rules no_fit = {0, NULL, NULL};

static nested_rules nest(network *self, rule *inner, rule *outer)
{
    double complex inner_factor, outer_factor;
    const rule *first = network_rule(self, inner, &inner_factor);
    const rule *second = network_rule(self, outer, &outer_factor);
    return (nested_rules){inner_factor * outer_factor, first, second};
}

static complex_scalar slope(scalar_graph *graph, complex_scalar linear, guint input, guint component)
{
    calculus_differentiate(graph, &linear, 1, scalar_input(graph, INPUT_COMPONENT, input, 2 * component));
    return linear;
}

static scalar note_first_parameter(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                                   const void *data)
{
    (void)graph, (void)real;
    guint *const *first = data;
    **first = kind == INPUT_PARAMETER ? MIN(**first, item) : **first;
    return input;
}

/* A complex parameter's two parts are neighbours. */
static scalar set_coupling_to_one(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                                  const void *data)
{
    (void)graph, (void)real;
    guint part = item - *(const guint *)data;
    return kind != INPUT_PARAMETER || part > 1 ? input : part ? SCALAR_ZERO : SCALAR_ONE;
}

nested_rules shape_coupling(network *self, const rule *whole, guint input)
{
    scalar_graph *graph = self->process->graph;
    guint number = G_MAXUINT, count = whole->component_count;
    rule outer = *whole;
    calculus_substitute(graph, outer.outputs, count, note_first_parameter, &(guint *){&number});
    if (number >= self->process->parameters->len - 1)
        return no_fit;
    calculus_substitute(graph, outer.outputs, count, set_coupling_to_one, &number);
    complex_scalar coupling = {scalar_input(graph, INPUT_PARAMETER, number, 0), 0},
                   joined[PLAN_MOST_COMPONENTS];
    coupling.im = scalar_input(graph, INPUT_PARAMETER, number + 1, 0);
    for (guint i = 0; i < count; i++)
        joined[i] = complex_multiply(graph, coupling, outer.outputs[i]);
    if (calculus_ratio(graph, joined, whole->outputs, count) != 1)
        return no_fit;

    guint size = whole->input_components[input];
    rule inner = {.input_count = 1, .component_count = size, .input_components = {size}};
    for (guint i = 0; i < size; i++)
        inner.outputs[i] = complex_multiply(graph, coupling, complex_input(graph, INPUT_COMPONENT, 0, i));
    return nest(self, &inner, &outer);
}

static scalar as_first_input(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                             const void *data)
{
    (void)item, (void)data;
    return kind == INPUT_COMPONENT ? scalar_input(graph, kind, 0, real) : input;
}

/* Lists an entry unless a multiple of it is there. The order and the phases follow from the values alone, so
 * a vertex that is opened at either fermion has the same list. */
static gboolean list_entry(scalar_graph *graph, rule *list, complex_scalar entry)
{
    double complex own, other;
    calculus_sample(graph, &entry, 1, 0, TRUE, &own);
    guint place = 0;
    for (guint i = 0; i < list->component_count; i++) {
        if (calculus_ratio(graph, &entry, &list->outputs[i], 1) != 0)
            return TRUE;
        calculus_sample(graph, &list->outputs[i], 1, 0, TRUE, &other);
        place += cabs(other) < cabs(own);
    }
    if (list->component_count == MOST_ENTRIES || !(cabs(own) > 0))
        return FALSE;
    for (int turns = 0; turns < 3 && !(creal(own) > 0 && cimag(own) >= 0); turns++, own *= I)
        entry = complex_multiply(graph, complex_constant(graph, I), entry);
    for (guint i = list->component_count++; i > place; i--)
        list->outputs[i] = list->outputs[i - 1];
    list->outputs[place] = entry;
    return TRUE;
}

/* The entry as a multiple of a component of `input`, which holds the list. */
static complex_scalar listed_entry(scalar_graph *graph, const rule *list, complex_scalar entry, guint input)
{
    for (guint i = 0; (entry.re || entry.im) && i < list->component_count; i++) {
        double complex ratio = tidy_coefficient(calculus_ratio(graph, &entry, &list->outputs[i], 1));
        if (ratio == 0)
            continue;
        complex_scalar multiple = complex_constant(graph, ratio);
        return complex_multiply(graph, multiple, complex_input(graph, INPUT_COMPONENT, input, i));
    }
    return (complex_scalar){SCALAR_ZERO, SCALAR_ZERO};
}

nested_rules shape_matrix(network *self, const rule *whole, guint input)
{
    scalar_graph *graph = self->process->graph;
    guint other = !input, columns = whole->input_components[other], rows = whole->component_count;
    if (whole->input_count != 2 || rows > VECTOR || columns > VECTOR ||
        calculus_dependence(graph, whole->outputs, rows) & DEPENDS_ON(INPUT_LEG_MOMENTUM))
        return no_fit;
    rule inner = {.input_count = 1, .input_components = {whole->input_components[input]}}, outer = *whole;
    complex_scalar entries[VECTOR * VECTOR];
    for (guint i = 0; i < rows * columns; i++) {
        entries[i] = slope(graph, whole->outputs[i / columns], other, i % columns);
        calculus_substitute(graph, &entries[i], 1, as_first_input, NULL);
        if ((entries[i].re || entries[i].im) && !list_entry(graph, &inner, entries[i]))
            return no_fit;
    }
    outer.input_components[input] = inner.component_count;
    for (guint i = 0; i < rows * columns; i++) {
        complex_scalar *sum = &outer.outputs[i / columns],
                       entry = listed_entry(graph, &inner, entries[i], input);
        if ((entries[i].re || entries[i].im) && !entry.re && !entry.im)
            return no_fit;
        complex_scalar term =
            complex_multiply(graph, entry, complex_input(graph, INPUT_COMPONENT, other, i % columns));
        *sum = i % columns ? complex_add(graph, *sum, term) : term;
    }
    return inner.component_count ? nest(self, &inner, &outer) : no_fit;
}
