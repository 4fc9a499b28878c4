/* DSIG's own variables. Grouped output tallies each subprocess's events and weights for the log, and
 * ungrouped output multiplies by a symmetry factor. Both need the matrix element, so they wait until an event
 * is served.
 */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_TALLIES_H
#define MADWARP_FORTRAN_IFACE_DRIVER_TALLIES_H

#include "fortran_iface/host/state.h"

typedef struct madwarp_tallies {
    double *sumwgt; /* NULL if the tallies were not found: they then count each matrix element as 1 */
    int *numevts, *symconf, *nfact;
    madwarp_state arrays;
    char *saved_arrays;
    int saved_nfact;
} madwarp_tallies;

madwarp_tallies madwarp_tallies_find(void);
void madwarp_tallies_clear(madwarp_tallies *self);

/* Between these two calls the symmetry factor is 1, and whatever DSIG tallies is forgotten. */
void madwarp_tallies_suspend(madwarp_tallies *self);
void madwarp_tallies_resume(madwarp_tallies *self);

/* Tallies an event of the subprocess, mirror and permutation that madevent holds now. */
void madwarp_tallies_add(const madwarp_tallies *self, double weight);

static inline int madwarp_tallies_symmetry_factor(const madwarp_tallies *self)
{
    return self->nfact ? *self->nfact : 1;
}

#endif
