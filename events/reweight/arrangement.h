/* The events of a round as one theory's kernels want them: sorted by subprocess and helicity, with their
 * momenta in the order of the legs. It is made once, and then evaluated at any number of points. */
#ifndef MADWARP_EVENTS_REWEIGHT_ARRANGEMENT_H
#define MADWARP_EVENTS_REWEIGHT_ARRANGEMENT_H

#include "events/reweight/kinematics.h"
#include "events/reweight/team.h"

#include <stdint.h>

/* After MADWARP_REWEIGHT_DECLINED, MadGraph's own step may be able to do the work. */
typedef enum madwarp_reweight_status {
    MADWARP_REWEIGHT_DONE,
    MADWARP_REWEIGHT_STOPPED,
    MADWARP_REWEIGHT_DECLINED
} madwarp_reweight_status;

#define MADWARP_NO_EVENT SIZE_MAX

typedef struct madwarp_round_event {
    madwarp_event event;
    madwarp_externals externals;
    unsigned
        at_rest; /* the external particles that define its frame, as the sample's subprocess has its legs */
    double jacobian; /* of reshuffling; 0 leaves it out of an arrangement */
} madwarp_round_event;

/* Consecutive events of the file, which are weighed together. */
typedef struct madwarp_round {
    madwarp_round_event *events;
    size_t count, first_number;
} madwarp_round;

typedef struct madwarp_arrangement madwarp_arrangement;

madwarp_arrangement *madwarp_arrangement_new(const madwarp_reweight_job *job);
void madwarp_arrangement_free(madwarp_arrangement *self);

/* For the theory of `point`, whose team this is. With the sample's own point it also finds each event's
 * frame. A message starts with the event's number. */
madwarp_reweight_status madwarp_arrange(madwarp_arrangement *self, madwarp_round *round,
                                        const madwarp_point *point, const madwarp_team *team,
                                        madwarp_error *error);

/* The number in the file of the first event that has several orderings, or MADWARP_NO_EVENT. */
size_t madwarp_arrangement_first_ambiguous(const madwarp_arrangement *self);

/* Gives each event of the round its matrix element. Those from the number `summed_from` on are summed over
 * helicities.
 */
int madwarp_arrangement_evaluate(madwarp_arrangement *self, const madwarp_point *point, size_t summed_from,
                                 double *matrix_elements, madwarp_error *error);

#endif
