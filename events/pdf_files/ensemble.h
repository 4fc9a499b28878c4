/* Members of any PDF sets, loaded side by side so that all are evaluated at once. */
#ifndef MADWARP_EVENTS_PDF_FILES_ENSEMBLE_H
#define MADWARP_EVENTS_PDF_FILES_ENSEMBLE_H

#include "events/pdf_files/library.h"
#include "physics/pdf_sets/coupling.h"
#include "physics/pdf_sets/densities.h"

/* All zeros is an empty one. */
typedef struct madwarp_ensemble {
    size_t count, block_count;
    madwarp_pdf_block *blocks;
    /* These have an item for each member. */
    madwarp_pdf_shape *shapes;
    madwarp_coupling *couplings;
    bool *repeats_coupling; /* that of the member before */
} madwarp_ensemble;

/* Free it after a failure too. */
int madwarp_ensemble_load(madwarp_ensemble *ensemble, const madwarp_pdf_library *library,
                          const madwarp_pdf_member *members, size_t count, int threads, madwarp_error *error);
void madwarp_ensemble_free(madwarp_ensemble *ensemble);

/* Each fills `out` with a value for every member: x f, or alpha_s. */
void madwarp_ensemble_densities(const madwarp_ensemble *ensemble, int pdg_code, double x, double scale,
                                double *out);
void madwarp_ensemble_couplings(const madwarp_ensemble *ensemble, double scale, double *out);

#endif
