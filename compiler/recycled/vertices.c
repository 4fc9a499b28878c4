/* Runs the two routines of one vertex on unknowns: the one that gives its amplitude, and the one that leaves
 * a leg open. An edit of either alone makes recycled code another matrix element than its original. */
#include "compiler/calculus.h"
#include "compiler/reader/reader.h"
#include "compiler/recycled/recycled.h"

/* The open leg takes the momentum that the others bring. */
static void close_momentum(scalar_graph *graph, value *cells, guint leg, guint leg_count)
{
    scalar momentum[4] = {SCALAR_ZERO, SCALAR_ZERO, SCALAR_ZERO, SCALAR_ZERO};
    for (guint other = 0; other < leg_count; other++)
        for (guint i = 0; other != leg && i < 4; i++)
            momentum[i] = scalar_add(graph, momentum[i],
                                     scalar_negate(scalar_input(graph, INPUT_LEG_MOMENTUM, other, i)));
    wavefunction_pack_momentum(cells, momentum);
}

/* The legs but `left_out`, then unknown couplings, then the result. */
static const value *run_vertex(machine *running, const char *name, guint leg, guint leg_count, guint left_out)
{
    enum { FIRST_COUPLING = 1 << 20 }; /* no parameter of the model has such a number */
    unit *routine = machine_unit(running, name);
    const guint count = routine->dummies->len, given_legs = leg_count - (left_out < leg_count);
    if (count <= given_legs || count > MOST_ARGUMENTS)
        machine_refuse(running, "%s does not take the wavefunctions that it is given", name);
    reference arguments[MOST_ARGUMENTS], *next = arguments;
    for (guint i = 0; i < leg_count; i++) {
        if (i == left_out)
            continue;
        *next = unknown_wavefunction(running->graph, i, PLAN_MOST_COMPONENTS);
        if (i == leg)
            close_momentum(running->graph, next->cells, leg, leg_count);
        next++;
    }
    for (guint i = 0; given_legs + i + 1 < count; i++) {
        const value coupling =
            value_complex(complex_input(running->graph, INPUT_PARAMETER, FIRST_COUPLING + i, 0));
        *next++ = (reference){workspace_copy(running->space, &coupling, sizeof coupling), 1, NULL};
    }
    *next = (reference){WORKSPACE_NEW(running->space, value, 2 + PLAN_MOST_COMPONENTS),
                        2 + PLAN_MOST_COMPONENTS, NULL};
    machine_call(running, routine, arguments, count);
    return next->cells;
}

void recycled_compare_vertex(comparison *self, const char *open, const char *closed, guint count, guint leg,
                             guint leg_count, location where)
{
    machine *running = self->machine;
    running->where = where;
    /* A second call shows whether the routine keeps a value from the first. */
    run_vertex(running, open, leg, leg_count, leg);
    const value *current = run_vertex(running, open, leg, leg_count, leg);
    complex_scalar components[PLAN_MOST_COMPONENTS];
    for (guint i = 0; i < count; i++)
        components[i] = value_number(running, current[2 + i]);
    const complex_scalar combined = close_vertex(running->graph, components, count, leg);
    const complex_scalar whole =
        value_number(running, *run_vertex(running, closed, leg, leg_count, leg_count));
    if (!calculus_identical(running->graph, &whole, &combined, 1))
        refuse(self->space, machine_unit(running, open)->where,
               "%s, which recycled code calls, is not the vertex of %s", open, closed);
}
