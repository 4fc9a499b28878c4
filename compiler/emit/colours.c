/* Emits the colour sum: as tables, and for all but the largest processes as straight-line codelets too. Those
 * do what the tables say operation for operation, so both give the same bits. */
#include "compiler/emit/emitter.h"

#include <string.h>

/* Past these, codelets take long to compile, and are no faster than tables. A term is a product or a flow
 * that is added to a flow or a mixture. */
enum { MOST_TERMS = 2048, MOST_ENTRIES_IN_LINE = 1024 };

/* No instruction has this result. It stands for a sum that has no terms yet. */
static const guint nothing = G_MAXUINT;

static guint put_constant(GArray *code, double constant)
{
    guint32 words[2];
    memcpy(words, &constant, sizeof words);
    return codelet_put(code, PLAN_CONSTANT, 0, words[0], words[1]);
}

static guint put_product(GArray *code, guint sum, guint a, guint b)
{
    return sum == nothing ? codelet_put(code, PLAN_MULTIPLY, a, b, 0)
                          : codelet_put(code, PLAN_MULTIPLY_ADD, a, b, sum);
}

static guint put_multiple(GArray *code, guint sum, double by, guint term)
{
    if (fabs(by) != 1)
        return put_product(code, sum, put_constant(code, by), term);
    term ^= by < 0;
    return sum == nothing ? term : codelet_put(code, PLAN_ADD, sum, term, 0);
}

static void put_result(GArray *code, guint sum, guint real)
{
    codelet_put(code, PLAN_STORE, sum == nothing ? put_constant(code, 0) : sum, real, 0);
}

static plan_codelet mention(const codelet *made)
{
    return (plan_codelet){made->number, made->stage, made->flops, {0, 0}};
}

static double constant_at(const emitter *self, guint index)
{
    return g_array_index(self->constants, double, index);
}

/* `sums` are the flow's real and imaginary part. */
static void put_flow(const emitter *self, GArray *code, plan_range pairings, guint flow, guint *sums)
{
    sums[0] = sums[1] = nothing;
    for (guint i = pairings.first, number = 0; i < pairings.first + pairings.count; i++) {
        plan_range targets = g_array_index(self->pairings, plan_pairing, i).targets;
        for (guint j = targets.first; j < targets.first + targets.count; j++) {
            const plan_target *target = &g_array_index(self->targets, plan_target, j);
            for (guint imaginary = 0; target->flow == flow && imaginary < 2; imaginary++) {
                double by = constant_at(self, target->coefficient + imaginary);
                for (guint part = 0; by != 0 && part < 2; part++) {
                    guint term = codelet_put(code, PLAN_LOAD, 1, 2 * number + (part ^ imaginary), 0);
                    sums[part] = put_multiple(code, sums[part], imaginary && !part ? -by : by, term);
                }
            }
        }
        number += targets.count > 0;
    }
    for (guint part = 0; part < 2; part++)
        sums[part] = sums[part] == nothing ? put_constant(code, 0) : sums[part];
}

/* Adds a complex number's squared modulus to a running sum. */
static void put_square(GArray *code, const guint *parts, guint real)
{
    const guint sum = put_product(code, codelet_put(code, PLAN_LOAD, 2, real, 0), parts[1], parts[1]);
    put_result(code, put_product(code, sum, parts[0], parts[0]), real);
}

plan_codelet emit_flow_codelet(emitter *self, plan_range pairings)
{
    const guint flow_count = self->flow_count, term_count = self->colour_products->len;
    const plan_colour_product *terms = (const plan_colour_product *)(void *)self->colour_products->data;
    guint added = self->mixtures->len;
    for (guint i = pairings.first; i < pairings.first + pairings.count; i++)
        added += g_array_index(self->pairings, plan_pairing, i).targets.count;
    gboolean fits = added <= MOST_TERMS && flow_count <= PLAN_MOST_FLOWS_IN_LINE &&
                    term_count <= 4 * flow_count && self->colour_entries->len <= MOST_ENTRIES_IN_LINE;
    for (guint i = 0; i < term_count; i++)
        fits &= terms[i].a == terms[i].b;
    if (!fits)
        return (plan_codelet){.number = PLAN_NONE};

    GArray *code = workspace_array(self->space, sizeof(plan_instruction));
    guint flows[PLAN_MOST_FLOWS_IN_LINE][2];
    for (guint flow = 0; flow < flow_count; flow++) {
        guint *parts = flows[flow];
        put_flow(self, code, pairings, flow, parts);
        put_result(code, parts[0], 2 * flow);
        put_result(code, parts[1], 2 * flow + 1);
        for (guint i = 0; i < term_count; i++)
            if (terms[i].a == flow && !terms[i].mixture.count)
                put_square(code, parts, 2 * flow_count + i);
    }
    for (guint i = 0; i < term_count; i++) {
        guint parts[] = {nothing, nothing};
        for (guint j = 0; j < terms[i].mixture.count; j++) {
            const plan_target *term = &g_array_index(self->mixtures, plan_target, terms[i].mixture.first + j);
            for (guint part = 0; part < 2; part++)
                parts[part] = put_multiple(code, parts[part], constant_at(self, term->coefficient),
                                           flows[term->flow][part]);
        }
        if (terms[i].mixture.count)
            put_square(code, parts, 2 * flow_count + i);
    }
    /* The size leaves out the running sums, for which a GPU has tasks of their own. */
    return mention(codelet_library_add(self->library, PLAN_STAGE_COLOUR, code, 2, 2 * flow_count));
}

