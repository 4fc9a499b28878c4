/* Fixed-form Fortran as a list of statements, and the routines that they make up. */
#ifndef MADWARP_COMPILER_FORTRAN_SOURCE_H
#define MADWARP_COMPILER_FORTRAN_SOURCE_H

#include "compiler/workspace.h"

/* Continuations are joined and comments dropped. Outside quotes, letters are lower case and blanks are gone.
 */
typedef struct source_statement {
    const char *text;
    int label; /* 0 if it has none */
    location where;
} source_statement;

/* From its SUBROUTINE or FUNCTION statement to the last before its END. INCLUDEs are not expanded. */
typedef struct source_routine {
    const char *name;
    const source_statement *statements;
    guint count;
} source_routine;

/* Returns an array of source_statement. Refuses a file that cannot be read, naming `wanted_at`. */
GArray *source_read(workspace *space, const char *path, location wanted_at);

/* Adds the file's routines to a table from names to source_routine. A name that is there already is kept. */
void source_index(workspace *space, const char *path, GHashTable *routines);

/* The length of the type that `text` starts with (real*8, doubleprecision), or 0. */
gsize source_type_length(const char *text);

/* The length of the name that `text` starts with, or 0. */
gsize source_name_length(const char *text);

/* The first `wanted` outside parentheses and quotes, or NULL. */
const char *source_find(const char *text, char wanted);

#endif
