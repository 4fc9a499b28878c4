/* Opens vertices. A vertex is linear in each leg, so its derivatives by a leg's components are the current
 * that this leg is contracted with. Values at a few generic points show which such rules are equal up to a
 * factor. */
#include "compiler/calculus.h"
#include "compiler/network.h"
#include "compiler/regroup.h"

#include <string.h>

typedef struct opening {
    const rule *rule;
    double complex factor;
} opening;

typedef struct renumbering {
    guint leg_count;
    guint inputs[MOST_VERTEX_LEGS]; /* of each leg; leg_count for the open one */
} renumbering;

static scalar renumber(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                       const void *data)
{
    const renumbering *legs = data;
    if (kind != INPUT_COMPONENT && kind != INPUT_LEG_MOMENTUM)
        return input;
    if (legs->inputs[item] != legs->leg_count)
        return scalar_input(graph, kind, legs->inputs[item], real);
    scalar others = SCALAR_ZERO;
    for (guint i = 0; i + 1 < legs->leg_count; i++)
        others = scalar_add(graph, others, scalar_input(graph, kind, i, real));
    return scalar_negate(others);
}

static void measure(scalar_graph *graph, rule *made)
{
    guint count = made->component_count;
    complex_scalar regrouped[PLAN_MOST_COMPONENTS];
    regroup_sums(graph, memcpy(regrouped, made->outputs, sizeof regrouped), count);
    if (calculus_cost(graph, regrouped, count) < calculus_cost(graph, made->outputs, count))
        memcpy(made->outputs, regrouped, sizeof regrouped);
    made->cost = calculus_cost(graph, made->outputs, count);
    made->fingerprint = calculus_fingerprint(graph, made->outputs, count);
}

static rule derive(scalar_graph *graph, const vertex *closed, const guint *order)
{
    rule made = {.input_count = closed->leg_count - 1, .component_count = closed->component_counts[order[0]]};
    renumbering legs = {.leg_count = closed->leg_count};
    legs.inputs[order[0]] = closed->leg_count;
    for (guint i = 0; i < made.input_count; i++) {
        legs.inputs[order[1 + i]] = i;
        made.input_components[i] = closed->component_counts[order[1 + i]];
    }
    for (guint i = 0; i < made.component_count; i++) {
        made.outputs[i] = closed->value;
        calculus_differentiate(graph, &made.outputs[i], 1,
                               scalar_input(graph, INPUT_COMPONENT, order[0], 2 * i));
    }
    calculus_substitute(graph, made.outputs, made.component_count, renumber, &legs);
    measure(graph, &made);
    return made;
}

/* The constant by which `made` is a multiple of `known`, or 0 if there is none. */
static double complex ratio_of(const rule *made, const rule *known)
{
    if (made->input_count != known->input_count || made->component_count != known->component_count ||
        memcmp(made->input_components, known->input_components, sizeof made->input_components) != 0)
        return 0;
    return tidy_coefficient(
        calculus_fingerprint_ratio(made->fingerprint, known->fingerprint, made->component_count));
}

/* Of two ways to write a rule, the one with fewer operations is kept. */
static void keep_cheaper(scalar_graph *graph, rule *known, const rule *made, double complex ratio)
{
    if (made->cost >= known->cost || (ratio != 1 && ratio != -1 && ratio != I && ratio != -I))
        return;
    known->cost = made->cost;
    for (guint i = 0; i < known->component_count; i++)
        known->outputs[i] = complex_multiply(graph, complex_constant(graph, conj(ratio)), made->outputs[i]);
}

static rule *add_rule(network *self, const rule *made)
{
    rule *kept = workspace_copy(self->process->space, made, sizeof *made);
    kept->number = self->rules->len;
    g_ptr_array_add(self->rules, kept);
    return kept;
}

static opening find_multiple(network *self, const rule *made)
{
    for (guint i = 0; i < self->rules->len; i++) {
        rule *known = self->rules->pdata[i];
        double complex ratio = known->original ? 0 : ratio_of(made, known);
        if (ratio != 0) {
            keep_cheaper(self->process->graph, known, made, ratio);
            return (opening){known, ratio};
        }
    }
    return (opening){NULL, 0};
}

/* `derived` is the rule that is wanted, which is `found.factor` times the one that is returned. */
static const rule *reordered(network *self, opening found, const guint *sources, const rule *derived)
{
    const rule *original = found.rule;
    rule made = {.input_count = original->input_count,
                 .component_count = original->component_count,
                 .original = original};
    memcpy(made.sources, sources, made.input_count * sizeof *sources);
    for (guint i = 0; i < self->rules->len; i++) {
        const rule *known = self->rules->pdata[i];
        if (known->original == original && memcmp(known->sources, made.sources, sizeof made.sources) == 0)
            return known;
    }
    const gsize count = CALCULUS_SAMPLES * (gsize)made.component_count;
    made.fingerprint = WORKSPACE_NEW(self->process->space, double complex, count);
    for (gsize i = 0; i < count; i++)
        made.fingerprint[i] = derived->fingerprint[i] / found.factor;
    return add_rule(self, &made);
}

/* Rules that differ in the order of their inputs share their codelets. */
static opening classify(network *self, const vertex *closed, const guint *order)
{
    static const guint orders[][3] = {{1, 0, 2}, {0, 2, 1}, {2, 1, 0}, {1, 2, 0}, {2, 0, 1}};
    const rule made = derive(self->process->graph, closed, order);
    opening found = find_multiple(self, &made);
    guint tries = made.input_count == 2 ? 1 : made.input_count == 3 ? G_N_ELEMENTS(orders) : 0;
    for (guint i = 0; !found.rule && i < tries; i++) {
        guint other[MOST_VERTEX_LEGS] = {order[0]};
        for (guint input = 0; input < made.input_count; input++)
            other[1 + input] = order[1 + orders[i][input]];
        const rule tried = derive(self->process->graph, closed, other);
        if ((found = find_multiple(self, &tried)).rule)
            found.rule = reordered(self, found, orders[i], &made);
    }
    return found.rule ? found : (opening){add_rule(self, &made), 1};
}

const rule *network_rule(network *self, rule *made, double complex *factor)
{
    measure(self->process->graph, made);
    opening found = find_multiple(self, made);
    *factor = found.rule ? found.factor : 1;
    return found.rule ? found.rule : add_rule(self, made);
}

const rule *network_open(network *self, const vertex *closed, const guint *order, double complex *factor)
{
    gintptr key[1 + MOST_VERTEX_LEGS] = {(gintptr)closed};
    for (guint i = 0; i < closed->leg_count; i++)
        key[1 + i] = order[i];
    void **slot = memo_slot(self->openings, key, sizeof key);
    if (!*slot) {
        opening found = classify(self, closed, order);
        *slot = workspace_copy(self->process->space, &found, sizeof found);
    }
    const opening *found = *slot;
    *factor = found->factor;
    return found->rule;
}
