/* The options of MadGraph's `systematics`. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_OPTIONS_H
#define MADWARP_EVENTS_SYSTEMATICS_OPTIONS_H

#include "events/file/texts.h"

typedef enum madwarp_option {
    /* The quantities that are varied, in the order of their weights. */
    MADWARP_MUR,
    MADWARP_MUF,
    MADWARP_ALPS,
    MADWARP_DYN,
    MADWARP_PDF,
    MADWARP_QUANTITIES,
    MADWARP_TOGETHER = MADWARP_QUANTITIES,
    MADWARP_REMOVE_WGTS,
    MADWARP_KEEP_WGTS,
    MADWARP_START_ID,
    MADWARP_WEIGHT_FORMAT,
    MADWARP_WEIGHT_INFO,
    MADWARP_START_EVENT,
    MADWARP_STOP_EVENT,
    MADWARP_WRITE_BANNER,
    MADWARP_ONLY_BEAM,
    MADWARP_ION_SCALING,
    /* From here on, they have no bearing on the weights. */
    MADWARP_FROM_CARD,
    MADWARP_RESULT,
    MADWARP_LHAPDF_CONFIG,
    MADWARP_NB_CORE,
    MADWARP_OPTIONS
} madwarp_option;

/* All zeros is one with no option given. */
typedef struct madwarp_options {
    /* What lies between the commas, each time the option is given. But --together and paths stay whole. */
    madwarp_texts values[MADWARP_OPTIONS];

    /* madwarp_options_complete() sets these. */
    int start_id, start_event, stop_event; /* the last is INT_MAX if not given */
    int threads;
    bool writes_banner;
} madwarp_options;

const char *madwarp_option_name(madwarp_option option);

/* Takes one --NAME=VALUE. */
int madwarp_options_add(madwarp_options *options, const char *argument, madwarp_error *error);
/* Follows --from_card, fills in the defaults, and checks the numbers. `header` is the event file's. */
int madwarp_options_complete(madwarp_options *options, const char *header, madwarp_error *error);
void madwarp_options_free(madwarp_options *options);

/* The first value. */
const char *madwarp_option_text(const madwarp_options *options, madwarp_option option, const char *fallback);

#endif
