/* Parity. With real couplings and no widths, the amplitudes of opposite helicities are complex conjugates up
 * to a phase, so half of the helicities give all the squares. */
#ifndef MADWARP_BACKENDS_PARITY_H
#define MADWARP_BACKENDS_PARITY_H

#include "plan/load.h"

/* `zeros` has a flag for each parameter. Returns 1 if, whenever the flagged parameters are zero, each row of
 * NHEL and the one as far from the other end have the same products of flows and the same squares of
 * diagrams. Returns 0 if that cannot be shown, and -1 if memory runs out. */
int parity_holds(const plan *of, plan_strategy strategy, const bool *zeros);

#endif
