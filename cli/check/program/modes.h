/* What a harness program can do with its sample. Each returns the exit status. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_MODES_H
#define MADWARP_CLI_CHECK_PROGRAM_MODES_H

#include "cli/check/program/candidates.h"

/* Prints TAP: one unnumbered line for each candidate, and then the plan. */
int harness_compare(const sample *events, const candidate *candidates);

/* Takes the events' momenta from standard input, as many as it has, and prints how the relative difference
 * between each later candidate's matrix element and the first's is distributed. */
int harness_measure_errors(const sample *events, const candidate *candidates);

typedef struct timing_options {
    double seconds; /* for each side */
    size_t batch;   /* events a call; 0 for as much of the sample as fits the time */
    int sde_strategy;
} timing_options;

/* Prints "subprocess backend precision events-a-second flops-an-event" for the Fortran and for each
 * candidate, with "auto" after those that a job would pick. The rate is 0 if there is no phase space. A GPU
 * has two more lines: backend@kept with madwarp_bridge_keep_arrays(), and backend@device for data that stay
 * on it. */
int harness_time(const sample *events, const candidate *candidates, const timing_options *options);

#endif
