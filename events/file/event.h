/* An event of a Les Houches file, parsed and printed as MadGraph's lhe_parser.Event does it. */
#ifndef MADWARP_EVENTS_FILE_EVENT_H
#define MADWARP_EVENTS_FILE_EVENT_H

#include "base/error.h"
#include "events/file/buffer.h"
#include "events/file/words.h"

typedef struct madwarp_particle {
    int pdg_code, status, mothers[2], colours[2];
    double px, py, pz, energy, mass, lifetime, helicity;
} madwarp_particle;

typedef struct madwarp_first_line {
    int particle_count, process;
    double weight, scale, alpha_qed, alpha_s;
} madwarp_first_line;

/* One <wgt> of the <rwgt> block. */
typedef struct madwarp_named_weight {
    madwarp_span name;
    double value;
} madwarp_named_weight;

/* All zeros is an empty one. Parsing into it again reuses its memory. */
typedef struct madwarp_event {
    madwarp_first_line first;
    madwarp_particle *particles;
    madwarp_buffer attributes;     /* of <event>, as they are printed */
    madwarp_buffer comments, tags; /* trimmed lines, each with its newline; never NULL after parsing */
    madwarp_named_weight *weights;
    size_t weight_count;
    madwarp_buffer weight_text; /* which the parsed names point into */
    size_t particle_capacity, weight_capacity;
} madwarp_event;

/* These return -1 with a message that names neither the file nor the event. Like MadGraph, the second leaves
 * out particles that have no energy and are not incoming. It refuses the events that MadGraph would
 * rearrange: those with nothing incoming, or with a daughter ahead of her mother. */
int madwarp_event_parse_first_line(madwarp_span text, madwarp_first_line *first, madwarp_error *error);
int madwarp_event_parse(madwarp_span text, madwarp_event *event, madwarp_error *error);

/* Moves the <rwgt> block, if there is one, from `tags` to `weights`. Call it once after parsing. */
int madwarp_event_parse_weights(madwarp_event *event, madwarp_error *error);

/* The name is not copied. */
void madwarp_event_add_weight(madwarp_event *event, madwarp_span name, double value);

/* Adds the event to `out`, with a block for its `weights` if it has any. */
void madwarp_event_print(const madwarp_event *event, madwarp_buffer *out);

void madwarp_event_free(madwarp_event *event);

#endif
