/* One pass over an event file, which serves all of a job's points in bounded memory. */
#ifndef MADWARP_EVENTS_REWEIGHT_PASS_H
#define MADWARP_EVENTS_REWEIGHT_PASS_H

#include "events/reweight/weigher.h"

/* Over all events, of their weights at one point and of the ratios to their own. */
typedef struct madwarp_weight_sums {
    double weights, magnitudes, squares, ratios, squared_ratios;
    size_t zeros;
} madwarp_weight_sums;

typedef struct madwarp_reweight_pass {
    const char *input, *output, *header;
    size_t event_count;
    madwarp_weight_sums *sums; /* the caller's, with one for each point */
} madwarp_reweight_pass;

/* The output may be the input, and changes only if all goes well. */
madwarp_reweight_status madwarp_reweight_file(madwarp_reweight_pass *pass, madwarp_reweigher *weigher,
                                              madwarp_error *error);

#endif
