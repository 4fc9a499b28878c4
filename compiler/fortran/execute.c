/* Runs statements. An IF whose condition is not known runs both branches and selects between what they set.
 */
#include "compiler/fortran/machine.h"

enum { MOST_STEPS = 1 << 28, MOST_BRANCH_DEPTH = 64 };

/* How a block ended: with a statement that leaves it, or NULL. */
typedef const statement *departure;

typedef struct change {
    value *cell;
    value held;
} change;

static departure run_block(machine *self, const statement *first);

void machine_overwrite(machine *self, value *cell, value replacement)
{
    if (self->branch_depth) {
        change old = {cell, *cell};
        g_array_append_val(self->journal, old);
    }
    *cell = replacement;
}

/* Runs one branch, takes back all that it did, and returns that: each cell with what the branch left in it.
 */
static GArray *try_branch(machine *self, const statement *branch, scalar condition)
{
    GArray *outer = self->journal, *own = workspace_array(self->space, sizeof(change));
    scalar guard = self->guard;
    self->guard = scalar_select(self->graph, guard, condition, SCALAR_ZERO);
    self->journal = own;
    if (++self->branch_depth > MOST_BRANCH_DEPTH)
        machine_refuse(self, "conditions nest deeper than the limit of %d", MOST_BRANCH_DEPTH);
    if (run_block(self, branch))
        machine_refuse(self, "a jump depends on the event or on the parameters");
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

static void run_both(machine *self, const statement *choice, scalar condition)
{
    GArray *then = try_branch(self, choice->body, condition);
    GArray *otherwise = try_branch(self, choice->otherwise, scalar_not(self->graph, condition));
    GArray *merged = workspace_array(self->space, sizeof(change));
    g_array_append_vals(merged, then->data, then->len);
    g_array_append_vals(merged, otherwise->data, otherwise->len);
    self->where = choice->where;
    for (guint i = 0; i < merged->len; i++) {
        change *next = &g_array_index(merged, change, i);
        next->held = select_value(self, condition, left_by(then, next->cell), left_by(otherwise, next->cell));
    }
    for (guint i = 0; i < merged->len; i++)
        machine_overwrite(self, g_array_index(merged, change, i).cell, g_array_index(merged, change, i).held);
}

static departure run_if(machine *self, const statement *choice)
{
    scalar condition = value_condition(self, machine_evaluate(self, choice->source));
    if (condition == SCALAR_ONE || condition == SCALAR_ZERO)
        return run_block(self, condition == SCALAR_ONE ? choice->body : choice->otherwise);
    run_both(self, choice, condition);
    return NULL;
}

static void begin(machine *self, const statement *next)
{
    self->running = next;
    self->where = next->where;
    if (++self->steps > MOST_STEPS)
        machine_refuse(self, "the routine passes the limit of %d steps", MOST_STEPS);
}

static departure run_loop(machine *self, const statement *loop)
{
    gint64 counter = 0, last = 0, step = 1;
    if (loop->kind == STATEMENT_DO) {
        counter = machine_integer(self, loop->source);
        last = machine_integer(self, loop->source->next);
        step = loop->source->next->next ? machine_integer(self, loop->source->next->next) : 1;
    }
    for (;; counter += step) {
        begin(self, loop);
        scalar goes_on = (step > 0 ? counter <= last : counter >= last) ? SCALAR_ONE : SCALAR_ZERO;
        if (loop->kind == STATEMENT_DO)
            storage_assign(self, loop->target, value_integer(counter));
        else
            goes_on = value_condition(self, machine_evaluate(self, loop->source));
        if (goes_on == SCALAR_ZERO)
            return NULL;
        if (goes_on != SCALAR_ONE)
            machine_refuse(self, "the length of a loop depends on the event or on the parameters");
        departure left = run_block(self, loop->body);
        if (left && left->kind != STATEMENT_CYCLE)
            return left->kind == STATEMENT_EXIT ? NULL : left;
    }
}

static void run_call(machine *self, const expression *call)
{
    reference *arguments;
    guint count = machine_arguments(self, call, &arguments);
    const observer *watcher = &self->observer;
    if (!watcher->call || !watcher->call(watcher->data, call->symbol->name, arguments, count))
        machine_call(self, machine_unit(self, call->symbol->name), arguments, count);
}

static departure run_statement(machine *self, const statement *next)
{
    begin(self, next);
    switch (next->kind) {
    case STATEMENT_UNKNOWN:
        refuse_again(self->space, next->refusal);
    case STATEMENT_ASSIGN:
        if (!self->observer.assign || !self->observer.assign(self->observer.data, next))
            storage_assign(self, next->target, machine_evaluate(self, next->source));
        return NULL;
    case STATEMENT_CALL:
        run_call(self, next->target);
        return NULL;
    case STATEMENT_IF:
        return run_if(self, next);
    case STATEMENT_DO:
    case STATEMENT_WHILE:
        return run_loop(self, next);
    case STATEMENT_CONTINUE:
        return NULL;
    default:
        return next;
    }
}

static departure run_block(machine *self, const statement *first)
{
    for (const statement *next = first; next;) {
        departure left = run_statement(self, next);
        if (!left) {
            next = next->next;
            continue;
        }
        if (left->kind != STATEMENT_GO_TO || !left->destination)
            return left;
        for (next = first; next && next->label != left->destination;)
            next = next->next;
        if (!next)
            return left;
    }
    return NULL;
}

void machine_execute(machine *self, const statement *body)
{
    departure left = run_block(self, body);
    if (left && left->kind != STATEMENT_RETURN)
        refuse(self->space, left->where, "cannot find where this jumps to");
}
