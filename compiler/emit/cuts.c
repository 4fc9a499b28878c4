/* Emits the channels' cuts. They share their propagators, so each expression that is used more than once
 * becomes a value, and what lies between such values a small codelet. */
#include "compiler/emit/emitter.h"

typedef struct partition {
    GHashTable *seen, *boundary; /* sets of unsigned nodes */
    GHashTable *values;          /* from an expression to its value, plus 1 */
} partition;

static void find_shared(const scalar_graph *graph, const partition *self, scalar a)
{
    const scalar_node *node = scalar_look(graph, a);
    if (g_hash_table_add(self->seen, GUINT_TO_POINTER(a & ~1u)))
        for (int i = 0; i < plan_arity(node->operation); i++)
            find_shared(graph, self, node->arguments[i]);
    else if (plan_arity(node->operation))
        g_hash_table_add(self->boundary, GUINT_TO_POINTER(a & ~1u));
}

static plan_operand emit_shared(emitter *self, scalar wanted, const void *data)
{
    const partition *shared = data;
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(shared->values, GUINT_TO_POINTER(wanted)));
    if (!known) {
        gboolean was_boundary = g_hash_table_remove(shared->boundary, GUINT_TO_POINTER(wanted));
        outline cut = outline_expressions(self->library, self->process->graph, PLAN_STAGE_KINEMATICS, &wanted,
                                          1, shared->boundary);
        if (was_boundary)
            g_hash_table_add(shared->boundary, GUINT_TO_POINTER(wanted));
        known = 1 + emit_outline(self, &cut, emit_shared, shared);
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
        partition shared = {workspace_table(self->space, NULL, NULL),
                            workspace_table(self->space, NULL, NULL),
                            workspace_table(self->space, NULL, NULL)};
        for (guint i = 0; i < channels->len; i++)
            find_shared(self->process->graph, &shared, g_array_index(channels, channel, i).cuts[strategy]);
        for (guint i = 0; i < channels->len; i++) {
            scalar cut = g_array_index(channels, channel, i).cuts[strategy];
            if (cut != SCALAR_ONE)
                g_array_index(self->channels, plan_channel, i).cuts[strategy] =
                    emit_shared(self, cut, &shared).value;
        }
    }
}
