/* Expands currents into their helicity states. A state depends only on the helicities of the current's own
 * legs, so it is computed once for all the rows of NHEL that share them. Each rule is specialised to the
 * components of its inputs that can be other than zero; a state with none left is never computed. */
#include "compiler/calculus.h"
#include "compiler/emit/emitter.h"

#include <string.h>

typedef struct state {
    plan_state stored;
    guint64 nonzero; /* a bit for each real of the whole current */
} state;

/* The distinct helicities of a set of legs. */
typedef struct state_map {
    guint first, state_count;
    guint *examples; /* a row of NHEL for each state */
} state_map;

typedef struct expansion {
    const state_map *map;
    state *states;
    guint index; /* in the plan's currents, plus 1; 0 unless a pairing uses it */
} expansion;

/* A rule for inputs with given zeros. */
typedef struct variant {
    plan_range components;
    excerpt work, setup;
} variant;

static const state no_state = {{PLAN_NONE, 0, {0, 0}}, 0};

static guint64 bits_of(plan_range components)
{
    return components.count ? ~(guint64)0 >> (64 - 2 * components.count) << 2 * components.first : 0;
}

static plan_range range_of(guint64 nonzero)
{
    if (!nonzero)
        return (plan_range){0, 0};
    guint first = (guint)__builtin_ctzll(nonzero) / 2;
    return (plan_range){first, (63 - (guint)__builtin_clzll(nonzero)) / 2 + 1 - first};
}

static guint64 nonzero_in(const emitter *self, const complex_scalar *components, guint count)
{
    guint64 nonzero = 0;
    for (guint i = 0; i < count; i++)
        nonzero |= (guint64)((components[i].re != SCALAR_ZERO) | (components[i].im != SCALAR_ZERO) << 1)
                   << 2 * i;
    return self->skips_zeros ? nonzero : bits_of((plan_range){0, count});
}

static void append_reals(GArray *reals, const complex_scalar *components, plan_range stored)
{
    for (guint i = stored.first; i < stored.first + stored.count; i++)
        g_array_append_vals(reals, (scalar[]){components[i].re, components[i].im}, 2);
}

static excerpt excerpt_all(emitter *self, plan_stage stage, const GArray *reals)
{
    return excerpt_expressions(self->library, self->process->graph, stage,
                               (const scalar *)(void *)reals->data, reals->len, NULL);
}

static const state_map *map_of(emitter *self, leg_set legs)
{
    const process *source = self->process;
    void **slot = memo_slot(self->known_maps, &legs, sizeof legs);
    if (*slot)
        return *slot;
    state_map made = {self->state_maps->len, 0, WORKSPACE_NEW(self->space, guint, source->helicity_count)};
    g_autoptr(workspace) scratch = workspace_new();
    memo *numbers = memo_new(scratch);
    for (gsize row = 0; row < source->helicity_count; row++) {
        int own[MOST_LEGS] = {0};
        for (guint leg = 0; leg < source->leg_count; leg++)
            own[leg] = legs >> leg & 1 ? source->helicities[row * source->leg_count + leg] : 0;
        void **number = memo_slot(numbers, own, source->leg_count * sizeof *own);
        if (!*number) {
            made.examples[made.state_count++] = row;
            *number = GUINT_TO_POINTER(made.state_count);
        }
        g_array_append_vals(self->state_maps, &(guint32){GPOINTER_TO_UINT(*number) - 1}, 1);
    }
    return *slot = workspace_copy(self->space, &made, sizeof made);
}

static expansion *expand(emitter *self, const current *source);

static const state *state_at(emitter *self, const current *source, guint row)
{
    const expansion *expanded = expand(self, source);
    return &expanded->states[g_array_index(self->state_maps, guint32, expanded->map->first + row)];
}

/* One codelet makes all the states of a leg, which share their square roots. The map lists them in the order
 * in which NHEL first has them, as the reader does. */
