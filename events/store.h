/* A job's events in binary form: the candidates of the present iteration, and those that the last unweighting
 * has selected. A zeroed store is an empty one. A function that fails returns false or NULL, and sets errno.
 */
#ifndef MADWARP_EVENTS_STORE_H
#define MADWARP_EVENTS_STORE_H

#include "events/record.h"
#include "events/spool.h"

typedef struct madwarp_event_store {
    madwarp_spool candidates, selected;
    bool
        selection_is_stale; /* it is the last one's, and goes when this unweighting selects its first event */
    const madwarp_event_record *last_read;
    madwarp_event_record *draft;
    size_t draft_capacity;
    madwarp_event_file file;
} madwarp_event_store;

void madwarp_store_free(madwarp_event_store *store);

/* Room for a record with so many particles and characters of text, valid until the next call on the store. */
madwarp_event_record *madwarp_store_draft(madwarp_event_store *store, int particle_count, size_t text_length);

/* Adds the draft to the candidates, which it replaces if it is the first of an iteration. */
bool madwarp_store_add_draft(madwarp_event_store *store, bool is_first);

bool madwarp_store_begin_unweighting(madwarp_event_store *store);

/* The next candidate. After the last one comes the first again. */
const madwarp_event_record *madwarp_store_read(madwarp_event_store *store);

/* Selects the candidate that was read last, with a new weight and group. */
bool madwarp_store_select(madwarp_event_store *store, double weight, int group);

/* Writes the selected events as text, or leaves the file alone if there are none. A signal handler may call
 * it. */
bool madwarp_store_write(madwarp_event_store *store, const char *path);

#endif
