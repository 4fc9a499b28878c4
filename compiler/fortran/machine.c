/* Finds routines and calls them. */
#include "compiler/fortran/machine.h"

#include <string.h>

enum { MOST_CALL_DEPTH = 16 };

machine *machine_new(workspace *space)
{
    machine *self = WORKSPACE_NEW(space, machine, 1);
    self->space = space;
    self->graph = scalar_graph_new(space);
    self->libraries = workspace_list(space);
    self->units = workspace_table(space, g_str_hash, g_str_equal);
    self->parameters = workspace_array(space, sizeof(model_parameter));
    self->parameter_numbers = memo_new(space);
    self->common_constants = memo_new(space);
    machine_recover(self);
    return self;
}

void machine_recover(machine *self)
{
    self->observer = (observer){0};
    self->element = -1;
    self->guard = SCALAR_ONE;
    self->branch_depth = self->call_depth = 0;
}

const source_routine *machine_routine(const machine *self, const char *name)
{
    const source_routine *routine = NULL;
    for (guint i = 0; i < self->libraries->len && !routine; i++)
        routine = g_hash_table_lookup(self->libraries->pdata[i], name);
    return routine;
}

unit *machine_unit(machine *self, const char *name)
{
    unit *found = g_hash_table_lookup(self->units, name);
    if (found)
        return found;
    const source_routine *routine = machine_routine(self, name);
    if (!routine)
        machine_refuse(self, "%s is neither a supported intrinsic nor a routine of the model", name);
    location caller = self->where;
    found = parse_unit(self->graph, routine);
    machine_apply_data(self, found);
    self->where = caller;
    g_hash_table_insert(self->units, (char *)found->name, found);
    return found;
}

static void forget_local(gpointer name, gpointer data, gpointer unused)
{
    (void)name, (void)unused;
    symbol *variable = data;
    variable->has_shape &= !variable->is_dummy;
    if (variable->cells && !variable->is_bound && !symbol_is_static(variable))
        memset(variable->cells, 0, (gsize)variable->cell_count * sizeof(value));
}

value machine_call(machine *self, unit *callee, const reference *arguments, guint count)
{
    if (count != callee->dummies->len)
        machine_refuse(self, "%s takes %u arguments, not %u", callee->name, callee->dummies->len, count);
    if (self->call_depth == 0)
        self->steps = 0;
    if (++self->call_depth > MOST_CALL_DEPTH)
        machine_refuse(self, "calls nest deeper than the limit of %d", MOST_CALL_DEPTH);
    g_hash_table_foreach(callee->symbols, forget_local, NULL);
    for (guint i = 0; i < count; i++) {
        symbol *dummy = callee->dummies->pdata[i];
        symbol_bind(dummy, arguments[i].cells, arguments[i].count);
        dummy->is_sealed |= arguments[i].variable && arguments[i].variable->is_sealed;
    }
    const statement *caller = self->running;
    location where = self->where;
    gint64 element = self->element;
    self->element = -1;
    callee->call_count++;
    machine_execute(self, callee->body);
    self->element = element;
    self->running = caller;
    self->where = where;
    self->call_depth--;
    const symbol *result = unit_symbol(callee, callee->name);
    return result->cells ? result->cells[0] : (value){0};
}
