/* Runs Fortran routines on unknowns. Loops and integers are worked out; momenta, parameters and wavefunctions
 * stay expressions, and an IF on one of them takes both branches and selects between the results. Whatever a
 * run reaches is either understood in full or refused. */
#ifndef MADWARP_COMPILER_FORTRAN_MACHINE_H
#define MADWARP_COMPILER_FORTRAN_MACHINE_H

#include "compiler/fortran/syntax/syntax.h"

/* An argument, passed by reference. */
typedef struct reference {
    value *cells;
    gint64 count;
    const symbol *variable; /* NULL if it is a temporary */
} reference;

/* A real in a COMMON block, which kernels read at run time. */
typedef struct model_parameter {
    const char *name, *common;
    gint64 offset, event_stride; /* in bytes */
} model_parameter;

typedef struct machine machine;

/* Lets a reader take part in a run. Each function may be NULL; the first two return whether they did the
 * work. */
typedef struct observer {
    void *data;
    gboolean (*call)(void *data, const char *name, const reference *arguments, guint count);
    gboolean (*assign)(void *data, const statement *assignment);
    value (*load)(void *data, const symbol *variable, const value *cell);
} observer;

struct machine {
    workspace *space;
    scalar_graph *graph;
    GPtrArray *libraries; /* tables from names to source_routine, searched in order */
    GHashTable *units;
    GArray *parameters; /* of model_parameter, numbered as INPUT_PARAMETER's items */
    memo *parameter_numbers;
    memo *common_constants; /* what routines have put in COMMON blocks */

    observer observer;
    const statement *running;
    location where;
    gint64 element;  /* the one that an array expression is being evaluated for, from 0; or -1 */
    scalar guard;    /* the condition under which the running statement is reached */
    GArray *journal; /* what the branches in progress overwrote */
    guint branch_depth, call_depth;
    guint64 steps;       /* statements run since the outermost call began */
    guint64 extra_steps; /* how many that call may take beyond the usual limit */
};

#define machine_refuse(self, ...) refuse((self)->space, (self)->where, __VA_ARGS__)

/* machine.c */
machine *machine_new(workspace *space);
const source_routine *machine_routine(const machine *self, const char *name); /* or NULL */
unit *machine_unit(machine *self, const char *name);
/* Returns a function's result. */
value machine_call(machine *self, unit *callee, const reference *arguments, guint count);
/* Forgets a run that was refused half-way. */
void machine_recover(machine *self);

/* execute.c */
void machine_execute(machine *self, const statement *body);

/* branch.c. `way` is called twice from the same state: as if the condition held, and as if it did not. */
typedef void machine_way(machine *self, void *data, gboolean taken);
void machine_branch(machine *self, scalar condition, machine_way *way, void *data);
void machine_overwrite(machine *self, value *cell, value replacement);

/* data.c */
void machine_apply_data(machine *self, unit *owner);

/* common.c. `event_step` is how far the element moves when IVEC grows by 1. */
value common_load(machine *self, symbol *member, gint64 index, gint64 event_step);
void common_store(machine *self, symbol *member, gint64 index, value assigned);

/* storage.c */
/* Works out the bounds, and returns the number of elements, or -1 if that is left open. */
gint64 symbol_measure(machine *self, symbol *variable);
symbol *unit_symbol(const unit *owner, const char *name);
void symbol_bind(symbol *variable, value *cells, gint64 count);
gboolean symbol_is_static(const symbol *variable);
gboolean symbol_is_single(const symbol *variable);
reference storage_whole(machine *self, symbol *variable);
/* How many elements a whole array or a section has; -1 for anything else. */
gint64 storage_section_size(machine *self, const expression *section);
reference storage_locate(machine *self, const expression *element);
value storage_load(machine *self, const expression *element);
void storage_assign(machine *self, const expression *target, value assigned);

/* array.c. An array expression is evaluated for one element after another. */
void array_assign(machine *self, const expression *target, const expression *source);
gboolean array_is_reduction(const char *name);
value array_reduce(machine *self, const expression *call);

/* evaluate.c */
value machine_evaluate(machine *self, const expression *source);
gint64 machine_integer(machine *self, const expression *source);
/* Returns how many there are. */
guint machine_arguments(machine *self, const expression *call, reference **arguments);

/* arithmetic.c */
value value_integer(gint64 integer);
value value_real(scalar real);
value value_complex(complex_scalar number);
value value_logical(scalar condition);
value value_form(machine *self, value_type type, const form *made);
complex_scalar value_number(machine *self, value a);
scalar value_condition(machine *self, value a);
gboolean value_is_constant(machine *self, value a, double complex *constant);
value value_convert(machine *self, value a, value_type type, gboolean single);
value value_operate(machine *self, operator_kind operation, value a, value b);
/* `function`, given a harmless argument where the running statement is not reached. */
scalar value_guarded(machine *self, plan_operation function, scalar argument);

/* intrinsic.c */
gboolean intrinsic_exists(const char *name);
value intrinsic_apply(machine *self, const char *name, const value *arguments, guint count);

#endif
