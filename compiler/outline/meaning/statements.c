/* Runs SMATRIXn's statements on terms. Both ways of a choice are run, and a loop is run for one turn that
 * stands for all. A jump is a logical variable, and what it passes over runs only where that is false. */
#include "compiler/outline/meaning/runner.h"

#include <string.h>

enum { MOST_STEPS = 20000 };

static void run_block(runner *self, const statement *first, const statement *end);

static variable *variable_at(const runner *self, guint place)
{
    return self->variables->pdata[place];
}

static const term **save_values(const runner *self)
{
    const term **values = WORKSPACE_NEW(self->pool->space, const term *, self->variables->len);
    for (guint i = 0; i < self->variables->len; i++)
        values[i] = variable_at(self, i)->value;
    return values;
}

static void restore_values(runner *self, const term *const *values)
{
    for (guint i = 0; i < self->variables->len; i++)
        variable_at(self, i)->value = values[i];
}

/* Where the condition holds, the variables take the values `then`. */
static void merge_values(runner *self, const term *condition, const term *const *then)
{
    for (guint i = 0; i < self->variables->len; i++)
        variable_at(self, i)->value =
            term_select(self->pool, condition, then[i], variable_at(self, i)->value);
}

static const term *logical(const runner *self, gboolean truth)
{
    return term_number(self->pool, TERM_LOGICAL, truth);
}

static const term *has_jumped(const runner *self)
{
    const term *any = logical(self, FALSE);
    for (guint i = 0; i < self->variables->len; i++)
        if (variable_at(self, i)->is_jump && !term_is(variable_at(self, i)->value, 0))
            any = term_or(self->pool, any, variable_at(self, i)->value);
    return any;
}

static void run_unless_jumped(runner *self, const statement *first, const statement *end)
{
    const term *jumped = has_jumped(self), **skipped = save_values(self);
    for (guint i = 0; i < self->variables->len; i++)
        if (variable_at(self, i)->is_jump)
            variable_at(self, i)->value = logical(self, FALSE);
    run_block(self, first, end);
    merge_values(self, jumped, skipped);
}

static void run_choice(runner *self, const statement *choice)
{
    const term *condition = runner_evaluate(self, choice->source), **before = save_values(self);
    run_block(self, choice->body, NULL);
    const term **then = save_values(self);
    restore_values(self, before);
    run_block(self, choice->otherwise, NULL);
    self->pool->where = choice->where;
    merge_values(self, condition, then);
}

const term *runner_counter(runner *self, const expression *limits)
{
    if (self->loop_depth == MOST_LOOP_DEPTH || !limits->next)
        runner_refuse(self, "a loop has no end, or loops nest deeper than the limit of %d", MOST_LOOP_DEPTH);
    const term *first = runner_evaluate(self, limits), *last = runner_evaluate(self, limits->next);
    const term *step = limits->next->next ? runner_evaluate(self, limits->next->next)
                                          : term_number(self->pool, TERM_INTEGER, 1);
    return term_make(self->pool, (term){TERM_COUNTER, TERM_INTEGER, .number = self->loop_depth + 1,
                                        TERM_PARTS(first, last, step)});
}

/* Runs one turn, in which each variable with an entry in `carried` starts as that. */
static void run_turn(runner *self, const statement *loop, const term *counter, term *const *carried)
{
    variable *counting = runner_variable(self, loop->target);
    for (guint i = 0; i < self->variables->len; i++)
        variable_at(self, i)->value = carried[i] ? carried[i] : variable_at(self, i)->value;
    counting->value = counter;
    counting->is_counting = TRUE;
    self->loop_depth++;
    run_unless_jumped(self, loop->body, NULL);
    self->cycles[self->loop_depth--]->value = logical(self, FALSE);
    counting->is_counting = FALSE;
}

/* A loop that gives each element the same value is an assignment to a section. */
static const term *after_loop(runner *self, const variable *of, const term *carried)
{
    const term *first = carried->parts[0], *counter = carried->parts[1], *next = carried->next;
    if (next->kind == TERM_STORE && next->parts[0] == carried && next->parts[1]->count == 1 &&
        next->parts[1]->parts[0] == counter && term_is(counter->parts[2], 1) &&
        !(next->parts[2]->loops >> (guint)counter->number))
        return runner_fill(self, of, first, counter->parts[0], counter->parts[1], next->parts[2]);
    return next == carried ? first
                           : term_make(self->pool, (term){TERM_FINAL, first->type, TERM_PARTS(carried)});
}

