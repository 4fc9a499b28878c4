/* Writes a file of events that come from other files, and edits each on the way, on several threads. */
#ifndef MADWARP_EVENTS_COMBINE_REWRITE_H
#define MADWARP_EVENTS_COMBINE_REWRITE_H

#include "events/file/event.h"

/* For messages. */
typedef struct madwarp_origin {
    const char *path;
    size_t number;
} madwarp_origin;

/* Returns 1 and the next event, which must last until the next call; 0 after the last; or -1. */
typedef int madwarp_source(void *context, madwarp_span *text, madwarp_origin *origin, madwarp_error *error);

/* Adds the event's new text to `out`, or returns -1. It may parse into `scratch`. */
typedef int madwarp_editor(const void *context, madwarp_span text, madwarp_event *scratch,
                           madwarp_buffer *out, madwarp_error *error);

typedef struct madwarp_rewriting {
    const char *path, *header, *closing;
    int threads;
    madwarp_source *next;
    void *source;
    madwarp_editor *edit;
    const void *editor;
    size_t count; /* set to the number of events */
} madwarp_rewriting;

typedef enum madwarp_outcome { MADWARP_WRITTEN, MADWARP_UNREADABLE, MADWARP_UNWRITABLE } madwarp_outcome;

/* The target is changed only if all goes well. It may be a file that is being read. */
madwarp_outcome madwarp_rewrite(madwarp_rewriting *self, madwarp_error *error);

#endif
