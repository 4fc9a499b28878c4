/* Emits the channels and their factors, which are GET_CHANNEL_CUT. The factors share their propagators, so
 * each expression that several values need becomes a value itself, and what lies between such values a small
 * codelet. */
#include "compiler/emit/emitter.h"

typedef struct shared_nodes {
    GHashTable *boundary; /* a set of unsigned nodes */
    GHashTable *values;   /* from an expression to its value, plus 1 */
} shared_nodes;

/* A node belongs to the value that all its users belong to. If there is no such one, it is a value. */
static void find_boundary(const emitter *self, plan_strategy strategy, GHashTable *boundary)
{
    const scalar_graph *graph = self->process->graph;
    const GArray *channels = self->process->channels;
    g_autofree guint *owners = g_new0(guint, graph->nodes->len);
    for (guint i = 0; i < channels->len; i++) {
        guint node = g_array_index(channels, channel, i).factors[strategy] / 2;
        owners[node] = node;
    }
    /* Users are newer than their arguments. Node 0 is the constant 0, which stands for no owner. */
    for (guint node = graph->nodes->len; node-- > 1;) {
        const scalar_node *user = scalar_look(graph, 2 * node);
        if (owners[node] == node && plan_arity(user->operation))
            g_hash_table_add(boundary, GUINT_TO_POINTER(2 * node));
        for (int i = 0; owners[node] && i < plan_arity(user->operation); i++) {
            guint used = user->arguments[i] / 2;
            owners[used] = !owners[used] || owners[used] == owners[node] ? owners[node] : used;
        }
    }
}

static plan_operand emit_shared(emitter *self, scalar wanted, const void *data)
{
    const shared_nodes *shared = data;
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(shared->values, GUINT_TO_POINTER(wanted)));
    if (!known) {
        gboolean was_boundary = g_hash_table_remove(shared->boundary, GUINT_TO_POINTER(wanted & ~1u));
        excerpt own = excerpt_expressions(self->library, self->process->graph, PLAN_STAGE_KINEMATICS, &wanted,
                                          1, shared->boundary);
        if (was_boundary)
            g_hash_table_add(shared->boundary, GUINT_TO_POINTER(wanted & ~1u));
        known = 1 + emit_excerpt(self, &own, emit_shared, shared);
        g_hash_table_insert(shared->values, GUINT_TO_POINTER(wanted), GUINT_TO_POINTER(known));
    }
    return (plan_operand){.value = known - 1};
}

void emit_channels(emitter *self)
{
    const GArray *channels = self->process->channels;
    for (guint i = 0; i < channels->len; i++) {
        const channel *next = &g_array_index(channels, channel, i);
        g_array_append_vals(self->channels,
                            &(plan_channel){next->diagram, next->config, {PLAN_NONE, PLAN_NONE, PLAN_NONE}},
                            1);
    }
    for (plan_strategy strategy = 0; strategy < PLAN_STRATEGY_COUNT; strategy++) {
        if (self->process->refusals[strategy])
            continue;
        shared_nodes shared = {workspace_table(self->space, NULL, NULL),
                               workspace_table(self->space, NULL, NULL)};
        find_boundary(self, strategy, shared.boundary);
        for (guint i = 0; i < channels->len; i++) {
            scalar factor = g_array_index(channels, channel, i).factors[strategy];
            if (factor != SCALAR_ONE)
                g_array_index(self->channels, plan_channel, i).factors[strategy] =
                    emit_shared(self, factor, &shared).value;
        }
    }
}
