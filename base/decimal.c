/* Each conversion is done in floating point first. That gives the exact answer unless the result lies within
 * its rounding error of a tie, and those few go to the C library. */
#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* All that a double holds exactly. */
enum { MOST_EXACT_POWER = 22 };
static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* 0.DIGITS times ten to the exponent. */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static bool is_exact_power(int power)
{
    return abs(power) <= MOST_EXACT_POWER;
}

static double shifted(double value, int power)
{
    return power < 0 ? value / POWERS[-power] : value * POWERS[power];
}

/* False if the one rounding error in `scaled` might decide. */
static bool round_safely(double scaled, uint64_t *nearest)
{
    if (!(scaled < 1e15))
        return false;
    const int64_t whole = (int64_t)scaled;
    const double excess = scaled - (double)whole - 0.5;
    *nearest = (uint64_t)whole + (excess > 0);
    return fabs(excess) > scaled * DBL_EPSILON;
}

static decimal decimal_by_printf(double magnitude, int count)
{
    char text[32], *letter;
    snprintf(text, sizeof text, "%#.*e", count - 1, magnitude);
    text[1] = text[0];
    const uint64_t digits = strtoull(text + 1, &letter, 10);
    return (decimal){digits, (int)strtol(letter + 1, NULL, 10) + 1};
}

static decimal decimal_of(double magnitude, int count)
{
    if (magnitude == 0)
        return (decimal){0, 0};
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    /* 78913 / 2^18 is log10(2). The guess is right or one too low. */
    decimal result = {.exponent = ((((int)(bits >> 52) - 1023) * 78913) >> 18) + 1};
    if (!is_exact_power(count - result.exponent) || !is_exact_power(count - result.exponent - 1))
        return decimal_by_printf(magnitude, count);
    result.exponent += shifted(magnitude, count - result.exponent) >= POWERS[count];
    if (!round_safely(shifted(magnitude, count - result.exponent), &result.digits))
        return decimal_by_printf(magnitude, count);
    if (result.digits == (uint64_t)POWERS[count])
        result = (decimal){result.digits / 10, result.exponent + 1};
    return result;
}

