/* A kernel is read from matrixN_orig.f, and madevent links matrixN_optim.f, which a launch derives from that
 * and from a template. Any of the three may have been edited since. This shows that the linked code is still
 * the original's matrix element, for the helicities that it has kept. */
#ifndef MADWARP_COMPILER_RECYCLED_RECYCLED_H
#define MADWARP_COMPILER_RECYCLED_RECYCLED_H

#include "compiler/fortran/machine.h"
#include "compiler/outline/outline.h"

enum { SIDE_ORIGINAL, SIDE_RECYCLED, SIDES };

typedef struct comparison {
    workspace *space;
    GHashTable *model; /* from names to source_routine */
    const char *number, *paths[SIDES];

    scope *sums[SIDES], *matrices[SIDES]; /* SMATRIXn and MATRIXn */
    GArray *calls[SIDES];                 /* of action: those of wavefunctions and vertices */
    GHashTable *scalars;        /* the arguments of the original's calls that are no wavefunctions */
    gboolean clears_amplitudes; /* so that one which the recycled code leaves out is zero */
    machine *machine;
    GHashTable *known_combiners; /* from a routine's name to whether it is a known one */
    GArray *columns;             /* of value: room for W, while an unknown one is run */

    GPtrArray *sources[SIDES];
    gboolean drops_diagram;
    GPtrArray *live_rows; /* the recycled rows of NHEL, such as "-1,1,1,-1"; NULL for a template */
    GPtrArray *dropped;   /* by diagram, the live rows that leave it out, such as "2,5"; or NULL */
} comparison;

/* frames.c. Takes a comparison, and refuses unless the two sides are the same. */
void recycled_compare(void *data);

/* calls.c. Each amplitude must be the same tree of vertices on both sides. */
void recycled_compare_calls(comparison *self);

/* combiner.c. `rows` and `columns` are the texts of the amplitudes' helicities, and of their wavefunctions'
 * places in W. Returns how many components the routine multiplies. */
guint recycled_check_combiner(comparison *self, const char *name, const GPtrArray *rows,
                              const GPtrArray *columns, location where);

/* vertices.c. Recycled code leaves a leg of a vertex open in a routine such as FFV1P1N_2, and closes it with
 * `count` components of a wavefunction. That must come to the amplitude of `closed`, FFV1_0. */
void recycled_compare_vertex(comparison *self, const char *open, const char *closed, guint count, guint leg,
                             guint leg_count, location where);

/* rolled.c. After a comparison, the recycled file with the original's calls in a loop over the live
 * helicities. NULL if the declarations do not allow that. Free it with g_free(). */
char *recycled_roll_up(const comparison *self);

/* selection.c. What the launch has found to vanish: a set of "diagram", and of "diagram helicity" with the
 * original's row of NHEL. */
GHashTable *recycled_read_vanishing(const comparison *self);

#endif
