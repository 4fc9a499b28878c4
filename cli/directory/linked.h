/* The Fortran that madevent links for a subprocess, and the helicities that live in it. */
#ifndef MADWARP_CLI_DIRECTORY_LINKED_H
#define MADWARP_CLI_DIRECTORY_LINKED_H

#include "cli/directory/directory.h"

typedef struct linked_source {
    char *path;        /* matrixn_optim.f once a launch has written it, else the subprocess's own source */
    char *statements;  /* as fortran_text.h gives them */
    gboolean recycled; /* if so, it sums every row below; if not, it picks among them at run time (GOODHEL) */
    guint legs;
    GArray *helicities; /* of int: its DATA NHEL rows, [row][leg] */
} linked_source;

linked_source *linked_source_read(const subprocess *of, GError **error);
void linked_source_free(linked_source *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(linked_source, linked_source_free)

/* For recycled code, appends C initialisers of the two members so named: the rows' number, and the rows. */
void linked_source_append_rows(const linked_source *self, GString *code, const char *count, const char *rows);

#endif
