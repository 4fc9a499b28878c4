/* One program unit of any Fortran, taken apart far enough to say what it touches. Nothing here is run. */
#ifndef MADWARP_COMPILER_OUTLINE_SCOPE_H
#define MADWARP_COMPILER_OUTLINE_SCOPE_H

#include "compiler/fortran/syntax/source.h"

/* What the declarations say of a name. Each text is NULL where they say nothing. */
typedef struct declared_name {
    const char *name, *type, *bounds;
    const char *constant; /* the value of a PARAMETER */
    const char *block;    /* its COMMON block, and its place there from 0 */
    guint place;
    guint argument; /* its place among the dummy arguments, from 1; or 0 */
    gboolean is_saved, is_external;
    gboolean is_own_constant; /* its value is in the routine's own file, and in no included one */
} declared_name;

/* An executable statement. In `if(x)call f(y)` the three texts are x, call and f(y). An assignment's keyword
 * is empty. */
typedef struct action {
    const source_statement *source;
    const char *condition, *keyword, *rest;
} action;

typedef struct scope {
    workspace *space;
    const GPtrArray *statements; /* all, from the heading to the last before END */
    const char *name;            /* MAIN for a program */
    gboolean is_function, is_module;
    guint argument_count;

    GHashTable *names;  /* of declared_name */
    GHashTable *blocks; /* from a COMMON block's name to an array of its members */
    GPtrArray *data;    /* the text of each DATA statement, after the keyword */
    GPtrArray *rules;   /* the IMPLICIT and USE statements */
    GArray *actions;
    gboolean saves_all;
    gboolean reads_own_file; /* while the declarations are read */

    /* It has what is not taken apart here, such as EQUIVALENCE, a pointer or an inner routine. */
    gboolean is_opaque;
    GPtrArray *entries; /* the names of its ENTRY statements */
} scope;

/* units.c. Divides a file's statements into units, each an array of its statements without the END. */
GPtrArray *units_split(workspace *space, const GPtrArray *statements);

/* scope.c */
scope *scope_read(workspace *space, const GPtrArray *statements);
declared_name *scope_name(scope *self, const char *name, gsize length);

/* action.c. The keyword is NULL if the statement is not an executable one that is understood. */
action action_read(workspace *space, const source_statement *source);
/* With a blank after each keyword, so that every name stands free. */
void action_print(const action *self, GString *text);

/* Finds the next name in an expression, past numbers, text in quotes and operators such as .and. Returns NULL
 * at `end`. */
const char *action_next_name(const char *text, const char *end, gsize *length);

#endif
