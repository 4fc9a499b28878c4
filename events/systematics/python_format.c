/* Python's conversions are C's, but for %s of a number. */
#include "events/systematics/python_format.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

madwarp_real_text madwarp_python_real(double value)
{
    madwarp_real_text result;
    int decimals = 0;
    do
        snprintf(result.text, sizeof result.text, "%.*e", decimals, value);
    while (strtod(result.text, NULL) != value && ++decimals < DBL_DECIMAL_DIG);
    const int exponent =
        isfinite(value) ? (int)strtol(strchr(result.text, 'e') + 1, NULL, 10) : DBL_MAX_10_EXP;
    if (exponent >= -4 && exponent < 16)
        snprintf(result.text, sizeof result.text, "%.*f", decimals > exponent ? decimals - exponent : 1,
                 value);
    return result;
}

/* The user's own characters never reach printf(): `layout` has been checked to be flags and digits. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static bool convert(madwarp_buffer *out, madwarp_span layout, char letter, const madwarp_field *field)
{
    char format[32];
    const bool is_whole = letter == 'd' || letter == 'i';
    snprintf(format, sizeof format, "%%%.*s%s%c", (int)madwarp_span_length(layout), layout.start,
             is_whole ? "ll" : "", letter);
    madwarp_real_text number = madwarp_python_real(field->number);
    if (field->type == MADWARP_FIELD_INTEGER)
        snprintf(number.text, sizeof number.text, "%.0f", field->number);
    if (letter == 's')
        madwarp_buffer_format(out, format, field->type == MADWARP_FIELD_TEXT ? field->text : number.text);
    else if (field->type == MADWARP_FIELD_TEXT || !strchr("dieEfFgG", letter) || fabs(field->number) > 1e18)
        return false;
    else if (is_whole)
        madwarp_buffer_format(out, format, (long long)field->number);
    else
        madwarp_buffer_format(out, format, field->number);
    /* Python and C differ on a precision for whole numbers. */
    return !is_whole || !madwarp_span_find(layout, ".");
}

static const char *after_short_number(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return text + (digits > 2 ? 2 : digits);
}

/* *text starts after the per cent sign. */
static bool take_conversion(madwarp_buffer *out, const char **text, const madwarp_field *fields, size_t count)
{
    const char *closing = **text == '(' ? strchr(*text, ')') : NULL;
    if (!closing)
        return false;
    const madwarp_span name = {*text + 1, closing};
    const size_t flags = strspn(closing + 1, "-+ 0#");
    const char *letter = after_short_number(closing + 1 + flags);
    if (*letter == '.')
        letter = after_short_number(letter + 1);
    *text = letter + 1;
    for (size_t index = 0; *letter && flags <= 5 && index < count; index++)
        if (madwarp_span_length(name) == strlen(fields[index].name) &&
            madwarp_span_starts_with(name, fields[index].name))
            return convert(out, (madwarp_span){closing + 1, letter}, *letter, &fields[index]);
    return false;
}

bool madwarp_python_format(madwarp_buffer *out, const char *format, const madwarp_field *fields, size_t count)
{
    for (const char *mark; (mark = strchr(format, '%'));) {
        const bool is_literal = mark[1] == '%';
        madwarp_buffer_add(out, format, (size_t)(mark - format) + is_literal);
        format = mark + 1 + is_literal;
        if (!is_literal && !take_conversion(out, &format, fields, count))
            return false;
    }
    madwarp_buffer_add_string(out, format);
    return true;
}
