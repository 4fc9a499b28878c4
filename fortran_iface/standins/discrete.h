/* What vector sampling asks of the `discrete` stand-in. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_DISCRETE_H
#define MADWARP_FORTRAN_IFACE_STANDINS_DISCRETE_H

#include <stdbool.h>

/* DSIG puts each subprocess's luminosity in a grid of factors, whose totals matter only if all of them are
 * zero. Estimates never are. So from a call with true until one with false, which lie around one trial, those
 * totals are left as they are. */
void madwarp_discrete_expect_estimates(bool are_expected);

#endif
