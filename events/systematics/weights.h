/* The part of an event's weight that the variations change: its powers of alpha_s, and its PDFs. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_WEIGHTS_H
#define MADWARP_EVENTS_SYSTEMATICS_WEIGHTS_H

#include "events/pdf_files/ensemble.h"
#include "events/systematics/history.h"

/* What all threads share. All zeros is an empty one. */
typedef struct madwarp_weigher {
    const madwarp_origin *origin;
    madwarp_ensemble own, listed; /* the events' PDF; and all of --pdf, if any other is among them */
    /* Each choice of scales is evaluated for a whole ensemble, and their results follow one another. */
    madwarp_variation *choices;
    size_t choice_count, result_count;
    size_t *result_of; /* each variation */
} madwarp_weigher;

/* Free it after a failure too. */
int madwarp_weigher_make(madwarp_weigher *weigher, const madwarp_variations *variations,
                         const madwarp_origin *origin, const madwarp_pdf_library *library, int threads,
                         madwarp_error *error);
void madwarp_weigher_free(madwarp_weigher *weigher);

/* One thread's. */
typedef struct madwarp_scratch madwarp_scratch;

madwarp_scratch *madwarp_scratch_new(const madwarp_weigher *weigher);
/* Takes NULL too. */
void madwarp_scratch_free(madwarp_scratch *scratch);

/* Returns the results, which last until the next call. One that LHAPDF does not define is not finite. */
const double *madwarp_weigh(const madwarp_weigher *weigher, const madwarp_history *history,
                            madwarp_scratch *scratch);

#endif
