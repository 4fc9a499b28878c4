/* Reads a Fortran format, one edit descriptor at a time. */
#include "base/format.h"

#include "base/decimal.h"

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
