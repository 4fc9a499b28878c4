/* Reads a Les Houches event file, plain or compressed by gzip, in bounded memory. It only finds where events
 * begin and end, so that any thread can parse them. Messages name the file and the event. */
#ifndef MADWARP_EVENTS_FILE_READER_H
#define MADWARP_EVENTS_FILE_READER_H

#include "base/error.h"
#include "events/file/buffer.h"
#include "events/file/words.h"

typedef struct madwarp_reader madwarp_reader;

/* Reads the header too. NULL if that fails. */
madwarp_reader *madwarp_reader_open(const char *path, madwarp_error *error);
/* Takes NULL too. */
void madwarp_reader_close(madwarp_reader *self);

/* All up to the end of the line with </init>, with a newline for each CRLF. A job's file has none: "". */
const char *madwarp_reader_header(const madwarp_reader *self);

/* Returns 1 and the next event, from <event> to </event>, which lasts until the next call. Returns 0 at the
 * end, and -1 if the file is cut short or damaged. What lies between events is passed over. */
int madwarp_reader_next(madwarp_reader *self, madwarp_span *event);

/* Why madwarp_reader_next() or madwarp_reader_next_block() returned -1. */
const madwarp_error *madwarp_reader_error(const madwarp_reader *self);

/* How many events have been returned, which is the number of the last. */
size_t madwarp_reader_count(const madwarp_reader *self);

/* A copy of consecutive events. All zeros is an empty one. */
typedef struct madwarp_block {
    madwarp_buffer text;
    size_t count, capacity, *ends;
    size_t first_number; /* in the file, from 1 */
} madwarp_block;

/* Refills `block` with events until it has `size` bytes of them. Returns as madwarp_reader_next() does. */
int madwarp_reader_next_block(madwarp_reader *self, madwarp_block *block, size_t size);

void madwarp_block_add(madwarp_block *block, madwarp_span event);
madwarp_span madwarp_block_event(const madwarp_block *block, size_t index);
void madwarp_block_free(madwarp_block *block);

#endif
