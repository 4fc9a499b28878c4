/* The new weights of a round of events: their own, times the ratio of the matrix elements. */
#ifndef MADWARP_EVENTS_REWEIGHT_WEIGHER_H
#define MADWARP_EVENTS_REWEIGHT_WEIGHER_H

#include "events/reweight/arrangement.h"

typedef struct madwarp_reweight_options {
    int threads;
    const char *backend;
} madwarp_reweight_options;

typedef struct madwarp_reweigher {
    const madwarp_reweight_job *job;
    const madwarp_reweight_options *options;
    madwarp_team *teams; /* for each theory */
    madwarp_arrangement *sample, *other;
    size_t first_ambiguous; /* the number of the first event with several orderings that it has met */
} madwarp_reweigher;

/* Close it after a failure too. */
int madwarp_reweigher_open(madwarp_reweigher *self, const madwarp_reweight_job *job,
                           const madwarp_reweight_options *options, madwarp_error *error);
void madwarp_reweigher_close(madwarp_reweigher *self);

/* Fills `ratios`, [point][event], with the factors on the events' weights. If the job writes events, it also
 * puts them on the point's mass shells. A message starts with the event's number. */
madwarp_reweight_status madwarp_reweigh(madwarp_reweigher *self, madwarp_round *round, double *ratios,
                                        madwarp_error *error);

#endif
