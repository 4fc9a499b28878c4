/* A module is a shared object that holds a directory's kernels and its model's Fortran, and brings the run
 * time with it. Each has COMMON blocks of its own, so several may be open, but one serves a single thread. */
#ifndef MADWARP_EVENTS_REWEIGHT_MODULE_H
#define MADWARP_EVENTS_REWEIGHT_MODULE_H

#include "events/reweight/job.h"

typedef struct madwarp_module madwarp_module;

/* Opens that copy of the theory's. The theory and the backend's name must outlast it. NULL if it cannot run
 * here. */
madwarp_module *madwarp_module_open(const madwarp_theory *theory, size_t copy, const char *backend,
                                    madwarp_error *error);
void madwarp_module_close(madwarp_module *self);

/* Makes a subprocess ready for the functions below. */
int madwarp_module_prepare(madwarp_module *self, size_t subprocess, madwarp_error *error);

/* The row of NHEL that has these values for the legs, from 1, or 0 if there is none. */
int madwarp_module_helicity(const madwarp_module *self, size_t subprocess, const int *values);

/* Computes all that follows from the param_card's numbers. */
void madwarp_module_set_point(madwarp_module *self, const madwarp_point *point);

/* Where an event's couplings are taken. */
typedef struct madwarp_running {
    double scale, alpha_s;
} madwarp_running;

/* The arrays have one entry an event. */
typedef struct madwarp_module_batch {
    size_t subprocess, count, legs;
    const double *momenta;
    const madwarp_running *running;
    const int *helicities; /* rows of NHEL; 0 sums over all */
    double *matrix_elements;
} madwarp_module_batch;

int madwarp_module_evaluate(madwarp_module *self, const madwarp_module_batch *batch, madwarp_error *error);

/* That of the last batch, or NULL before the first. */
const char *madwarp_module_backend(const madwarp_module *self);

#endif
