/* Which of the weights that a file already has are kept: --remove_wgts and --keep_wgts. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_OLD_WEIGHTS_H
#define MADWARP_EVENTS_SYSTEMATICS_OLD_WEIGHTS_H

#include "events/file/event.h"
#include "events/systematics/options.h"

#include <regex.h>

typedef struct madwarp_name_list {
    const madwarp_texts *names;
    bool has_pattern;
    regex_t pattern;
} madwarp_name_list;

/* All zeros is a closed one. */
typedef struct madwarp_weight_filter {
    madwarp_name_list kept, removed;
} madwarp_weight_filter;

/* The options must outlast it. */
int madwarp_weight_filter_open(madwarp_weight_filter *filter, const madwarp_options *options,
                               madwarp_error *error);
void madwarp_weight_filter_close(madwarp_weight_filter *filter);
bool madwarp_weight_is_kept(const madwarp_weight_filter *filter, const char *name);

/* The verdicts on the last event's weights, which the next one's mostly share. All zeros is an empty one. */
typedef struct madwarp_verdicts {
    madwarp_texts names;
    bool *is_kept;
} madwarp_verdicts;

/* Removes the others from the event. Fails if two weights that stay have one name, or one has a name in
 * `taken`. */
int madwarp_filter_weights(const madwarp_weight_filter *filter, const madwarp_texts *taken,
                           madwarp_verdicts *verdicts, madwarp_event *event, madwarp_error *error);
void madwarp_verdicts_free(madwarp_verdicts *verdicts);

#endif