/* Fields are written from their end. This puts `count` digits before `end`, and returns the first. */
static char *prepend_digits(char *end, uint64_t digits, int count)
{
    for (; count >= 2; count -= 2, digits /= 100) {
        const unsigned pair = digits % 100;
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    if (count)
        *--end = (char)('0' + digits % 10);
    return end;
}

static int digit_count(uint64_t number)
{
    int count = 1;
    for (; number >= 10; number /= 10)
        count++;
    return count;
}

static char *overflow(char *out, int width)
{
    return (char *)memset(out, '*', width) + width;
}

static char *put_word(char *out, int width, const char *word)
{
    const int length = (int)strlen(word);
    if (length > width)
        return overflow(out, width);
    memset(out, ' ', width - length);
    memcpy(out + width - length, word, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return out + width;
}

static char *put_special(char *out, int width, double value)
{
    if (isnan(value))
        return put_word(out, width, "NaN");
    if (value < 0)
        return put_word(out, width, width > 8 ? "-Infinity" : "-Inf");
    return put_word(out, width, width > 7 ? "Infinity" : "Inf");
}

/* Completes a field of blanks whose text begins at `first`. A zero before the point gives way to the sign. */
static char *finish_field(char *out, int width, char *first, bool wants_zero, bool is_negative)
{
    if (wants_zero && first - out > is_negative)
        *--first = '0';
    if (is_negative)
        first[-1] = '-';
    return out + width;
}

char *madwarp_put_integer(char *out, int width, int value)
{
    const uint64_t magnitude = (uint64_t)llabs(value);
    const int count = digit_count(magnitude);
    if (count + (value < 0) > width)
        return overflow(out, width);
    memset(out, ' ', width);
    return finish_field(out, width, prepend_digits(out + width, magnitude, count), false, value < 0);
}

static char *put_fixed_by_printf(char *out, int width, int decimals, double value)
{
    char text[DBL_MAX_10_EXP + MADWARP_MOST_DECIMALS + 8];
    const int length = snprintf(text, sizeof text, "%#.*f", decimals, value);
    char *whole = text + (text[0] == '-');
    if (length == width + 1 && decimals > 0 && *whole == '0')
        memmove(whole, whole + 1, strlen(whole));
    return put_word(out, width, text);
}

char *madwarp_put_fixed(char *out, int width, int decimals, double value)
{
    uint64_t scaled;
    if (!isfinite(value))
        return put_special(out, width, value);
    if (!round_safely(fabs(value) * POWERS[decimals], &scaled))
        return put_fixed_by_printf(out, width, decimals, value);

    const uint64_t unit = (uint64_t)POWERS[decimals], whole = scaled / unit;
    const int count = whole || !decimals ? digit_count(whole) : 0;
    const bool is_negative = signbit(value);
    if (is_negative + count + 1 + decimals > width)
        return overflow(out, width);
    memset(out, ' ', width);
    char *first = prepend_digits(out + width, scaled % unit, decimals);
    *--first = '.';
    return finish_field(out, width, prepend_digits(first, whole, count), !count, is_negative);
}

char *madwarp_put_exponent(char *out, int width, int decimals, int exponent_digits, double value)
{
    if (!isfinite(value))
        return put_special(out, width, value);
    const decimal number = decimal_of(fabs(value), decimals);
    const int power = abs(number.exponent);
    /* Ew.d makes room for a third digit by dropping the letter. */
    const bool has_letter = exponent_digits || power < 100, is_negative = signbit(value);
    const int count = exponent_digits ? exponent_digits : 3 - has_letter;
    if (digit_count(power) > count || is_negative + 1 + decimals + has_letter + 1 + count > width)
        return overflow(out, width);

    memset(out, ' ', width);
    char *first = prepend_digits(out + width, power, count);
    *--first = number.exponent < 0 ? '-' : '+';
    if (has_letter)
        *--first = 'E';
    first = prepend_digits(first, number.digits, decimals);
    *--first = '.';
    return finish_field(out, width, first, true, is_negative);
}

char *madwarp_put_scientific(char *out, int decimals, double value)
{
    const decimal number = decimal_of(fabs(value), decimals + 1);
    const int power = value == 0 ? 0 : number.exponent - 1, count = abs(power) < 100 ? 2 : 3;
    *out = '-';
    out += signbit(value) != 0;
    char *letter = out + 2 + decimals;
    *out = *prepend_digits(letter, number.digits, decimals + 1);
    out[1] = '.';
    letter[0] = 'e';
    letter[1] = power < 0 ? '-' : '+';
    prepend_digits(letter + 2 + count, abs(power), count);
    return letter + 2 + count;
}

double madwarp_round_to_digits(double value, int digits)
{
    if (!isfinite(value))
        return value;
    const decimal number = decimal_of(fabs(value), digits);
    const int power = number.exponent - digits;
    if (is_exact_power(power))
        return copysign(shifted((double)number.digits, power), value);
    char text[48];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)number.digits, power);
    return copysign(strtod(text, NULL), value);
}

static const char *append_digits(const char *text, uint64_t *digits)
{
    uint64_t number = *digits;
    for (; *text >= '0' && *text <= '9'; text++)
        number = 10 * number + (uint64_t)(*text - '0');
    *digits = number;
    return text;
}

/* Up to 19 digits are exact in a long double of 64 bits or more. With a narrower one no answer is safe. */
double madwarp_parse_real(const char **text)
{
    const char *start = *text + (**text == '-');
    uint64_t digits = 0, exponent = 0;
    const char *point = append_digits(start, &digits);
    const char *end = *point == '.' ? append_digits(point + 1, &digits) : point;
    bool is_plain = *point == '.' && end - start > 1 && end - start <= 20;
    int power = (int)(point + 1 - end);
    if (*end == 'E' || *end == 'e') {
        const char *sign = end + 1;
        is_plain &= *sign == '+' || *sign == '-';
        end = is_plain ? append_digits(sign + 1, &exponent) : end;
        is_plain &= end > sign + 1 && end < sign + 5;
        power += !is_plain ? 0 : *sign == '-' ? -(int)exponent : (int)exponent;
    }
    if (is_plain && is_exact_power(power / 2) && is_exact_power(power - power / 2)) {
        const long double scale = (long double)POWERS[abs(power / 2)] * POWERS[abs(power - power / 2)];
        const long double value = power < 0 ? digits / scale : digits * scale;
        const double low = (double)(value * (1 - 4 * LDBL_EPSILON));
        if (low == (double)(value * (1 + 4 * LDBL_EPSILON))) {
            const bool is_negative = start != *text;
            *text = end;
            return is_negative ? -low : low;
        }
    }
    char *rest;
    const double value = strtod(*text, &rest);
    *text = rest;
    return value;
}
