/* Tells which events have parity. That follows from which of an event's own parameters are zero, so it never
 * depends on the batch. A job meets one such pattern, whose verdict is kept. */
#ifndef MADWARP_BRIDGE_ZEROS_H
#define MADWARP_BRIDGE_ZEROS_H

#include "plan/load.h"

/* A list, which starts as NULL. */
typedef struct zero_pattern zero_pattern;

/* Returns the first event from `first` on whose zeros are not those of event `first`, or the batch's count.
 * Returns 0 if memory runs out. */
size_t zero_patterns_judge(zero_pattern **known, const plan *of, plan_strategy strategy,
                           const madwarp_batch *batch, size_t first, bool *has_parity);

void zero_patterns_free(zero_pattern **known);

#endif
