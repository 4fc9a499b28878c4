/* The `helicities` stand-in, for the first calls of an unrecycled SMATRIXn, which sum every helicity to find
 * the live ones. GOODHEL only grows, and after a point or two it hardly ever does. The kernel can tell
 * whether it would, and a call that would teach the Fortran nothing is only counted there. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_HELICITIES_H
#define MADWARP_FORTRAN_IFACE_DRIVER_HELICITIES_H

#include "fortran_iface/driver/queue.h"

/* One column of an SMATRIXn's records. */
typedef struct madwarp_filter {
    int *tries;     /* NTRY */
    int *own_tries; /* THIS_NTRY, where the subprocesses share NTRY; otherwise NULL */
    const int *goodhel;
} madwarp_filter;

/* Whether the next call only sums and sifts all helicities, and the stand-in is on. */
bool madwarp_filter_is_sifting(const madwarp_filter *filter, const madwarp_queue *queue);

/* Evaluates the slot, for which every helicity must be live. If its result is regular and adds none to
 * GOODHEL, this counts the call and returns true. */
bool madwarp_filter_pass(const madwarp_filter *filter, madwarp_queue *queue, size_t slot);

#endif
