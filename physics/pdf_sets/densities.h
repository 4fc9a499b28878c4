/* The parton densities of many members of LHAPDF sets at once, with LHAPDF's `logcubic` interpolation. */
#ifndef MADWARP_PHYSICS_PDF_SETS_DENSITIES_H
#define MADWARP_PHYSICS_PDF_SETS_DENSITIES_H

#include "physics/pdf_sets/stencil.h"

enum { MADWARP_BLOCK_MEMBERS = 8, MADWARP_MOST_FLAVOURS = 32 };

typedef enum madwarp_extrapolator {
    MADWARP_EXTRAPOLATOR_CONTINUATION,
    MADWARP_EXTRAPOLATOR_NEAREST,
    MADWARP_EXTRAPOLATOR_ERROR,
} madwarp_extrapolator;

/* All of a member's grid but its values. */
typedef struct madwarp_pdf_shape {
    madwarp_axis x, q2;
    size_t flavour_count;
    int flavours[MADWARP_MOST_FLAVOURS]; /* PDG codes */
    madwarp_extrapolator extrapolator;
    double floor; /* of x f, which ForcePositive sets; otherwise minus infinity */
} madwarp_pdf_shape;

/* Up to MADWARP_BLOCK_MEMBERS members of one shape. Neighbours that point to the same shape share the work of
 * finding a point in it. */
typedef struct madwarp_pdf_block {
    madwarp_pdf_shape *shape;
    size_t members;
    double *values; /* x f, as [flavour][x][Q^2][member] */
} madwarp_pdf_block;

static inline double *madwarp_block_row(const madwarp_pdf_block *block, size_t flavour, size_t x, size_t q2)
{
    return block->values +
           ((flavour * block->shape->x.count + x) * block->shape->q2.count + q2) * block->members;
}

/* Fills `out` with x f of each member of each block: 0 for a parton that it lacks, and NaN where LHAPDF
 * raises an error. */
void madwarp_pdf_densities(const madwarp_pdf_block *blocks, size_t count, int pdg_code, double x, double q2,
                           double *out);

#endif
