/* A way to feed madevent's routines chosen random numbers. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_RANDOM_H
#define MADWARP_FORTRAN_IFACE_STANDINS_RANDOM_H

/* While this is set, RANMAR returns the numbers that it points to, and its own stream stands still. */
extern const double *madwarp_ranmar_script;

#endif
