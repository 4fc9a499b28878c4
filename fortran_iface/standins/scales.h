/* The hooks on the routines by which PASSCUTS sets an event's scales and couplings. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_SCALES_H
#define MADWARP_FORTRAN_IFACE_STANDINS_SCALES_H

#include <stdbool.h>

/* While this is set they do nothing, and SETCLSCALES vetoes no trial. */
extern bool madwarp_scales_are_skipped;

#endif
