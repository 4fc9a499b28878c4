/* Splits vertices. The part of a vertex that needs only one of its inputs becomes a current of its own. That
 * has few helicity states and serves many vertices, and what is left for every state has no coupling. */
#include "compiler/passes/passes.h"
#include "compiler/passes/shapes.h"

/* In flops. */
enum { STORE_COST = 4 };

/* The shape's inner rule takes `input`. It is NULL where the vertex stays whole. */
typedef struct choice {
    guint input;
    nested_rules shape;
} choice;

typedef struct splitter {
    network *network;
    memo *choices;
    GHashTable *currents; /* from a current to the scaled_current that replaces it */
} splitter;

/* Each state of the inner current meets every state of the other inputs, and serves about two vertices. */
static double cost_of(nested_rules shape, guint other_legs)
{
    guint inner = shape.inner->cost + 2 * STORE_COST * shape.inner->component_count;
    return shape.outer->cost + ldexp(inner, -1 - (int)other_legs);
}

static choice choose(network *self, const rule *whole, const guint *other_legs)
{
    choice best = {0};
    double lowest = whole->cost;
    for (guint input = 0; whole->input_count > 1 && input < whole->input_count; input++)
        for (int is_matrix = 0; is_matrix < 2; is_matrix++) {
            nested_rules shape = (is_matrix ? shape_matrix : shape_coupling)(self, whole, input);
            if (shape.inner && cost_of(shape, other_legs[input]) < lowest) {
                lowest = cost_of(shape, other_legs[input]);
                best = (choice){input, shape};
            }
        }
    return best;
}

static const choice *choice_for(splitter *self, const rule *whole, current *const *parts, leg_set legs)
{
    guint key[1 + MOST_VERTEX_LEGS] = {whole->number};
    for (guint i = 0; i < whole->input_count; i++)
        key[1 + i] = leg_count_of(legs & ~parts[i]->legs);
    void **slot = memo_slot(self->choices, key, sizeof key);
    if (!*slot) {
        choice made = choose(self->network, whole, key + 1);
        *slot = workspace_copy(self->network->process->space, &made, sizeof made);
    }
    return *slot;
}

static scaled_current split_current(splitter *self, current *source);

static scaled_current split_vertex(splitter *self, const current *source)
{
    const rule *whole = source->rule->original ? source->rule->original : source->rule;
    current *parts[MOST_VERTEX_LEGS] = {0};
    double complex factor = 1;
    for (guint i = 0; i < whole->input_count; i++) {
        scaled_current part =
            split_current(self, source->parts[source->rule->original ? source->rule->sources[i] : i]);
        parts[i] = part.current;
        factor *= part.factor;
    }
    const choice *chosen = choice_for(self, whole, parts, source->legs);
    if (chosen->shape.inner) {
        parts[chosen->input] = network_apply(self->network, chosen->shape.inner, &parts[chosen->input]);
        factor *= chosen->shape.factor;
        whole = chosen->shape.outer;
    }
    return (scaled_current){factor, network_apply(self->network, whole, parts)};
}

static scaled_current split_current(splitter *self, current *source)
{
    if (!source->rule)
        return (scaled_current){1, source};
    scaled_current *known = g_hash_table_lookup(self->currents, source);
    if (!known) {
        scaled_current made = split_vertex(self, source);
        known = workspace_copy(self->network->process->space, &made, sizeof made);
        g_hash_table_insert(self->currents, source, known);
    }
    return *known;
}

static void split_each(splitter *self, const GPtrArray *sums)
{
    for (guint i = 0; i < sums->len; i++) {
        GArray *products = sums->pdata[i];
        for (guint j = 0; j < products->len; j++) {
            product *term = &g_array_index(products, product, j);
            scaled_current left = split_current(self, term->left);
            scaled_current right = split_current(self, term->right);
            *term = (product){term->factor * left.factor * right.factor, left.current, right.current};
        }
    }
}

void split_vertices(intermediate *self)
{
    workspace *space = self->process->space;
    splitter state = {self->network, memo_new(space), workspace_table(space, NULL, NULL)};
    split_each(&state, self->recipe.flows);
    split_each(&state, self->recipe.squares);
}
