/* What the Fortran of a subprocess's SMATRIX declares, which differs between MadGraph's releases and between
 * recycled and unrecycled code. */
#ifndef MADWARP_CLI_DIRECTORY_MATRIX_SOURCE_H
#define MADWARP_CLI_DIRECTORY_MATRIX_SOURCE_H

#include "cli/directory/directory.h"

/* The second index of GOODHEL, in which unrecycled code marks its live helicities. */
typedef enum goodhel_columns { GOODHEL_ONE_COLUMN, GOODHEL_BY_MIRROR, GOODHEL_BY_SUBPROCESS } goodhel_columns;

typedef struct matrix_source {
    char *path;
    char *refusal;     /* why it is not fixed-form Fortran, and then the rest is zero; or NULL */
    gboolean recycled; /* if so, it sums every row below; if not, it picks among them at run time */
    goodhel_columns goodhel;
    guint argument_count; /* of SMATRIXn: 2, and 8 since MadGraph 3.6 hands it its random numbers */
    guint legs;
    GArray *helicities; /* of int: its DATA NHEL rows, [row][leg] */
} matrix_source;

/* The subprocess's own source, which is never recycled code. */
matrix_source *matrix_source_read(const subprocess *of, GError **error);
/* What madevent links: matrixn_optim.f once a launch has written it, and otherwise the same. */
matrix_source *matrix_source_read_linked(const subprocess *of, GError **error);
void matrix_source_free(matrix_source *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matrix_source, matrix_source_free)

/* For recycled code, appends C initialisers of the two members so named: the rows' number, and the rows. */
void matrix_source_append_rows(const matrix_source *self, GString *code, const char *count, const char *rows);

#endif
