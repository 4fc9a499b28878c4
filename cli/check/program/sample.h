/* A sample of events for the directory's Fortran and the kernels. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_SAMPLE_H
#define MADWARP_CLI_CHECK_PROGRAM_SAMPLE_H

#include "cli/check/program/failure.h"
#include "cli/check/program/host.h"
#include "cli/check/program/subject.h"

#include <stdbool.h>

/* Every event has its own point, strong coupling and random numbers. The channels take turns. */
typedef struct sample {
    host_sizes sizes;
    size_t count;
    size_t channel_count;
    size_t parameter_count;
    double *momenta;
    double *coupling_factors;
    double *parameters;
    int *configs;
    int *colour_rows; /* what a bridge calls configurations */
    int *channels;
    double *helicity_randoms;
    double *colour_randoms;
    madwarp_bridge *facts; /* for the process's counts and helicity rows; NULL if it stays in Fortran */
    int *live;             /* one entry a helicity row */
    int live_count;
} sample;

/* Starts the Fortran and draws `count` events; for 0, enough to visit every channel. NULL if no point exists.
 */
sample *sample_create(size_t count);

/* The row of NHEL that has these values, or 0. */
int sample_helicity_row(const sample *self, const int *leg_helicities);

const double *sample_momenta(const sample *self, size_t event);

/* The inputs of a run of events, with their channels. */
madwarp_batch sample_batch(const sample *self, size_t first, size_t count);

#endif
