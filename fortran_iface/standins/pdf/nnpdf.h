/* madevent's built-in NNPDF set. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_PDF_NNPDF_H
#define MADWARP_FORTRAN_IFACE_STANDINS_PDF_NNPDF_H

#include "physics/pdf/grid.h"

enum { MADWARP_NNPDF_MEMBERS = 101 };

/* Weak, because a directory that uses LHAPDF has none. */
extern struct {
    int flavours, xs, scales, last_member, member, has_photon;
    double alpha_s;
    madwarp_pdf_axes axes;
    double values[MADWARP_PDF_SCALES][MADWARP_PDF_XS][MADWARP_PDF_FLAVOURS][MADWARP_NNPDF_MEMBERS];
} nnpdf_ __attribute__((weak));

/* As physics/pdf/grid.h has them, on a compact copy of the member that madevent has chosen. */
void madwarp_nnpdf_locate(double x, double scale, madwarp_pdf_place *place);
void madwarp_nnpdf_interpolate(const madwarp_pdf_place *place, int group, double *values);

#endif
