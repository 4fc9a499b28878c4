/* The phases of a job, and the record of them that a job leaves in its log for `madwarp status`:
 *
 *     madwarp: phases 1 initialisation=SECONDS/CALLS sampling=SECONDS/CALLS ...
 *
 * 1 is the record's version. */
#ifndef MADWARP_BASE_PHASES_H
#define MADWARP_BASE_PHASES_H

#define MADWARP_PHASE_RECORD "phases 1"

#define MADWARP_PHASES(X)                                                                                    \
    X(INITIALISATION, "initialisation", "initialisation")                                                    \
    X(SAMPLING, "sampling", "random numbers to momenta")                                                     \
    X(CUTS, "cuts", "cuts")                                                                                  \
    X(PDF, "pdfs", "PDFs")                                                                                   \
    X(SCALES, "scales", "scales and couplings")                                                              \
    X(REWEIGHTING, "reweighting", "reweighting")                                                             \
    X(MATRIX, "matrix_elements", "matrix elements")                                                          \
    X(EVENTS, "events", "unweighting and event I/O")                                                         \
    X(GRID, "grid", "grid filling")                                                                          \
    X(OTHER, "other", "other")

#define MADWARP_PHASE_CONSTANT(constant, key, title) MADWARP_PHASE_##constant,
typedef enum madwarp_phase { MADWARP_PHASES(MADWARP_PHASE_CONSTANT) MADWARP_PHASE_COUNT } madwarp_phase;

#endif
