/* The state of a run of SMATRIXn on terms, which the files of this folder share. */
#ifndef MADWARP_COMPILER_OUTLINE_MEANING_RUNNER_H
#define MADWARP_COMPILER_OUTLINE_MEANING_RUNNER_H

#include "compiler/fortran/syntax/syntax.h"
#include "compiler/outline/meaning/meaning.h"

enum { MOST_LOOP_DEPTH = 6 };

typedef struct variable {
    const declared_name *declared; /* NULL for the effects so far, and for a jump */
    const char *key;               /* of a member of a COMMON block: the block and the place */
    const term *bounds;            /* a list of ranges, or NULL */
    const term *value;
    term *saved; /* its value on entry, if it lasts from call to call */
    gboolean
        is_jump; /* its value is the condition under which that jump has been taken and has not arrived */
    gboolean is_counting;
} variable;

typedef struct runner {
    term_pool *pool;
    scope *unit;
    unit *parsed;
    scalar_graph *literals;
    meaning *result;

    GPtrArray *variables;
    GHashTable *named;
    GPtrArray *members; /* those in COMMON, which every call may read and write, sorted by their keys */
    variable *effects;
    GHashTable *properties; /* from a term to the sum_property that its use shows */

    variable *leaving, *exits[MOST_LOOP_DEPTH + 1], *cycles[MOST_LOOP_DEPTH + 1];
    GHashTable *labels; /* from a label to its jump */
    guint loop_depth, constant_depth, steps;
} runner;

#define runner_refuse(self, ...) refuse((self)->pool->space, (self)->pool->where, __VA_ARGS__)

/* variables.c */
void runner_declare(runner *self);
term_type runner_type(const declared_name *name);
parser runner_parser(const runner *self, const char *text);
/* NULL if the expression is no variable, element or section. */
variable *runner_variable(const runner *self, const expression *mention);
/* `array` with `filling` in the elements from `first` to `last`. */
const term *runner_fill(runner *self, const variable *of, const term *array, const term *first,
                        const term *last, const term *filling);
/* What the routine leaves to its caller and to its next call. */
const term *runner_results(runner *self);

/* expressions.c */
const term *runner_evaluate(runner *self, const expression *source);
const term *runner_evaluate_text(runner *self, const char *text);
const term *runner_call(runner *self, const expression *call);
void runner_assign(runner *self, const expression *target, const expression *source);
/* Adds an effect, which may use and change every member of COMMON. */
const term *runner_affect(runner *self, const char *label, const GPtrArray *arguments);
void runner_note_look(runner *self, const variable *used);

/* messages.c. Returns FALSE if the text is no PRINT, and no WRITE to standard output or to a variable. */
gboolean runner_write(runner *self, const char *text);

/* statements.c */
void runner_run(runner *self);
/* The counter of a loop inside the present one, from a list of start, end and perhaps step. */
const term *runner_counter(runner *self, const expression *limits);

#endif
