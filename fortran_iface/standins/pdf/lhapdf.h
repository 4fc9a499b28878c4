/* All flavours of a point from LHAPDF in one call, for which MadGraph's Fortran interface has no routine. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_PDF_LHAPDF_H
#define MADWARP_FORTRAN_IFACE_STANDINS_PDF_LHAPDF_H

#include <stdbool.h>

/* What MadGraph's interface asked of LHAPDF, and got. */
typedef struct madwarp_lhapdf_call {
    const void *member; /* a LHAPDF::PDF; NULL if there was no answer */
    int flavour;
    double x, q2, value;
} madwarp_lhapdf_call;

extern madwarp_lhapdf_call madwarp_lhapdf_last_call;

/* x f(x) from flavour -6 to 6, with the gluon in the middle. */
enum { MADWARP_LHAPDF_FLAVOURS = 13, MADWARP_LHAPDF_GLUON = 6 };

/* A set may raise smaller values to this floor. Not every release of LHAPDF does so when it gives all
 * flavours, so such a value is asked for by itself. */
static const double MADWARP_LHAPDF_FLOOR = 1e-10;

/* At the point of an earlier call. NULL if LHAPDF cannot, or does not repeat that call's value. */
const double *madwarp_lhapdf_all_flavours(const madwarp_lhapdf_call *earlier);

/* How often that has succeeded. */
extern long madwarp_lhapdf_points;

#endif
