/* Lays out the plan of an intermediate form. */
#include "compiler/emit/emitter.h"

#include <string.h>

typedef struct pairing {
    const current *left, *right;
    GArray *targets;
    guint index;
} pairing;

typedef struct pairing_list {
    memo *known;
    GPtrArray *pairings;
} pairing_list;

static pairing *pairing_for(emitter *self, pairing_list *list, const product *term)
{
    const void *key[] = {term->left, term->right};
    void **slot = memo_slot(list->known, key, sizeof key);
    if (!*slot) {
        pairing made = {term->left, term->right, workspace_array(self->space, sizeof(plan_target)), 0};
        g_ptr_array_add(list->pairings, *slot = workspace_copy(self->space, &made, sizeof made));
    }
    return *slot;
}

/* The large currents on the right serve one partition of the legs only, so if the pairings go partition by
 * partition, those currents never leave the cache. Partitions that split off the last legs tend to be small
 * and to add to the same flows, which a GPU cannot do in parallel. They come first, while it has other work
 * to do beside them. */
static int compare_pairings(gconstpointer first, gconstpointer second)
{
    const pairing *a = *(pairing *const *)first, *b = *(pairing *const *)second;
    if (a->left->legs != b->left->legs)
        return a->left->legs > b->left->legs ? -1 : 1;
    if (a->right != b->right)
        return a->right->number < b->right->number ? -1 : 1;
    return (a->left->number > b->left->number) - (a->left->number < b->left->number);
}

static int compare_squares(gconstpointer first, gconstpointer second)
{
    guint a = ((const plan_square *)first)->after_pairing, b = ((const plan_square *)second)->after_pairing;
    return (a > b) - (a < b);
}

static plan_range emit_squares(emitter *self, pairing_list *list, const GPtrArray *squares)
{
    GArray *made = workspace_array(self->space, sizeof(plan_square));
    for (guint i = 0; i < squares->len; i++) {
        const GArray *products = squares->pdata[i];
        const square *source = &g_array_index(self->process->squares, square, i);
        plan_square next = {source->diagram,
                            emit_constant(self, source->weight),
                            0,
                            {self->square_terms->len, products->len}};
        for (guint j = 0; j < products->len; j++) {
            const product *term = &g_array_index(products, product, j);
            plan_square_term written = {pairing_for(self, list, term)->index,
                                        emit_constant(self, tidy_coefficient(term->factor))};
            next.after_pairing = MAX(next.after_pairing, written.pairing);
            g_array_append_val(self->square_terms, written);
        }
        if (products->len)
            g_array_append_val(made, next);
    }
    g_array_sort(made, compare_squares);
    plan_range written = {self->squares->len, made->len};
    g_array_append_vals(self->squares, made->data, made->len);
    return written;
}

static plan_recipe emit_recipe(emitter *self, recipe source)
{
    const gboolean weighs_diagrams = source.weighs_diagrams;
    pairing_list list = {memo_new(self->space), workspace_list(self->space)};
    for (guint flow = 0; flow < source.flows->len; flow++) {
        const GArray *products = source.flows->pdata[flow];
        for (guint i = 0; i < products->len; i++) {
            const product *term = &g_array_index(products, product, i);
            plan_target target = {flow, emit_constant(self, tidy_coefficient(term->factor))};
            g_array_append_val(pairing_for(self, &list, term)->targets, target);
        }
    }
    for (guint i = 0; weighs_diagrams && i < source.squares->len; i++) {
        const GArray *products = source.squares->pdata[i];
        for (guint j = 0; j < products->len; j++)
            pairing_for(self, &list, &g_array_index(products, product, j));
    }
    g_ptr_array_sort(list.pairings, compare_pairings);

    plan_recipe result = {
        {self->pairings->len, list.pairings->len}, {0, 0}, PLAN_NONE, weighs_diagrams, {.number = PLAN_NONE}};
    for (guint i = 0; i < list.pairings->len; i++) {
        pairing *next = list.pairings->pdata[i];
        plan_pairing written = {emit_current(self, next->left), 0, {self->targets->len, next->targets->len}};
        written.right = emit_current(self, next->right);
        g_array_append_vals(self->targets, next->targets->data, next->targets->len);
        next->index = g_array_append_val(self->pairings, written)->len - 1;
    }
    if (weighs_diagrams)
        result.squares = emit_squares(self, &list, source.squares);
    return result;
}

