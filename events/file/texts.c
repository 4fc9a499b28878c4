/* Lists of strings, and whole texts. */
#include "events/file/texts.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

madwarp_span madwarp_span_of(const char *text)
{
    return (madwarp_span){text, text + strlen(text)};
}

char *madwarp_span_copy(madwarp_span span)
{
    return memcpy(madwarp_allocate(madwarp_span_length(span) + 1, 1), span.start, madwarp_span_length(span));
}

char *madwarp_texts_add(madwarp_texts *texts, madwarp_span text)
{
    texts->items =
        (char **)madwarp_grow((void *)texts->items, &texts->capacity, texts->count + 1, sizeof(char *));
    return texts->items[texts->count++] = madwarp_span_copy(text);
}

void madwarp_texts_split(madwarp_texts *texts, const char *text, const char *separators)
{
    while (*text) {
        const char *end = text + strcspn(text, separators);
        const madwarp_span piece = madwarp_span_trim((madwarp_span){text, end});
        if (madwarp_span_length(piece))
            madwarp_texts_add(texts, piece);
        text = end + (*end != '\0');
    }
}

bool madwarp_texts_have(const madwarp_texts *texts, const char *text)
{
    for (size_t index = 0; index < texts->count; index++)
        if (strcmp(texts->items[index], text) == 0)
            return true;
    return false;
}

void madwarp_texts_free(madwarp_texts *texts)
{
    for (size_t index = 0; index < texts->count; index++)
        free(texts->items[index]);
    free((void *)texts->items);
    *texts = (madwarp_texts){0};
}

bool madwarp_is_real(const char *text, double *value)
{
    madwarp_span rest = madwarp_span_trim(madwarp_span_of(text));
    return madwarp_take_real(&rest, value) && rest.start == rest.end;
}

bool madwarp_is_integer(const char *text, int *value)
{
    madwarp_span rest = madwarp_span_trim(madwarp_span_of(text));
    return madwarp_take_integer(&rest, value) && rest.start == rest.end;
}

void madwarp_buffer_format(madwarp_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *out = madwarp_buffer_reserve(buffer, length);
    va_start(arguments, format);
    vsnprintf(out, length + 1, format, arguments);
    va_end(arguments);
    madwarp_buffer_end_at(buffer, out + length);
}

int madwarp_buffer_load(madwarp_buffer *buffer, const char *path, madwarp_error *error)
{
    enum { PIECE_SIZE = 256 << 10 };
    FILE *file = fopen(path, "re");
    buffer->length = 0;
    while (file && !feof(file) && !ferror(file)) {
        char *end = madwarp_buffer_reserve(buffer, PIECE_SIZE);
        madwarp_buffer_end_at(buffer, end + fread(end, 1, PIECE_SIZE, file));
    }
    const int status =
        file && !ferror(file) ? 0 : madwarp_error_set(error, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return status;
}
