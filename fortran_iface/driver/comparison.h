/* Compares a kernel's result with the Fortran's, and tells a fault from what rounding leaves of a
 * cancellation. Both functions evaluate the slot again in other ways, so its results are lost. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_COMPARISON_H
#define MADWARP_FORTRAN_IFACE_DRIVER_COMPARISON_H

#include "fortran_iface/driver/queue.h"

typedef enum madwarp_comparison {
    MADWARP_BOTH_AGREE,  /* on a value that is not zero, and on the choices */
    MADWARP_BOTH_VANISH, /* the picked helicity or the channel has no weight, but for rounding errors */
    MADWARP_BOTH_CANCEL, /* the whole sum is rounding errors, as in an interference that vanishes by colour */
    MADWARP_BOTH_DIFFER,
} madwarp_comparison;

/* The Fortran must have answered last, since some of its results are in COMMON. */
madwarp_comparison madwarp_slot_compare(madwarp_queue *queue, size_t slot, madwarp_answer fortran,
                                        madwarp_error *difference);

/* Whether both results are negligible beside the sum over all helicities and channels. */
bool madwarp_slot_vanishes(madwarp_queue *queue, size_t slot, madwarp_answer fortran);

#endif
