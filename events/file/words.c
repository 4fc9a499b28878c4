/* Lines, words and numbers in text that is not ended by a null. */
#include "events/file/words.h"

#include "base/decimal.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

madwarp_span madwarp_span_trim(madwarp_span span)
{
    while (span.start < span.end && madwarp_is_blank(*span.start))
        span.start++;
    while (span.start < span.end && madwarp_is_blank(span.end[-1]))
        span.end--;
    return span;
}

bool madwarp_span_starts_with(madwarp_span span, const char *text)
{
    const size_t length = strlen(text);
    return madwarp_span_length(span) >= length && memcmp(span.start, text, length) == 0;
}

const char *madwarp_span_find(madwarp_span span, const char *text)
{
    for (; span.start < span.end && (span.start = memchr(span.start, *text, madwarp_span_length(span)));
         span.start++)
        if (madwarp_span_starts_with(span, text))
            return span.start;
    return NULL;
}

madwarp_span madwarp_take_line(madwarp_span *rest)
{
    const char *newline = memchr(rest->start, '\n', madwarp_span_length(*rest));
    const madwarp_span line = {rest->start, newline ? newline + 1 : rest->end};
    rest->start = line.end;
    return madwarp_span_trim(line);
}

/* Appends to *number, which may wrap around, and returns how many digits there were. */
static inline size_t take_digits(madwarp_span *rest, uint64_t *number)
{
    const char *first = rest->start;
    for (; rest->start < rest->end && (unsigned)(*rest->start - '0') < 10; rest->start++)
        *number = 10 * *number + (uint64_t)(*rest->start - '0');
    return (size_t)(rest->start - first);
}

static inline bool take_either(madwarp_span *rest, char one, char other)
{
    const bool is_there = rest->start < rest->end && (*rest->start == one || *rest->start == other);
    rest->start += is_there;
    return is_there;
}

static inline bool take_minus(madwarp_span *rest)
{
    return take_either(rest, '+', '-') && rest->start[-1] == '-';
}

static bool read_by_library(madwarp_span word, double *value)
{
    char text[128] = "";
    if (madwarp_span_length(word) >= sizeof text)
        return false;
    memcpy(text, word.start, madwarp_span_length(word));
    *value = strtod(text, NULL);
    return isfinite(*value);
}

bool madwarp_take_real(madwarp_span *rest, double *value)
{
    /* One operation on two exact numbers is rounded correctly. */
    static const double EXACT_POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { EXACT_DIGITS = 15, EXACT_POWER = 22, SHORT_EXPONENT = 4 };
    madwarp_span text = *rest;
    while (text.start < text.end && madwarp_is_blank(*text.start))
        text.start++;
    const char *first = text.start;
    const bool is_negative = take_minus(&text);
    uint64_t digits = 0, exponent = 0;
    const size_t whole = take_digits(&text, &digits);
    const size_t decimals = take_either(&text, '.', '.') ? take_digits(&text, &digits) : 0;
    const bool has_exponent = take_either(&text, 'e', 'E'), is_small = has_exponent && take_minus(&text);
    const size_t exponent_digits = has_exponent ? take_digits(&text, &exponent) : 0;
    if (whole + decimals == 0 || (has_exponent && !exponent_digits) ||
        (text.start < text.end && !madwarp_is_blank(*text.start)))
        return false;
    rest->start = text.start;
    if (whole + decimals <= EXACT_DIGITS && exponent_digits <= SHORT_EXPONENT) {
        const int power = (is_small ? -(int)exponent : (int)exponent) - (int)decimals;
        if (abs(power) <= EXACT_POWER) {
            const double exact = (double)(int64_t)digits;
            const double size = power < 0 ? exact / EXACT_POWERS[-power] : exact * EXACT_POWERS[power];
            *value = is_negative ? -size : size;
            return true;
        }
    }
    return read_by_library((madwarp_span){first, text.start}, value);
}

bool madwarp_take_integer(madwarp_span *rest, int *value)
{
    double real;
    if (!madwarp_take_real(rest, &real) || fabs(real) > INT_MAX)
        return false;
    *value = (int)real;
    return *value == real;
}

char *madwarp_print_integer(char *out, int width, int value)
{
    int length = 1 + (value < 0);
    for (int rest = value / 10; rest; rest /= 10)
        length++;
    return madwarp_put_integer(out, length > width ? length : width, value);
}

/* Python's NaN has no sign. */
static double without_sign_of_nan(double value)
{
    return isnan(value) ? fabs(value) : value;
}

char *madwarp_print_real(char *out, int decimals, double value)
{
    if (!isfinite(value))
        return out + snprintf(out, MADWARP_NUMBER_ROOM, "%*e", decimals + 6, without_sign_of_nan(value));
    return madwarp_put_scientific(out, decimals, value);
}

char *madwarp_print_signed_real(char *out, int decimals, double value)
{
    if (!isfinite(value))
        return out + snprintf(out, MADWARP_NUMBER_ROOM, "%+*e", decimals + 6, without_sign_of_nan(value));
    *out = '+';
    return madwarp_put_scientific(out + !signbit(value), decimals, value);
}
