/* Parity within a process that has none as a whole. A current of gluons alone has no width, and couplings
 * that are real or imaginary. So for opposite helicities of its own legs it has states that are *conjugates*:
 * one is the complex conjugate of the other, or the negative of that. */
#ifndef MADWARP_BACKENDS_CONJUGATES_H
#define MADWARP_BACKENDS_CONJUGATES_H

#include "plan/load.h"

typedef struct conjugate {
    uint32_t value; /* or PLAN_NONE */
    uint32_t is_negated;
} conjugate;

/* `zeros` has a flag for each parameter. Returns each value's conjugate whenever the flagged parameters are
 * zero, or NULL if memory runs out. Computing both gives the same bits as conjugating one, but for the signs
 * of zeros. The caller frees the result. */
conjugate *conjugates_find(const plan *of, plan_strategy strategy, const bool *zeros);

#endif
