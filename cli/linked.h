/* The Fortran that madevent links for a subprocess, and the helicities that live in it. */
#ifndef MADWARP_CLI_LINKED_H
#define MADWARP_CLI_LINKED_H

#include "cli/directory.h"

typedef struct linked_source {
    char *path;        /* matrixn_optim.f once a launch has written it, else the subprocess's own source */
    gboolean recycled; /* if so, it sums every row below; if not, it picks among them at run time (GOODHEL) */
    guint legs;
    GArray *helicities; /* of int: its DATA NHEL rows, [row][leg] */
} linked_source;

linked_source *linked_source_read(const subprocess *of, GError **error);
void linked_source_free(linked_source *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(linked_source, linked_source_free)

#endif
