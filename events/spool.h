/* A sequence of entries that is written, then read from its start any number of times. The first megabytes
 * stay in memory, and the rest goes to a temporary file. A zeroed spool is an empty one. */
#ifndef MADWARP_EVENTS_SPOOL_H
#define MADWARP_EVENTS_SPOOL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct madwarp_spool {
    char *memory, *spilled_entry;
    FILE *file;
    size_t count, count_in_memory, bytes_in_memory;
    size_t next, next_byte, largest_spilled;
} madwarp_spool;

/* Empties it, and keeps its memory for later entries. */
void madwarp_spool_clear(madwarp_spool *spool);
void madwarp_spool_free(madwarp_spool *spool);

/* A function that fails returns false or NULL, and sets errno. */

/* `size` is a multiple of 8. */
bool madwarp_spool_append(madwarp_spool *spool, const void *entry, size_t size);

bool madwarp_spool_rewind(madwarp_spool *spool);

static inline bool madwarp_spool_is_at_end(const madwarp_spool *spool)
{
    return spool->next == spool->count;
}

/* The next entry, valid until the next call. It allocates nothing, so that a signal handler may read. */
const void *madwarp_spool_read(madwarp_spool *spool);

#endif