/* A first turn, from unknown values, shows which variables the loop changes. */
static void run_loop(runner *self, const statement *loop)
{
    variable *counting = runner_variable(self, loop->target);
    if (!counting || counting->bounds || counting->value->type != TERM_INTEGER)
        runner_refuse(self, "the counter of this loop is no declared integer");
    const guint count = self->variables->len;
    const term *counter = runner_counter(self, loop->source), **before = save_values(self);
    term **carried = WORKSPACE_NEW(self->pool->space, term *, count);
    for (guint i = 0; i < count; i++)
        carried[i] = variable_at(self, i)->is_jump ? NULL : term_carry(self->pool, NULL, before[i], counter);
    run_turn(self, loop, counter, carried);
    for (guint i = 0; i < count; i++) {
        const gboolean changes = variable_at(self, i)->value != (carried[i] ? carried[i] : before[i]);
        carried[i] = changes ? term_carry(self->pool, NULL, before[i], counter) : NULL;
    }
    restore_values(self, before);
    run_turn(self, loop, counter, carried);
    self->pool->where = loop->where;
    for (guint i = 0; i < count; i++)
        if (carried[i])
            carried[i]->next = variable_at(self, i)->value;
    for (guint i = 0; i < count; i++)
        variable_at(self, i)->value =
            carried[i] ? after_loop(self, variable_at(self, i), carried[i]) : before[i];
    /* The counter stays as it was in the turn that jumped out, which the jumps' own terms determine. */
    counting->value = term_make(self->pool, (term){TERM_FUNCTION, TERM_INTEGER, "after",
                                                   TERM_PARTS(counting->value, has_jumped(self))});
    self->exits[self->loop_depth + 1]->value = logical(self, FALSE);
}

typedef struct attempt {
    runner *runner;
    const statement *of;
} attempt;

static void run_plain(void *data)
{
    runner *self = ((attempt *)data)->runner;
    const statement *next = ((attempt *)data)->of;
    if (next->kind == STATEMENT_ASSIGN) {
        runner_assign(self, next->target, next->source);
    } else if (next->kind == STATEMENT_CALL) {
        runner_call(self, next->target);
    } else if (g_str_has_prefix(next->text, "stop") && !source_find(next->text, '=')) {
        runner_affect(self, next->text, workspace_list(self->pool->space));
        self->leaving->value = logical(self, TRUE);
    } else if (!runner_write(self, next->text)) {
        runner_refuse(self, "cannot follow the statement");
    }
}

/* What is not followed is an effect of its own, which may change every variable that it names. */
static void run_unfollowed(runner *self, const char *text)
{
    const term *effect = runner_affect(self, text, workspace_list(self->pool->space));
    GHashTableIter each;
    variable *next;
    for (g_hash_table_iter_init(&each, self->named); g_hash_table_iter_next(&each, NULL, (void **)&next);) {
        /* A keyword runs into the first name, as in PRINTP or CALLF. */
        const char *pattern =
            workspace_printf(self->pool->space, "(?:\\b|^read|^print)%s\\b", next->declared->name);
        if (g_regex_match_simple(pattern, text, G_REGEX_RAW, 0)) {
            runner_note_look(self, next);
            next->value = term_make(self->pool, (term){TERM_RESULT, next->value->type, next->declared->name,
                                                       TERM_PARTS(effect, next->value)});
        }
    }
}

static variable *jump_of(runner *self, const statement *next)
{
    variable *jump = next->kind == STATEMENT_RETURN  ? self->leaving
                     : next->kind == STATEMENT_EXIT  ? self->exits[self->loop_depth]
                     : next->kind == STATEMENT_CYCLE ? self->cycles[self->loop_depth]
                     : next->kind == STATEMENT_GO_TO
                         ? g_hash_table_lookup(self->labels, GINT_TO_POINTER(next->destination))
                         : NULL;
    if (!jump)
        runner_refuse(self, "cannot follow this loop or jump");
    return jump;
}

static void run_statement(runner *self, const statement *next)
{
    self->pool->where = next->where;
    if (++self->steps > MOST_STEPS)
        runner_refuse(self, "%s passes the limit of %d steps", self->unit->name, MOST_STEPS);
    if (next->kind == STATEMENT_UNKNOWN && next->body)
        refuse_again(self->pool->space, next->refusal);
    const guint depth = self->loop_depth;
    switch (next->kind) {
    case STATEMENT_IF:
        run_choice(self, next);
        break;
    case STATEMENT_DO:
        run_loop(self, next);
        break;
    case STATEMENT_ASSIGN:
    case STATEMENT_CALL:
    case STATEMENT_UNKNOWN:
        if (workspace_attempt(self->pool->space, run_plain, &(attempt){self, next}))
            run_unfollowed(self, next->text);
        self->loop_depth = depth;
        break;
    case STATEMENT_CONTINUE:
        break;
    default:
        jump_of(self, next)->value = logical(self, TRUE);
    }
}

/* The jump to this statement, if one is under way. */
static variable *awaited_jump(const runner *self, const statement *next)
{
    variable *jump = g_hash_table_lookup(self->labels, GINT_TO_POINTER(next->label));
    return jump && !term_is(jump->value, 0) ? jump : NULL;
}

static void run_block(runner *self, const statement *first, const statement *end)
{
    for (const statement *next = first; next != end;) {
        if (awaited_jump(self, next))
            awaited_jump(self, next)->value = logical(self, FALSE);
        const statement *after = next->next;
        if (term_is(has_jumped(self), 0)) {
            run_statement(self, next);
        } else {
            while (after != end && !awaited_jump(self, after))
                after = after->next;
            run_unless_jumped(self, next, after);
        }
        next = after;
    }
}

void runner_run(runner *self)
{
    run_block(self, self->parsed->body, NULL);
    self->leaving->value = logical(self, FALSE);
    if (!term_is(has_jumped(self), 0))
        runner_refuse(self, "%s jumps back, or into a block", self->unit->name);
}
