/* One P directory's madevent as a graph of routines: which are known, what each calls, and what it touches.
 */
#ifndef MADWARP_CLI_TRUST_PROGRAM_H
#define MADWARP_CLI_TRUST_PROGRAM_H

#include "compiler/outline/outline.h"

typedef struct routine {
    const outline *outline;
    char *key; /* its name, with # for the number of a subprocess */
    gboolean is_known;
    char *doubt;            /* why it is not known although its source is, or NULL */
    gboolean rounds_freely; /* the compiler's options let it fuse or reorder arithmetic */
    gboolean is_loose;      /* nothing shows who calls it, so the event loop may */

    /* program_connect() finds these. They hold what it does by handing a variable to a callee, too. */
    GPtrArray *callees;
    const char *outside; /* something that it calls, and that is no routine here */
    guint traits;
    guint64 written_arguments;
    GHashTable *writes;
} routine;

typedef struct program {
    GPtrArray *routines;
    GHashTable *named;   /* from a name to all routines that may answer to it */
    GPtrArray *outlines; /* those that it owns */
} program;

program *program_new(void);
void program_free(program *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(program, program_free)

/* The outline must last as long as the program. */
routine *program_add(program *self, const outline *of);
void program_connect(program *self);

/* The first routine of that name, or NULL. */
const routine *program_find(const program *self, const char *name);

/* The routines whose keys fit one of `roots`, and all that they can reach without entering one that fits
 * `barriers`. Both are patterns with blanks between. Callers come before their callees. */
GPtrArray *program_reach(const program *self, const char *roots, const char *barriers);
/* The same, from the routines that are in the array already. */
void program_extend(GPtrArray *reached, const char *barriers);

gboolean routine_fits(const routine *self, const char *patterns);

/* "PASSCUTS in SubProcesses/cuts.f", and then the rest of a sentence about it. */
char *routine_sentence(const routine *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The sentence that says why it is not known. */
char *routine_not_known(const routine *self);

#endif
