/* The four routes on which a call of SMATRIXn is answered. On each, madevent's generators end where the
 * Fortran would have left them. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_ROUTES_H
#define MADWARP_FORTRAN_IFACE_DRIVER_ROUTES_H

#include "fortran_iface/driver/evaluator.h"

/* Follows a route to its end at once. */
madwarp_answer madwarp_route_follow(madwarp_route route, madwarp_evaluator *self, const madwarp_call *call);

/* The start of the kernel's route for a call that is answered later: it waits in the queue's slot that is
 * returned. RANMAR is drawn from now, on the assumption that some helicity has weight. XRAN1 is not. */
size_t madwarp_route_defer(madwarp_evaluator *self, const madwarp_call *call);

/* XRAN1 is drawn from when the answer is due. This does so, and evaluates the slot unless that has been done
 * with the right number. It takes along up to `window` - 1 later slots, guessing that each event uses up
 * `stride` numbers. */
void madwarp_route_draw_late(madwarp_evaluator *self, size_t slot, size_t window, size_t stride);

/* The end of the kernel's route, for a slot that has been evaluated. */
madwarp_answer madwarp_route_deliver(const madwarp_evaluator *self, size_t slot);

#endif
