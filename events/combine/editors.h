/* What each of MadGraph's steps does to an event's text. Each is a madwarp_editor. */
#ifndef MADWARP_EVENTS_COMBINE_EDITORS_H
#define MADWARP_EVENTS_COMBINE_EDITORS_H

#include "events/combine/rewrite.h"

/* Unweighting. The context is a double, the size of the new weight, which takes the sign of the old one. Up
 * to 3.5 MadGraph prints every number anew; from 3.6 it keeps the job's own words for all but the weight. */
madwarp_editor madwarp_edit_in_columns, madwarp_edit_in_own_words;

/* Joining the jobs of one channel, and merging the runs of multi_run. The context is the size of the new
 * weight, as text. Only the first line changes. */
madwarp_editor madwarp_edit_for_joining, madwarp_edit_for_merging;

/* Divides the weight by the one named `bias`, and drops that. There is no context. */
madwarp_editor madwarp_edit_out_bias;

/* The same without printing. Returns 1, 0 if the event has no such weight, or -1. */
int madwarp_parse_without_bias(madwarp_span text, madwarp_event *event, madwarp_error *error);

#endif
