/* A file of fixed-form Fortran, for code that asks what it declares and does not run it. Text is looked for
 * as source.h gives it: in lower case, without blanks or comments. INCLUDEs are not expanded, directives are
 * passed over, and a line has no last column. */
#ifndef MADWARP_COMPILER_FORTRAN_FILE_H
#define MADWARP_COMPILER_FORTRAN_FILE_H

#include "compiler/fortran/syntax/source.h"

typedef struct fortran_file {
    workspace *space;
    const char *refusal; /* why it could not be read, and so has no statements; or NULL */
    const char *text;
    const source_statement *statements;
    guint count;
    GPtrArray *line_starts; /* pointers into its text, and a last one to the end */
} fortran_file;

fortran_file *fortran_file_read(const char *path);
void fortran_file_free(fortran_file *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fortran_file, fortran_file_free)

/* What follows `fragment` in the first statement that has it, or NULL. */
const char *fortran_file_find(const fortran_file *self, const char *fragment);

/* The integer that is first given to `name` by an assignment or a PARAMETER, or else `otherwise`. */
gint64 fortran_file_integer(const fortran_file *self, const char *name, gint64 otherwise);

/* The following are as the file has them, and last as long as it does. */

/* The lines before the first statement. */
const char *fortran_file_head(const fortran_file *self);
/* The lines of a statement, with the comments that come before the next. */
const char *fortran_file_lines(const fortran_file *self, guint statement);
/* The lines of a routine, from its heading to its END. Empty if there is none of that name. */
const char *fortran_file_routine(const fortran_file *self, const char *name);

#endif
