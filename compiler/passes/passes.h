/* The passes, which stand between the process that the reader finds and the plan that the emitter writes.
 * Each only saves work, and can be switched off. passes.c lists them. */
#ifndef MADWARP_COMPILER_PASSES_PASSES_H
#define MADWARP_COMPILER_PASSES_PASSES_H

#include "compiler/intermediate.h"

typedef struct pass_options {
    guint disabled; /* a bit for each pass, as passes_disable() sets them */
    /* NULL, or where the intermediate form is printed after each pass. */
    GString *dump;
} pass_options;

/* In order, with commas between. Free it with g_free(). */
char *passes_names(void);

/* `names` has commas between. Fails if one of them names no pass. */
gboolean passes_disable(pass_options *options, const char *names, GError **error);

intermediate passes_run(const process *source, const pass_options *options);

/* root.c: opens one vertex of every amplitude, which makes it a product of two currents. */
void root_at_centres(intermediate *self);
void root_as_written(intermediate *self);

/* identities.c: replaces the recipe's flows by equal ones with fewer vertices. */
void use_identities(intermediate *self);

/* split.c: replaces the recipe's currents by equal ones that are made in cheaper steps. */
void split_vertices(intermediate *self);

/* merge.c: factors the recipe's sums. */
void merge_currents(intermediate *self);

/* rank.c: replaces the recipe's flows by equal ones that take fewer dot products. */
void reduce_ranks(intermediate *self);

/* basis.c: chooses the flows that are computed. */
void keep_independent_flows(intermediate *self);
void keep_all_flows(intermediate *self);

/* colour.c: makes the colour sum. */
void sum_colours_in_blocks(intermediate *self);
void sum_colours_as_written(intermediate *self);

/* symmetry.c: permutations that leave the matrix unchanged, commute, and are their own inverses. */
GPtrArray *find_colour_symmetries(workspace *space, const double *matrix, guint size);

#endif
