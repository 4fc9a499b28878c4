/* Memory and text that grow. These end the program with a message when memory runs out. */
#ifndef MADWARP_EVENTS_FILE_BUFFER_H
#define MADWARP_EVENTS_FILE_BUFFER_H

#include <stddef.h>

/* `count` items of zeros. */
void *madwarp_allocate(size_t count, size_t size);

/* Returns `items`, moved if *capacity had to grow to hold `count` of them. */
void *madwarp_grow(void *items, size_t *capacity, size_t count, size_t size);

/* All zeros is an empty one, and setting `length` to 0 empties it. */
typedef struct madwarp_buffer {
    char *text;
    size_t length, capacity;
} madwarp_buffer;

/* Makes room for `more` bytes and a null, and returns the end of the text. Having written there, the caller
 * passes the new end to madwarp_buffer_end_at(). */
char *madwarp_buffer_reserve(madwarp_buffer *buffer, size_t more);
void madwarp_buffer_end_at(madwarp_buffer *buffer, char *end);

/* Each leaves a null after the text. */
void madwarp_buffer_add(madwarp_buffer *buffer, const char *text, size_t length);
void madwarp_buffer_add_string(madwarp_buffer *buffer, const char *text);

void madwarp_buffer_free(madwarp_buffer *buffer);

#endif
