/* Fixed-form Fortran as a list of statements, and the routines that they make up. */
#ifndef MADWARP_COMPILER_FORTRAN_SYNTAX_SOURCE_H
#define MADWARP_COMPILER_FORTRAN_SYNTAX_SOURCE_H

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

/* The options of the Fortran compiler that decide which text is code. */
typedef struct source_dialect {
    gsize last_column;
    gboolean has_openmp;        /* so that a line which starts with !$ is no comment */
    gboolean is_included;       /* gfortran passes over the directives in an included file */
    const char *const *folders; /* where an INCLUDE is looked for, in order; ends with NULL */
    const char *const *absent;  /* included files that count as empty while they do not exist; may be NULL */
} source_dialect;

/* That of madevent's makefiles, for the file at `path`. */
source_dialect source_usual_dialect(workspace *space, const char *path);

/* Returns a file's text. Refuses one that cannot be read, naming `wanted_at`. */
const char *source_load(workspace *space, const char *path, gsize *size, location wanted_at);

/* The same, as an array of source_statement. */
GArray *source_read(workspace *space, const char *path, const source_dialect *dialect, location wanted_at);

/* The same for text that stands for the file at `path`, such as the preprocessor's output. */
GArray *source_split(workspace *space, const char *path, const source_dialect *dialect, const char *contents,
                     gsize size);

/* Returns pointers to the statements, with those of each INCLUDE in its place. */
GPtrArray *source_expand(workspace *space, const source_statement *statements, guint count,
                         const source_dialect *dialect);

/* Adds the file's routines to a table from names to source_routine. A name that is there already is kept. */
void source_index(workspace *space, const char *path, GHashTable *routines);

/* The name in a SUBROUTINE or FUNCTION statement; NULL for any other. */
const char *source_routine_name(workspace *space, const char *heading);

/* The length of the type that `text` starts with (real*8, doubleprecision), or 0. */
gsize source_type_length(const char *text);

/* The length of the name that `text` starts with, or 0. */
gsize source_name_length(const char *text);

/* The first `wanted` outside brackets and quotes, or NULL. */
const char *source_find(const char *text, char wanted);

/* The parts of `length` characters between such commas. */
GPtrArray *source_list(workspace *space, const char *text, gsize length);

/* Whether the statement is the END of a routine, a program or a module. */
gboolean source_is_end(const char *text);

#endif