static void expand_external(emitter *self, const wavefunction *external, expansion *result)
{
    GArray *reals = workspace_array(self->space, sizeof(scalar));
    for (gsize i = 0; i < result->map->state_count; i++) {
        const complex_scalar *components = external->states + i * external->component_count;
        guint64 nonzero = nonzero_in(self, components, external->component_count);
        result->states[i] = (state){{PLAN_NONE, reals->len, range_of(nonzero)}, nonzero};
        append_reals(reals, components, range_of(nonzero));
    }
    /* A zero that only one helicity has would double the codelets, and save next to nothing. */
    for (state *a = result->states, *end = a + result->map->state_count; a < end; a++)
        for (const state *b = result->states; b < end; b++)
            if (bits_of(a->stored.components) == bits_of(b->stored.components))
                a->nonzero |= b->nonzero;
    if (reals->len == 0)
        return;
    excerpt all = excerpt_all(self, PLAN_STAGE_SETUP, reals);
    guint block = emit_excerpt(self, &all, NULL, NULL);
    for (guint i = 0; i < result->map->state_count; i++)
        if (result->states[i].nonzero)
            result->states[i].stored.value = block;
    const gboolean are_alike =
        result->map->state_count == 2 && result->states[0].nonzero == result->states[1].nonzero;
    g_array_append_vals(self->externals,
                        &(plan_external){external->leg, block, are_alike ? reals->len / 2 : 0}, 1);
}

static guint emit_momentum(emitter *self, leg_set legs)
{
    gint64 key[] = {legs};
    void **slot = memo_slot(self->variants, key, sizeof key);
    if (!*slot) {
        scalar_graph *graph = self->process->graph;
        scalar total[4] = {0};
        for (guint leg = 0; leg < self->process->leg_count; leg++)
            for (guint i = 0; i < 4 && legs >> leg & 1; i++) {
                scalar own = scalar_input(graph, INPUT_EVENT_MOMENTUM, leg, i);
                total[i] = scalar_add(graph, total[i],
                                      self->process->legs[leg].momentum_sign > 0 ? own : scalar_negate(own));
            }
        excerpt sum = excerpt_expressions(self->library, graph, PLAN_STAGE_KINEMATICS, total, 4, NULL);
        *slot = GUINT_TO_POINTER(1 + emit_excerpt(self, &sum, NULL, NULL));
    }
    return GPOINTER_TO_UINT(*slot) - 1;
}

typedef struct application {
    const rule *rule;
    const current *parts[MOST_VERTEX_LEGS];
    const variant *variant;
    const state *inputs[MOST_VERTEX_LEGS];
} application;

/* Zeros go in, and the other components are renumbered from the first that is stored. */
static scalar apply_zeros(scalar_graph *graph, scalar input, input_kind kind, guint item, guint real,
                          const void *data)
{
    const application *applied = data;
    if (kind != INPUT_COMPONENT)
        return input;
    const state *given = applied->inputs[item];
    return given->nonzero >> real & 1
               ? scalar_input(graph, kind, item, real - 2 * given->stored.components.first)
               : SCALAR_ZERO;
}

static const variant *variant_for(emitter *self, const application *applied)
{
    const rule *general = applied->rule;
    guint64 key[1 + MOST_VERTEX_LEGS] = {general->number};
    for (guint i = 0; i < general->input_count; i++)
        key[1 + i] = applied->inputs[i]->nonzero;
    void **slot = memo_slot(self->variants, key, sizeof key);
    if (*slot)
        return *slot;

    complex_scalar outputs[PLAN_MOST_COMPONENTS];
    memcpy(outputs, general->outputs, sizeof outputs);
    calculus_substitute(self->process->graph, outputs, general->component_count, apply_zeros, applied);
    variant *made = *slot = WORKSPACE_NEW(self->space, variant, 1);
    made->components = range_of(nonzero_in(self, outputs, general->component_count));
    if (made->components.count) {
        GArray *reals = workspace_array(self->space, sizeof(scalar));
        append_reals(reals, outputs, made->components);
        made->work = excerpt_all(self, PLAN_STAGE_CURRENT, reals);
        if (made->work.invariants->len)
            made->setup = excerpt_all(self, PLAN_STAGE_SETUP, made->work.invariants);
    }
    return made;
}

