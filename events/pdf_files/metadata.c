/* A value may go on over several lines, which are joined by a space. */
#include "events/pdf_files/metadata.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_folded(madwarp_buffer *value, madwarp_span line)
{
    if (value->length && madwarp_span_length(line))
        madwarp_buffer_add_string(value, " ");
    madwarp_buffer_add(value, line.start, madwarp_span_length(line));
}

static madwarp_span without_comment(madwarp_span line)
{
    const char *comment = madwarp_span_starts_with(line, "#") ? line.start : madwarp_span_find(line, " #");
    return madwarp_span_trim((madwarp_span){line.start, comment ? comment : line.end});
}

/* *text starts after the opening quote, and is moved past the line of the closing one. */
static bool take_quoted(madwarp_span *text, char quote, madwarp_buffer *value)
{
    for (const char *at = text->start; at < text->end; at++) {
        const bool has_next = at + 1 < text->end;
        if (has_next && (quote == '"' ? *at == '\\' : *at == quote && at[1] == quote)) {
            at++;
            madwarp_buffer_add(value, quote == '"' && *at == 'n' ? "\n" : at, 1);
        } else if (*at == quote) {
            text->start = at;
            madwarp_take_line(text);
            return true;
        } else if (*at == '\n') {
            while (value->length && madwarp_is_blank(value->text[value->length - 1]))
                value->length--;
            while (at + 1 < text->end && madwarp_is_blank(at[1]))
                at++;
            madwarp_buffer_add_string(value, " ");
        } else {
            madwarp_buffer_add(value, at, 1);
        }
    }
    return false;
}

/* An open list goes on, and so does a line that is indented or is an item of a list. */
static bool goes_on(madwarp_span text, const madwarp_buffer *value)
{
    return text.start < text.end && (madwarp_is_blank(*text.start) || madwarp_span_starts_with(text, "- ") ||
                                     (value->text[0] == '[' && !strchr(value->text, ']')));
}

static bool take_value(madwarp_span *text, madwarp_buffer *value)
{
    value->length = 0;
    madwarp_buffer_add_string(value, "");
    while (text->start < text->end && (*text->start == ' ' || *text->start == '\t'))
        text->start++;
    if (madwarp_span_starts_with(*text, "'") || madwarp_span_starts_with(*text, "\"")) {
        const char quote = *text->start++;
        return take_quoted(text, quote, value);
    }
    do
        add_folded(value, without_comment(madwarp_take_line(text)));
    while (goes_on(*text, value));
    return !value->length || !strchr("|>&*!{", value->text[0]);
}

int madwarp_metadata_parse(madwarp_metadata *metadata, madwarp_span *text, madwarp_error *error)
{
    madwarp_buffer value = {0};
    int status = 0;
    while (status == 0 && text->start < text->end) {
        const madwarp_span line = without_comment(madwarp_take_line(text));
        if (madwarp_span_starts_with(line, "---"))
            break;
        if (!madwarp_span_length(line))
            continue;
        const char *colon = madwarp_span_find(line, ":");
        if (colon)
            text->start = colon + 1;
        if (colon && take_value(text, &value)) {
            madwarp_texts_add(&metadata->keys, madwarp_span_trim((madwarp_span){line.start, colon}));
            madwarp_texts_add(&metadata->values, madwarp_span_of(value.text));
        } else {
            status = madwarp_error_set(error, "its line `%.*s` is not understood",
                                       (int)madwarp_span_length(line), line.start);
        }
    }
    madwarp_buffer_free(&value);
    return status;
}

void madwarp_metadata_free(madwarp_metadata *metadata)
{
    madwarp_texts_free(&metadata->keys);
    madwarp_texts_free(&metadata->values);
}

const char *madwarp_metadata_text(const madwarp_metadata *metadata, const char *key, const char *fallback)
{
    for (; metadata; metadata = metadata->parent)
        for (size_t index = metadata->keys.count; index--;)
            if (strcmp(metadata->keys.items[index], key) == 0)
                return metadata->values.items[index];
    return fallback;
}

double madwarp_metadata_number(const madwarp_metadata *metadata, const char *key, double fallback)
{
    const char *text = madwarp_metadata_text(metadata, key, NULL);
    return !text || madwarp_is_real(text, &fallback) ? fallback : NAN;
}

size_t madwarp_metadata_list(const madwarp_metadata *metadata, const char *key, double **numbers)
{
    madwarp_texts words = {0};
    madwarp_texts_split(&words, madwarp_metadata_text(metadata, key, ""), "[], \t");
    *numbers = madwarp_allocate(words.count + 1, sizeof **numbers);
    size_t count = 0;
    bool is_list = true;
    for (size_t index = 0; index < words.count; index++)
        if (strcmp(words.items[index], "-") != 0)
            is_list &= madwarp_is_real(words.items[index], *numbers + count++);
    madwarp_texts_free(&words);
    return is_list ? count : 0;
}
