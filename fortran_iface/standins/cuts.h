/* The `cuts` stand-in's two entrances. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_CUTS_H
#define MADWARP_FORTRAN_IFACE_STANDINS_CUTS_H

/* PASSCUTS, for the driver, which has the hook on it. MadGraph 3.6 added the second argument. */
int madwarp_cuts_passcuts(const double *legs, int *events);

/* DSIG, likewise. */
double madwarp_cuts_dsig(double *legs, double *weight, int *mode);

#endif
