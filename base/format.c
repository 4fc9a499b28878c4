/* Reads a Fortran format, one edit descriptor at a time, and converts items by it. */
#include "base/format.h"

#include "base/decimal.h"

#include <string.h>

enum { LARGEST_COUNT = 9999 };

/* Blanks mean nothing in a format, and neither does letter case. */
static inline char peek(madwarp_format *format)
{
    while (format->next < format->end && *format->next == ' ')
        format->next++;
    if (format->next == format->end)
        return '\0';
    return (char)(*format->next >= 'A' && *format->next <= 'Z' ? *format->next - 'A' + 'a' : *format->next);
}

static inline bool accept(madwarp_format *format, char wanted)
{
    const bool is_there = peek(format) == wanted;
    format->next += is_there;
    return is_there;
}

/* -1 if there is none. */
static inline int number(madwarp_format *format)
{
    int value = -1;
    const char *next = format->next;
    for (; next < format->end && value <= LARGEST_COUNT; next++)
        if (*next >= '0' && *next <= '9')
            value = (value < 0 ? 0 : 10 * value) + *next - '0';
        else if (*next != ' ')
            break;
    format->next = next;
    return value;
}

static bool read_edit(madwarp_format *format, madwarp_edit *edit)
{
    const int repeats = number(format);
    *edit = (madwarp_edit){.letter = peek(format), .repeats = repeats < 0 ? 1 : repeats};
    if (edit->letter != 'a' && edit->letter != 'i' && edit->letter != 'f' && edit->letter != 'e')
        return false;
    format->next++;
    edit->width = number(format);
    if (edit->letter == 'f' || edit->letter == 'e') {
        edit->decimals = accept(format, '.') ? number(format) : -1;
        if (edit->decimals < (edit->letter == 'e') || edit->decimals > MADWARP_MOST_DECIMALS)
            return false;
    }
    if (edit->letter == 'e' && accept(format, 'e') && (edit->exponent_digits = number(format)) < 1)
        return false;
    const bool has_width = edit->width > 0 || (edit->letter == 'a' && edit->width < 0);
    return edit->repeats > 0 && has_width && (accept(format, ',') || peek(format) == ')');
}

void madwarp_format_open(madwarp_format *format, const char *text, size_t length)
{
    *format = (madwarp_format){.next = text, .end = text + length};
    if (!accept(format, '('))
        format->next = format->end;
}

const madwarp_edit *madwarp_format_next(madwarp_format *format)
{
    if (format->edit.repeats == 0 && !read_edit(format, &format->edit))
        return NULL;
    format->edit.repeats--;
    return &format->edit;
}

bool madwarp_format_can_stop(madwarp_format *format)
{
    return format->edit.repeats > 0 || peek(format) == ')' || madwarp_format_next(format);
}

/* Returns the end of the field, or NULL if the item does not suit the descriptor or the room. */
static char *put_item(char *out, size_t room, const madwarp_edit *edit, const madwarp_item *next)
{
    const size_t width = edit->width < 0 ? next->length : (size_t)edit->width;
    if (width > room)
        return NULL;
    if (edit->letter == 'a' && next->type == MADWARP_ITEM_CHARACTERS) {
        const size_t length = next->length < width ? next->length : width;
        memset(out, ' ', width - length);
        memcpy(out + width - length, next->characters, length);
        return out + width;
    }
    if (edit->letter == 'i' && next->type == MADWARP_ITEM_INTEGER)
        return madwarp_put_integer(out, edit->width, next->integer);
    if (edit->letter == 'f' && next->type == MADWARP_ITEM_REAL)
        return madwarp_put_fixed(out, edit->width, edit->decimals, next->real);
    if (edit->letter == 'e' && next->type == MADWARP_ITEM_REAL)
        return madwarp_put_exponent(out, edit->width, edit->decimals, edit->exponent_digits, next->real);
    return NULL;
}

bool madwarp_format_write(madwarp_format *format, const madwarp_item *items, size_t count, char *text,
                          size_t length)
{
    char *out = text, *end = text + length;
    for (size_t index = 0; index < count; index++) {
        const madwarp_edit *edit = madwarp_format_next(format);
        if (!edit || !(out = put_item(out, end - out, edit, &items[index])))
            return false;
    }
    memset(out, ' ', end - out);
    return madwarp_format_can_stop(format);
}

/* Takes blanks, then a minus or not, then up to nine digits. */
static bool read_integer(const char *field, const char *end, int *value)
{
    while (field < end && *field == ' ')
        field++;
    const bool is_negative = field < end && *field == '-';
    field += is_negative;
    if (field == end || end - field > 9)
        return false;
    int magnitude = 0;
    for (; field < end && *field >= '0' && *field <= '9'; field++)
        magnitude = 10 * magnitude + *field - '0';
    *value = is_negative ? -magnitude : magnitude;
    return field == end;
}

bool madwarp_format_read(madwarp_format *format, const char **text, const char *end, int *value)
{
    const madwarp_edit *edit = madwarp_format_next(format);
    if (!edit || edit->letter != 'i' || edit->width > end - *text)
        return false;
    const char *field = *text;
    *text += edit->width;
    return read_integer(field, *text, value);
}
