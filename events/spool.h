/* A sequence of records that is written, then read from its start any number of times. The first megabytes
 * stay in memory, and the rest goes to a temporary file. A zeroed spool is an empty one. */
#ifndef MADWARP_EVENTS_SPOOL_H
#define MADWARP_EVENTS_SPOOL_H

#include <stdio.h>

typedef struct madwarp_spool {
    char *memory, *spilled_record;
    FILE *file;
    size_t count, count_in_memory, bytes_in_memory;
    size_t next, next_byte, largest_spilled;
} madwarp_spool;

void madwarp_spool_clear(madwarp_spool *spool);

/* `size` is a multiple of 8. */
void madwarp_spool_append(madwarp_spool *spool, const void *record, size_t size);

void madwarp_spool_rewind(madwarp_spool *spool);

/* The next record, valid until the next call, or NULL after the last. */
const void *madwarp_spool_read(madwarp_spool *spool);

#endif