static void emit_recipes(emitter *self, const intermediate *optimised, plan_recipe *recipes)
{
    for (plan_strategy strategy = 0; strategy < PLAN_STRATEGY_COUNT; strategy++) {
        recipes[strategy] = intermediate_repeats_recipe(optimised, strategy)
                                ? recipes[strategy - 1]
                                : emit_recipe(self, optimised->recipes[strategy]);
        const char *refusal = self->process->refusals[strategy];
        recipes[strategy].refusal = refusal ? self->text->len : PLAN_NONE;
        if (refusal)
            g_array_append_vals(self->text, refusal, strlen(refusal) + 1);
    }
}

static void emit_colours_in_line(emitter *self, plan_header *header)
{
    for (plan_recipe *next = header->recipes; next < header->recipes + PLAN_STRATEGY_COUNT; next++) {
        next->flow_codelet = emit_flow_codelet(self, next->pairings);
        if (next->flow_codelet.number == PLAN_NONE)
            continue;
        header->colour_codelet = emit_colour_codelet(self, PLAN_STAGE_COLOUR);
        header->single_colour_codelet = emit_colour_codelet(self, PLAN_STAGE_SINGLE_COLOUR);
    }
}

static plan_range append_section(GByteArray *bytes, const GArray *section, gsize item_size)
{
    static const guint8 padding[8];
    g_byte_array_append(bytes, padding, -bytes->len % sizeof padding);
    plan_range placed = {bytes->len, section->len};
    g_byte_array_append(bytes, (const guint8 *)section->data, section->len * item_size);
    return placed;
}

GBytes *emit_plan(const intermediate *optimised, codelet_library *library, GArray *parameters)
{
    const process *source = optimised->process;
    workspace *space = source->space;
    emitter self = {.process = source,
                    .space = space,
                    .library = library,
                    .skips_zeros = optimised->skips_zeros,
                    .flow_count = optimised->basis.flows->len,
                    .used_parameters = parameters,
                    .known_constants = memo_new(space),
                    .known_values = memo_new(space),
                    .known_maps = memo_new(space),
                    .variants = memo_new(space),
                    .local_codelets = workspace_table(space, NULL, NULL),
                    .expansions = workspace_table(space, NULL, NULL)};
#define SECTION(type, name) self.name = workspace_array(space, sizeof(type));
    PLAN_SECTIONS(SECTION)
#undef SECTION
    plan_header header = {.magic = PLAN_MAGIC,
                          .version = PLAN_VERSION,
                          .leg_count = source->leg_count,
                          .incoming_count = source->incoming_count,
                          .helicity_count = source->helicity_count,
                          .flow_count = self.flow_count,
                          .colour_count = source->colour_count,
                          .diagram_count = source->diagram_count,
                          .config_count = source->config_count,
                          .average = source->average,
                          .allows_grams = optimised->allows_grams,
                          .allows_parity = optimised->allows_parity};
    g_array_append_vals(self.helicities, source->helicities, source->helicity_count * source->leg_count);
    emit_recipes(&self, optimised, header.recipes);
    emit_colours(&self, &optimised->basis, &optimised->colours);
    if (optimised->inlines_colours)
        emit_colours_in_line(&self, &header);
    emit_channels(&self);
    header.parameter_count = parameters->len;

    GByteArray *bytes = g_byte_array_set_size(g_byte_array_new(), sizeof header);
#define SECTION(type, name) header.name = append_section(bytes, self.name, sizeof(type));
    PLAN_SECTIONS(SECTION)
#undef SECTION
    memcpy(bytes->data, &header, sizeof header);
    return g_byte_array_free_to_bytes(bytes);
}
