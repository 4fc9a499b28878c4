/* Parses SMATRIXn, runs it on terms, and collects what comes of it. */
#include "compiler/outline/meaning/runner.h"

/* The scope has the declarations, so the parser gets the heading and the executable statements alone. */
static unit *parse_actions(scalar_graph *literals, const scope *sum)
{
    GArray *statements = workspace_array(sum->space, sizeof(source_statement));
    g_array_append_vals(statements, sum->statements->pdata[0], 1);
    for (guint i = 0; i < sum->actions->len; i++)
        g_array_append_vals(statements, g_array_index(sum->actions, action, i).source, 1);
    return parse_unit(literals, &(source_routine){sum->name, (source_statement *)(void *)statements->data,
                                                  statements->len});
}

/* ANS is the second of two arguments, and from MadGraph 3.6 the sixth of eight. */
static const term *answer_of(const runner *self)
{
    const variable *named = g_hash_table_lookup(self->named, "ans");
    const guint count = self->unit->argument_count;
    if (!named && count != 2 && count != 8)
        runner_refuse(self, "%s has no result ANS", self->unit->name);
    return named ? named->value : self->result->whole->parts[count == 2 ? 1 : 5];
}

static void follow(void *data)
{
    runner *self = data;
    if (self->unit->is_opaque)
        runner_refuse(self, "%s has a statement that cannot be read", self->unit->name);
    self->parsed = parse_actions(self->literals, self->unit);
    runner_declare(self);
    runner_run(self);
    self->result->whole = runner_results(self);
    self->result->answer = answer_of(self);
    const GPtrArray *live = term_reach(self->pool->space, self->result->whole);
    for (guint i = 0; i < live->len; i++)
        self->result->properties |= GPOINTER_TO_UINT(g_hash_table_lookup(self->properties, live->pdata[i]));
}

meaning meaning_find(scope *sum)
{
    workspace *space = sum->space;
    meaning result = {0};
    term_pool pool = {space, memo_new(space), ((const source_statement *)sum->statements->pdata[0])->where};
    runner self = {.pool = &pool,
                   .unit = sum,
                   .literals = scalar_graph_new(space),
                   .result = &result,
                   .variables = workspace_list(space),
                   .named = workspace_table(space, g_str_hash, g_str_equal),
                   .members = workspace_list(space),
                   .properties = workspace_table(space, NULL, NULL),
                   .labels = workspace_table(space, NULL, NULL)};
    const char *refusal = workspace_attempt(space, follow, &self);
    return refusal ? (meaning){.refusal = refusal} : result;
}
