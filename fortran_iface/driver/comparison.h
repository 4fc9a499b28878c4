/* Compares a kernel's result with the Fortran's, and tells a fault from what rounding leaves of a
 * cancellation. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_COMPARISON_H
#define MADWARP_FORTRAN_IFACE_DRIVER_COMPARISON_H

#include "fortran_iface/driver/queue.h"

/* Whether the slot's results are what the Fortran has just given. */
bool madwarp_slot_agrees(const madwarp_queue *queue, size_t slot, madwarp_answer fortran,
                         madwarp_error *difference);

/* Whether the slot's result and the Fortran's are both what rounding leaves of terms that cancel, as in an
 * interference that vanishes by colour. The slot's results are lost. */
bool madwarp_slot_cancels(madwarp_queue *queue, size_t slot, madwarp_answer fortran);

/* The same for a helicity or channel that vanishes. If not, the slot is left with the sum over helicities. */
bool madwarp_slot_vanishes(madwarp_queue *queue, size_t slot, madwarp_answer fortran);

/* What is known of the call's channel, in the helicity that madevent has picked or else in their sum. */
madwarp_weight *madwarp_pick_weight(madwarp_queue *queue, const madwarp_call *call);

/* Whether the helicity that madevent has picked vanishes in the call's channel. The first such call decides.
 */
bool madwarp_pick_vanishes(madwarp_queue *queue, const madwarp_call *call);

#endif
