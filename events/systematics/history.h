/* The scales and momentum fractions at which an event took its couplings and PDFs. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_HISTORY_H
#define MADWARP_EVENTS_SYSTEMATICS_HISTORY_H

#include "events/file/event.h"
#include "events/systematics/variations.h"

enum { MADWARP_MOST_STEPS = 32 };

/* From the beam inwards. The last parton enters the hard process, and with MLM those before it have radiated.
 */
typedef struct madwarp_beam_history {
    int count, pdg_codes[MADWARP_MOST_STEPS];
    double x[MADWARP_MOST_STEPS], scales[MADWARP_MOST_STEPS];
} madwarp_beam_history;

typedef struct madwarp_history {
    int hard_couplings; /* the power of alpha_s at the renormalisation scale */
    double renormalisation_scale;
    int emission_count;
    double emission_scales[MADWARP_MOST_STEPS];
    madwarp_beam_history beams[2];
    /* By dynamical_scale_choice, from 1. */
    double dynamical_scales[MADWARP_DYNAMICAL_SCALES + 1];
} madwarp_history;

/* Fills what madwarp_history has under that name. */
void madwarp_dynamical_scales(double *scales, const madwarp_event *event);

/* From the event's <mgrwt> block and its momenta. */
int madwarp_history_read(madwarp_history *history, const madwarp_event *event, madwarp_error *error);

#endif
