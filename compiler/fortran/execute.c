/* Runs statements. Where it depends on the event or the parameters whether a jump is taken, what the jump
 * passes over is run as a branch. */
#include "compiler/fortran/machine.h"

enum { MOST_STEPS = 1 << 22, MOST_GIGABYTES = 4 };

/* A GO TO, RETURN, EXIT or CYCLE that has not arrived yet. */
typedef struct jump {
    statement_kind kind;
    int destination;
    location where;
    scalar condition;
    const struct jump *next;
} jump;

/* How some statements ended. The conditions exclude each other, and one of them holds. */
typedef struct outcome {
    scalar goes_on;
    const jump *jumps;
} outcome;

static const outcome plain_end = {SCALAR_ONE, NULL};

/* Statements up to `end`, or the turns that a loop has left. */
typedef struct stretch {
    const statement *first, *end;
    const statement *loop;
    gint64 counter, last, step;
} stretch;

typedef struct fork_in_road {
    stretch ways[2]; /* by whether the condition holds */
    outcome ends[2];
} fork_in_road;

static outcome run_stretch(machine *self, stretch part);

static scalar either(machine *self, scalar a, scalar b)
{
    return scalar_select(self->graph, a, SCALAR_ONE, b);
}

static const jump *add_jump(machine *self, const jump *list, jump added, scalar condition)
{
    added.condition = condition;
    added.next = list;
    return workspace_copy(self->space, &added, sizeof added);
}

/* Adds `more`, which were met while `condition` held. */
static const jump *add_jumps(machine *self, const jump *list, const jump *more, scalar condition)
{
    for (; more; more = more->next)
        list =
            add_jump(self, list, *more, scalar_select(self->graph, condition, more->condition, SCALAR_ZERO));
    return list;
}

/* The jumps of this kind, and to this label, have reached their place. */
static outcome arrive(machine *self, outcome before, statement_kind kind, int label)
{
    outcome after = {before.goes_on, NULL};
    for (const jump *next = before.jumps; next; next = next->next)
        if (next->kind == kind && next->destination == label)
            after.goes_on = either(self, next->condition, after.goes_on);
        else
            after.jumps = add_jump(self, after.jumps, *next, next->condition);
    return after.jumps ? after : plain_end;
}

static void take_way(machine *self, void *data, gboolean taken)
{
    fork_in_road *fork = data;
    fork->ends[taken] = run_stretch(self, fork->ways[taken]);
}

static outcome choose(machine *self, scalar condition, stretch then, stretch otherwise)
{
    if (condition == SCALAR_ONE || condition == SCALAR_ZERO)
        return run_stretch(self, condition == SCALAR_ONE ? then : otherwise);
    fork_in_road fork = {.ways = {otherwise, then}};
    machine_branch(self, condition, take_way, &fork);
    const jump *jumps = add_jumps(self, NULL, fork.ends[TRUE].jumps, condition);
    jumps = add_jumps(self, jumps, fork.ends[FALSE].jumps, scalar_not(self->graph, condition));
    return (outcome){scalar_select(self->graph, condition, fork.ends[TRUE].goes_on, fork.ends[FALSE].goes_on),
                     jumps};
}

/* Runs `rest` for the events that have taken none of the jumps so far. */
static outcome carry_on(machine *self, outcome before, stretch rest)
{
    if (before.goes_on == SCALAR_ZERO)
        return before;
    outcome after = choose(self, before.goes_on, rest, (stretch){0});
    return (outcome){scalar_select(self->graph, before.goes_on, after.goes_on, SCALAR_ZERO),
                     add_jumps(self, after.jumps, before.jumps, SCALAR_ONE)};
}

static void begin(machine *self, const statement *next)
{
    self->running = next;
    self->where = next->where;
    if (++self->steps > MOST_STEPS + self->extra_steps)
        machine_refuse(self, "the routine passes the limit of %d steps", MOST_STEPS);
    if ((guint64)workspace_size(self->space) >> 30 >= MOST_GIGABYTES)
        machine_refuse(self, "reading the process passes the limit of %d GB of memory", MOST_GIGABYTES);
}

