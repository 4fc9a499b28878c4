/* The uncertainty of an observable from its value for every member of a PDF set, as LHAPDF defines it. */
#ifndef MADWARP_PHYSICS_PDF_SETS_UNCERTAINTY_H
#define MADWARP_PHYSICS_PDF_SETS_UNCERTAINTY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_uncertainty {
    double central, plus, minus;
} madwarp_uncertainty;

/* One standard deviation. `error_type` is the set's, in lower case, such as `symmhessian+as`, and
 * `confidence` its level in per cent, or 0 if it states none. False if that type has no formula, or too few
 * members. */
bool madwarp_pdf_uncertainty(const char *error_type, double confidence, const double *values, size_t count,
                             madwarp_uncertainty *result);

#endif
