/* The `cuts` stand-in's entrances. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_CUTS_H
#define MADWARP_FORTRAN_IFACE_STANDINS_CUTS_H

#include "physics/phase_space/simple_cuts.h"

/* PASSCUTS, for the driver, which has the hook on it. MadGraph 3.6 added the second argument. */
int madwarp_cuts_passcuts(const double *legs, int *events);

/* DSIG, likewise; and stock's. */
double madwarp_cuts_dsig(double *legs, double *weight, int *mode);
double madwarp_stock_dsig(double *legs, double *weight, int *mode);

typedef enum madwarp_cuts_verdict {
    MADWARP_CUTS_UNDECIDED,
    MADWARP_CUTS_FAILED,
    MADWARP_CUTS_PASSED
} madwarp_cuts_verdict;

/* For a trial that grouped code's DSIG is about to get: what the cuts say before a subprocess is chosen,
 * apart from the vetoes of the clustering. It leaves the scales and couplings unset. */
madwarp_cuts_verdict madwarp_cuts_without_scales(const double *legs);

/* Cuts that every trial must pass, with its legs in the order of the phase space. NULL while none are known.
 */
const madwarp_simple_cuts *madwarp_cuts_simple(void);

#endif
