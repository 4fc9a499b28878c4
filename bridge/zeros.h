/* Tells what parity saves for an event. That follows from which of the event's own parameters are zero, so it
 * never depends on the batch. A job meets one such pattern, whose verdict is kept. */
#ifndef MADWARP_BRIDGE_ZEROS_H
#define MADWARP_BRIDGE_ZEROS_H

#include "backends/backend.h"

/* A list, which starts as NULL. Patterns with the same verdict share it, and so share their programs. */
typedef struct zero_pattern {
    struct zero_pattern *next;
    bool has_parity;
    conjugate *conjugates;
    size_t verdict; /* counts the different ones, from 0 */
    bool is_first;  /* with its verdict */
    uint32_t count;
    bool zeros[];
} zero_pattern;

/* Returns an event's pattern, or NULL if memory runs out. */
const zero_pattern *zero_patterns_find(zero_pattern **known, const plan *of, plan_strategy strategy,
                                       const madwarp_batch *batch, size_t event);

/* Finds how many of a batch's first events have a pattern. That reads all their parameters, which takes a
 * host a good part of the time that a GPU needs for the events. */
typedef struct zero_survey {
    errand base;
    const zero_pattern *pattern;
    const madwarp_batch *batch;
    size_t alike; /* so far */
} zero_survey;

/* `pattern` is the first event's. With NULL, all events count as alike. */
zero_survey zero_survey_begin(const zero_pattern *pattern, const madwarp_batch *batch);
/* Returns whether all events are alike. */
bool zero_survey_finish(zero_survey *self);

void zero_patterns_free(zero_pattern **known);

#endif
