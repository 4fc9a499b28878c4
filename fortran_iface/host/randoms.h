/* A look at the numbers that madevent's two generators will give next, without drawing them. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_RANDOMS_H
#define MADWARP_FORTRAN_IFACE_HOST_RANDOMS_H

#include "physics/sampling/ranmar.h"

#include <stddef.h>

extern madwarp_ranmar_numbers raset1_;
extern madwarp_ranmar_places raset2_;
void ranmar_(double *number);

double madwarp_ranmar_draw(void);
double madwarp_ranmar_peek(void);

double madwarp_xran1_draw(void);

/* The number that comes after `skipped` others, unless somebody seeds the generator again first. */
double madwarp_xran1_peek(size_t skipped);

/* The number that was drawn last, by anybody. */
double madwarp_xran1_last(void);

#endif
