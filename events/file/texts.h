/* Lists of strings, and whole texts: read from a file, or printed by a format. */
#ifndef MADWARP_EVENTS_FILE_TEXTS_H
#define MADWARP_EVENTS_FILE_TEXTS_H

#include "base/error.h"
#include "events/file/buffer.h"
#include "events/file/words.h"

/* It owns its strings. All zeros is an empty one. */
typedef struct madwarp_texts {
    char **items;
    size_t count, capacity;
} madwarp_texts;

madwarp_span madwarp_span_of(const char *text);
/* Free it with free(). */
char *madwarp_span_copy(madwarp_span span);

/* Returns the copy that it keeps. */
char *madwarp_texts_add(madwarp_texts *texts, madwarp_span text);
/* Adds the pieces between any of the `separators`, trimmed, that are not empty. */
void madwarp_texts_split(madwarp_texts *texts, const char *text, const char *separators);
bool madwarp_texts_have(const madwarp_texts *texts, const char *text);
void madwarp_texts_free(madwarp_texts *texts);

/* Whether all of `text` is one such number. */
bool madwarp_is_real(const char *text, double *value);
bool madwarp_is_integer(const char *text, int *value);

/* Adds to the buffer. */
void madwarp_buffer_format(madwarp_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Replaces what the buffer held. */
int madwarp_buffer_load(madwarp_buffer *buffer, const char *path, madwarp_error *error);

#endif
