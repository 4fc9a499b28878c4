/* The strong coupling: that of a member of an LHAPDF set, and MadGraph's own for beams that have no PDF. */
#ifndef MADWARP_PHYSICS_PDF_SETS_COUPLING_H
#define MADWARP_PHYSICS_PDF_SETS_COUPLING_H

#include "physics/pdf_sets/stencil.h"

enum { MADWARP_QUARKS = 6 };

/* AlphaS_Type `ipol` if it has `values`, and otherwise `analytic`. */
typedef struct madwarp_coupling {
    madwarp_axis q2;
    double *values;

    int loops; /* from 1 */
    int most_flavours;
    bool has_fixed_flavours;
    /* By the number of light flavours: where it begins, and its Lambda_QCD, or 0 if it has none. */
    double thresholds[MADWARP_QUARKS + 1], lambdas[MADWARP_QUARKS + 1];
} madwarp_coupling;

/* Infinite at the Landau pole and below. */
double madwarp_alpha_s(const madwarp_coupling *coupling, double q2);

/* From a param_card, with two loops. */
typedef struct madwarp_card_coupling {
    double at_z, z_mass, bottom_mass, charm_mass;
} madwarp_card_coupling;

double madwarp_card_alpha_s(const madwarp_card_coupling *coupling, double scale);

#endif