static plan_operand provide(emitter *self, scalar wanted, const void *data)
{
    const application *applied = data;
    if (wanted == SCALAR_ZERO)
        return (plan_operand){.value = emit_excerpt(self, &applied->variant->setup, provide, applied)};
    const scalar *place = scalar_look(self->process->graph, wanted)->arguments;
    if (place[0] == INPUT_LEG_MOMENTUM)
        return (plan_operand){.value = emit_momentum(self, applied->parts[place[1]]->legs)};
    return (plan_operand){applied->inputs[place[1]]->stored.value, applied->inputs[place[1]]->stored.offset,
                          0};
}

static state expand_rule(emitter *self, const current *source, guint row)
{
    application applied = {.rule = source->rule->original ? source->rule->original : source->rule};
    for (guint i = 0; i < source->part_count; i++) {
        applied.parts[i] = source->parts[source->rule->original ? source->rule->sources[i] : i];
        applied.inputs[i] = state_at(self, applied.parts[i], row);
        if (!applied.inputs[i]->nonzero)
            return no_state;
    }
    applied.variant = variant_for(self, &applied);
    plan_range components = applied.variant->components;
    if (!components.count)
        return no_state;
    return (state){{emit_excerpt(self, &applied.variant->work, provide, &applied), 0, components},
                   bits_of(components)};
}

/* The terms of a sum must store the same components. */
static plan_operand widen(emitter *self, const state *narrow, plan_range wanted)
{
    plan_range stored = narrow->stored.components;
    if (stored.count == wanted.count)
        return (plan_operand){narrow->stored.value, narrow->stored.offset, 0};
    complex_scalar components[PLAN_MOST_COMPONENTS] = {0};
    for (guint i = 0; i < stored.count; i++)
        components[stored.first + i] = complex_input(self->process->graph, INPUT_COMPONENT, 0, i);
    GArray *reals = workspace_array(self->space, sizeof(scalar));
    append_reals(reals, components, wanted);
    excerpt copy = excerpt_all(self, PLAN_STAGE_CURRENT, reals);
    return (plan_operand){.value = emit_excerpt(self, &copy, provide, &(application){.inputs = {narrow}})};
}

static state expand_sum(emitter *self, const current *source, guint row)
{
    guint64 nonzero = 0;
    for (guint i = 0; i < source->part_count; i++)
        nonzero |= state_at(self, source->parts[i], row)->nonzero;
    plan_range components = range_of(nonzero);
    plan_operand *terms = WORKSPACE_NEW(self->space, plan_operand, source->part_count);
    guint count = 0;
    for (guint i = 0; i < source->part_count; i++) {
        const state *term = state_at(self, source->parts[i], row);
        if (!term->nonzero)
            continue;
        terms[count] = widen(self, term, components);
        terms[count++].coefficient = emit_constant(self, source->coefficients[i]);
    }
    if (count == 0)
        return no_state;
    if (count == 1 && terms[0].coefficient == emit_constant(self, 1))
        return (state){{terms[0].value, terms[0].offset, components}, nonzero};
    return (state){{emit_value(self, PLAN_VALUE_SUM, 0, 2 * components.count, terms, count), 0, components},
                   bits_of(components)};
}

static expansion *expand(emitter *self, const current *source)
{
    expansion *result = g_hash_table_lookup(self->expansions, source);
    if (result)
        return result;
    result = WORKSPACE_NEW(self->space, expansion, 1);
    result->map = map_of(self, source->legs);
    result->states = WORKSPACE_NEW(self->space, state, result->map->state_count);
    if (source->external)
        expand_external(self, source->external, result);
    for (guint i = 0; !source->external && i < result->map->state_count; i++)
        result->states[i] = (source->rule ? expand_rule : expand_sum)(self, source, result->map->examples[i]);
    g_hash_table_insert(self->expansions, (current *)source, result);
    return result;
}

guint emit_current(emitter *self, const current *source)
{
    expansion *expanded = expand(self, source);
    if (!expanded->index) {
        plan_current made = {expanded->map->first, {self->states->len, expanded->map->state_count}};
        for (guint i = 0; i < expanded->map->state_count; i++)
            g_array_append_val(self->states, expanded->states[i].stored);
        expanded->index = g_array_append_val(self->currents, made)->len;
    }
    return expanded->index - 1;
}
