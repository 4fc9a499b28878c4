/* The phases of a job, and the line about them in its log:
 *
 *     madwarp: phases 1 initialisation=SECONDS/CALLS sampling=SECONDS/CALLS ...
 *
 * 1 is the line's version. */
#ifndef MADWARP_BASE_PHASES_H
#define MADWARP_BASE_PHASES_H

#define MADWARP_PHASE_LINE "phases 1"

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
