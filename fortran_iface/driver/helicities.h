/* The `helicities` stand-in, for the first calls of an unrecycled SMATRIXn, which sum every helicity to find
 * the live ones. GOODHEL only grows, and after a point or two it hardly ever does. The kernel can tell
 * whether it would, and a call that would teach the Fortran nothing is skipped, and only counted there. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_HELICITIES_H
#define MADWARP_FORTRAN_IFACE_DRIVER_HELICITIES_H

#include "fortran_iface/driver/queue.h"

/* SMATRIXn's variables of these names, for one subprocess and mirror. */
typedef struct madwarp_helicity_filter {
    int *ntry;
    int *this_ntry; /* where the subprocesses share NTRY; otherwise NULL */
    const int *goodhel;
} madwarp_helicity_filter;

/* Whether the stand-in is on, and the next call does no more than sum all helicities and update GOODHEL. */
bool madwarp_filter_may_skip(const madwarp_helicity_filter *filter, const madwarp_queue *queue);

/* Evaluates the slot, for which every helicity must be live. If its result is regular and adds none to
 * GOODHEL, this counts the call as the Fortran would, and returns true. */
bool madwarp_filter_skip(const madwarp_helicity_filter *filter, madwarp_queue *queue, size_t slot);

#endif