static outcome run_turns(machine *self, stretch turns)
{
    const statement *loop = turns.loop;
    for (;;) {
        begin(self, loop);
        gboolean more = turns.step > 0 ? turns.counter <= turns.last : turns.counter >= turns.last;
        scalar goes_on = more ? SCALAR_ONE : SCALAR_ZERO;
        if (loop->kind == STATEMENT_DO)
            storage_assign(self, loop->target, value_integer(turns.counter));
        else
            goes_on = value_condition(self, machine_evaluate(self, loop->source));
        if (goes_on == SCALAR_ZERO)
            return plain_end;
        if (goes_on != SCALAR_ONE)
            machine_refuse(self, "the length of a loop depends on the event or on the parameters");
        outcome end = arrive(self, run_stretch(self, (stretch){.first = loop->body}), STATEMENT_CYCLE, 0);
        turns.counter += turns.step;
        if (end.jumps)
            return carry_on(self, end, turns);
    }
}

static outcome run_loop(machine *self, const statement *loop)
{
    stretch turns = {.loop = loop, .step = 1};
    if (loop->kind == STATEMENT_DO) {
        turns.counter = machine_integer(self, loop->source);
        turns.last = machine_integer(self, loop->source->next);
        turns.step = loop->source->next->next ? machine_integer(self, loop->source->next->next) : 1;
    }
    if (turns.step == 0)
        machine_refuse(self, "the step of a loop is zero");
    return arrive(self, run_turns(self, turns), STATEMENT_EXIT, 0);
}

static void run_call(machine *self, const expression *call)
{
    reference *arguments;
    guint count = machine_arguments(self, call, &arguments);
    const observer *watcher = &self->observer;
    if (!watcher->call || !watcher->call(watcher->data, call->symbol->name, arguments, count))
        machine_call(self, machine_unit(self, call->symbol->name), arguments, count);
}

static outcome run_statement(machine *self, const statement *next)
{
    begin(self, next);
    switch (next->kind) {
    case STATEMENT_UNKNOWN:
        refuse_again(self->space, next->refusal);
    case STATEMENT_ASSIGN:
        if (!self->observer.assign || !self->observer.assign(self->observer.data, next))
            array_assign(self, next->target, next->source);
        return plain_end;
    case STATEMENT_CALL:
        run_call(self, next->target);
        return plain_end;
    case STATEMENT_IF:
        return choose(self, value_condition(self, machine_evaluate(self, next->source)),
                      (stretch){.first = next->body}, (stretch){.first = next->otherwise});
    case STATEMENT_DO:
    case STATEMENT_WHILE:
        return run_loop(self, next);
    case STATEMENT_CONTINUE:
        return plain_end;
    default:
        return (outcome){
            SCALAR_ZERO,
            add_jump(self, NULL,
                     (jump){.kind = next->kind, .destination = next->destination, .where = next->where},
                     SCALAR_ONE)};
    }
}

/* The first statement from `first` on that one of the jumps goes to, or else `end`. */
static const statement *first_destination(const jump *jumps, const statement *first, const statement *end)
{
    for (; first != end; first = first->next)
        for (const jump *next = first->label ? jumps : NULL; next; next = next->next)
            if (next->kind == STATEMENT_GO_TO && next->destination == first->label)
                return first;
    return end;
}

static outcome run_stretch(machine *self, stretch part)
{
    if (part.loop)
        return run_turns(self, part);
    for (const statement *next = part.first; next != part.end;) {
        outcome end = run_statement(self, next);
        next = next->next;
        /* Only a jump that every event takes may go back. */
        if (end.jumps && end.jumps->condition == SCALAR_ONE)
            next = part.first;
        while (end.jumps) {
            const statement *meeting = first_destination(end.jumps, next, part.end);
            end = carry_on(self, end, (stretch){.first = next, .end = meeting});
            if ((next = meeting) == part.end)
                return end;
            end = arrive(self, end, STATEMENT_GO_TO, meeting->label);
        }
    }
    return plain_end;
}

void machine_execute(machine *self, const statement *body)
{
    outcome end = arrive(self, run_stretch(self, (stretch){.first = body}), STATEMENT_RETURN, 0);
    if (end.jumps)
        refuse(
            self->space, end.jumps->where,
            "cannot find where this jumps to, or the event or the parameters decide whether it jumps back");
}
