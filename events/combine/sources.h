/* Where the events of a rewritten file come from. Each has a madwarp_source, and is closed after use. */
#ifndef MADWARP_EVENTS_COMBINE_SOURCES_H
#define MADWARP_EVENTS_COMBINE_SOURCES_H

#include "events/combine/rewrite.h"
#include "events/combine/unweight.h"
#include "events/file/reader.h"

/* All events of one file after another. Set `paths`, which ends with NULL, and leave the rest zero. */
typedef struct madwarp_chain {
    const char *const *paths;
    madwarp_reader *reader;
} madwarp_chain;

madwarp_source madwarp_chain_next;
void madwarp_chain_close(madwarp_chain *self);

/* The events that unweighting has picked. Set `pool` and `selection`, and leave the rest zero. */
typedef struct madwarp_picked {
    const madwarp_pool *pool;
    const madwarp_selection *selection;
    size_t done;
    madwarp_reader **readers;
} madwarp_picked;

madwarp_source madwarp_picked_next;
void madwarp_picked_close(madwarp_picked *self);

#endif
