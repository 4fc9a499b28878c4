/* The bridges that a harness program sets beside the Fortran. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_CANDIDATES_H
#define MADWARP_CLI_CHECK_PROGRAM_CANDIDATES_H

#include "cli/check/program/sample.h"

typedef struct candidate {
    madwarp_bridge *bridge;       /* limited to the Fortran's live helicities */
    const char *name, *precision; /* the backend, with its layout if one was given */
    bool is_automatic;            /* `auto` picks it */
} candidate;

/* One for each precision and backend, up to one with no bridge. Both lists are comma-separated. The backend
 * "all" stands for every one that the machine and the kernels have. */
const candidate *candidates_open(const sample *events, const char *backends, const char *precisions);

void candidate_evaluate(const candidate *self, const madwarp_batch *batch);

#endif