static void put_orbit(GArray *code, const guint32 *members, guint size, guint *flows)
{
    for (guint i = 0; i < size; i++)
        flows[members[i]] = codelet_put(code, PLAN_LOAD, 1, 2 * members[i], 0);
    for (guint step = 1; step < size; step *= 2)
        for (guint i = 0; i < size; i++)
            if (!(i & step)) {
                guint a = flows[members[i]], b = flows[members[i + step]];
                flows[members[i]] = codelet_put(code, PLAN_ADD, a, b, 0);
                flows[members[i + step]] = codelet_put(code, PLAN_ADD, a, b ^ 1, 0);
            }
}

plan_codelet emit_colour_codelet(emitter *self, plan_stage stage)
{
    GArray *code = workspace_array(self->space, sizeof(plan_instruction));
    guint *flows = WORKSPACE_NEW(self->space, guint, self->flow_count);
    for (guint i = 0; i < self->orbits->len; i++) {
        plan_range orbit = g_array_index(self->orbits, plan_range, i);
        put_orbit(code, &g_array_index(self->orbit_flows, guint32, orbit.first), orbit.count, flows);
    }
    for (guint group = 0; group < self->colour_groups->len; group++) {
        plan_range entries = g_array_index(self->colour_groups, plan_range, group);
        guint total = nothing, row = nothing;
        for (guint i = entries.first, end = i + entries.count; i < end; i++) {
            const plan_colour_entry *next = &g_array_index(self->colour_entries, plan_colour_entry, i);
            row = put_multiple(code, row, constant_at(self, next->weight), flows[next->column]);
            if (i + 1 < end && next[1].row == next->row)
                continue;
            total = put_product(code, total, row, flows[next->row]);
            row = nothing;
        }
        put_result(code, total, group);
    }
    return mention(codelet_library_add(self->library, stage, code, 1, self->colour_groups->len));
}

static void emit_groups(emitter *self)
{
    enum { ENTRIES_TO_SPLIT = 10 };
    const plan_colour_entry *entries = (const plan_colour_entry *)(void *)self->colour_entries->data;
    guint64 entry_count = self->colour_entries->len;
    guint count = 1;
    while (count < PLAN_MOST_COLOUR_GROUPS && count * count * ENTRIES_TO_SPLIT <= entry_count)
        count *= 2;
    for (guint group = 0, first = 0, end = 0; group < count; group++, first = end) {
        while (end < entry_count * (group + 1) / count ||
               (end > 0 && end < entry_count && entries[end].row == entries[end - 1].row))
            end++;
        g_array_append_vals(self->colour_groups, &(plan_range){first, end - first}, 1);
    }
}

/* Returns the product's number. Flows that differ only by a factor, such as an order of gluons and its
 * reverse, share one, and their weights get that factor. */
static guint emit_product(emitter *self, memo *known, const GArray *a, const GArray *b)
{
    const flow_term *terms = (const flow_term *)(void *)a->data;
    g_autofree plan_target *key = g_new(plan_target, a->len + 1);
    for (guint i = 0; i < a->len; i++)
        key[i] = (plan_target){terms[i].flow,
                               emit_constant(self, tidy_coefficient(terms[i].factor / terms[0].factor))};
    key[a->len] = (plan_target){g_array_index(b, flow_term, 0).flow, 0};
    void **slot = memo_slot(known, key, (a->len + 1) * sizeof *key);
    if (!*slot) {
        const plan_colour_product made = {
            key[0].flow, key[a->len].flow, {self->mixtures->len, a->len > 1 ? a->len : 0}};
        g_array_append_vals(self->mixtures, key, made.mixture.count);
        *slot = GUINT_TO_POINTER(g_array_append_val(self->colour_products, made)->len);
    }
    return GPOINTER_TO_UINT(*slot) - 1;
}

void emit_colours(emitter *self, const colour_basis *basis, const colour_sum *sum)
{
    const process *source = self->process;
    memo *products = memo_new(self->space);
    for (guint i = 0; i < source->colour_weights->len; i++) {
        const colour_weight *next = &g_array_index(source->colour_weights, colour_weight, i);
        const GArray *a = basis->mixtures->pdata[next->a], *b = basis->mixtures->pdata[next->b];
        const double factor =
            fabs(g_array_index(a, flow_term, 0).factor * g_array_index(b, flow_term, 0).factor);
        plan_colour_weight made = {.colour = next->colour, .product = emit_product(self, products, a, b)};
        made.weight = emit_constant(self, factor * next->weight);
        g_array_append_val(self->colour_weights, made);
    }
    self->orbit_flows = sum->orbit_flows;
    self->orbits = sum->orbits;
    for (guint i = 0; i < sum->entries->len; i++) {
        const colour_entry *next = &g_array_index(sum->entries, colour_entry, i);
        g_array_append_vals(self->colour_entries,
                            &(plan_colour_entry){next->row, next->column, emit_constant(self, next->weight)},
                            1);
    }
    emit_groups(self);
    g_array_append_vals(self->colour_allowed, source->colour_allowed,
                        source->config_count * source->colour_count);
}
