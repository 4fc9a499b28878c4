/* Memory and text that grow. */
#include "events/file/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("madwarp: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *madwarp_allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *madwarp_grow(void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return items;
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return checked(realloc(items, *capacity * size));
}

char *madwarp_buffer_reserve(madwarp_buffer *buffer, size_t more)
{
    buffer->text = madwarp_grow(buffer->text, &buffer->capacity, buffer->length + more + 1, 1);
    return buffer->text + buffer->length;
}

void madwarp_buffer_end_at(madwarp_buffer *buffer, char *end)
{
    *end = '\0';
    buffer->length = (size_t)(end - buffer->text);
}

void madwarp_buffer_add(madwarp_buffer *buffer, const char *text, size_t length)
{
    char *end = madwarp_buffer_reserve(buffer, length);
    if (length)
        memcpy(end, text, length);
    madwarp_buffer_end_at(buffer, end + length);
}

void madwarp_buffer_add_string(madwarp_buffer *buffer, const char *text)
{
    madwarp_buffer_add(buffer, text, strlen(text));
}

void madwarp_buffer_free(madwarp_buffer *buffer)
{
    free(buffer->text);
    *buffer = (madwarp_buffer){0};
}
