/* The names of the new weights, and the <initrwgt> block that declares them. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_DECLARATIONS_H
#define MADWARP_EVENTS_SYSTEMATICS_DECLARATIONS_H

#include "events/systematics/old_weights.h"
#include "events/systematics/variations.h"

/* All zeros is an empty one. */
typedef struct madwarp_declarations {
    madwarp_buffer header; /* the whole of the new file's */
    madwarp_texts names;   /* in the events, for each variation but the first */
    bool are_shifted;      /* whether those differ from the header's, as they do in MadGraph's file */
} madwarp_declarations;

int madwarp_declare_weights(madwarp_declarations *declarations, const char *old_header,
                            const madwarp_variations *variations, const madwarp_options *options,
                            const madwarp_weight_filter *filter, madwarp_error *error);
void madwarp_declarations_free(madwarp_declarations *declarations);

#endif
