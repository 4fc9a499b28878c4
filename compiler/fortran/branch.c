/* Takes both ways of a choice whose condition is not known, and selects between what they set. */
#include "compiler/fortran/machine.h"

enum { MOST_BRANCH_DEPTH = 256 };

typedef struct change {
    value *cell;
    value held;
} change;

void machine_overwrite(machine *self, value *cell, value replacement)
{
    if (self->branch_depth) {
        change old = {cell, *cell};
        g_array_append_val(self->journal, old);
    }
    *cell = replacement;
}

/* Runs one branch and then undoes it. Returns each cell that the branch changed, with the value that it left
 * there. */
static GArray *try_branch(machine *self, machine_way *way, void *data, gboolean taken, scalar condition)
{
    GArray *outer = self->journal, *own = workspace_array(self->space, sizeof(change));
    scalar guard = self->guard;
    self->guard = scalar_select(self->graph, guard, condition, SCALAR_ZERO);
    self->journal = own;
    if (++self->branch_depth > MOST_BRANCH_DEPTH)
        machine_refuse(self, "conditions nest deeper than the limit of %d", MOST_BRANCH_DEPTH);
    way(self, data, taken);
    self->branch_depth--;
    self->journal = outer;
    self->guard = guard;

    GArray *results = workspace_array(self->space, sizeof(change));
    for (guint i = 0; i < own->len; i++) {
        change result = g_array_index(own, change, i);
        result.held = *result.cell;
        g_array_append_val(results, result);
    }
    for (guint i = own->len; i-- > 0;)
        *g_array_index(own, change, i).cell = g_array_index(own, change, i).held;
    return results;
}

static value left_by(const GArray *changes, const value *cell)
{
    for (guint i = 0; i < changes->len; i++)
        if (g_array_index(changes, change, i).cell == cell)
            return g_array_index(changes, change, i).held;
    return *cell;
}

/* Integers that differ become unset, so that any later use of them is refused. */
static value select_value(machine *self, scalar condition, value then, value otherwise)
{
    if (then.type == TYPE_NONE || otherwise.type == TYPE_NONE)
        return then.type == TYPE_NONE ? (then.is_spoilt ? then : otherwise)
                                      : (otherwise.is_spoilt ? otherwise : then);
    if (then.integer == otherwise.integer && then.is_form == otherwise.is_form)
        return then;
    if (then.is_form || otherwise.is_form)
        machine_refuse(self, "what happens to the amplitudes depends on the event or on the parameters");
    if (then.type == TYPE_INTEGER)
        return (value){.is_spoilt = TRUE};
    then.number = complex_select(self->graph, condition, then.number, otherwise.number);
    return then;
}

void machine_branch(machine *self, scalar condition, machine_way *way, void *data)
{
    location where = self->where;
    GArray *then = try_branch(self, way, data, TRUE, condition);
    GArray *otherwise = try_branch(self, way, data, FALSE, scalar_not(self->graph, condition));
    GArray *merged = workspace_array(self->space, sizeof(change));
    g_array_append_vals(merged, then->data, then->len);
    g_array_append_vals(merged, otherwise->data, otherwise->len);
    self->where = where;
    for (guint i = 0; i < merged->len; i++) {
        change *next = &g_array_index(merged, change, i);
        next->held = select_value(self, condition, left_by(then, next->cell), left_by(otherwise, next->cell));
    }
    for (guint i = 0; i < merged->len; i++)
        machine_overwrite(self, g_array_index(merged, change, i).cell, g_array_index(merged, change, i).held);
}
