/* The logarithm, exponential, sine and cosine of one lane, each to within a unit in the last place.
 *
 * A C library's functions round in ways that follow its release and the processor, so one seed would give
 * different events on different nodes. These use only operations that IEEE 754 fixes, with no branch, table
 * or fused multiply-add: a compiler can vectorise them, and every width gives the same bits.
 *
 * Each takes a whole number of steps (factors of 2, or quarter turns) out of its argument, and sums a Taylor
 * series for what is left. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_ELEMENTARY_H
#define MADWARP_PHYSICS_PHASE_SPACE_ELEMENTARY_H

#include "base/cpu.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* A step is split into parts. All but the last are so short that their product with a count of steps is
 * exact.
 */
#define LOG_2_HIGH 0x1.62e42fefa2p-1
#define LOG_2_LOW 0x1.9ef35793c7673p-41
#define QUARTER_TURN_HIGH 0x1.921fb544p+0
#define QUARTER_TURN_MIDDLE 0x1.0b4611a6p-34
#define QUARTER_TURN_LOW 0x1.3198a2e037073p-69

/* Doubles of this size are whole, so adding it rounds a number, and leaves that in the sum's last bits.
 * Before AVX-512, vectors have no other way between doubles and 64-bit integers. */
#define ROUNDER 0x1.8p52

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, SIGN_BIT = 63 };

MADWARP_INLINE uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

MADWARP_INLINE double double_of(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

MADWARP_INLINE double nearest_whole(double number)
{
    return (number + ROUNDER) - ROUNDER;
}

/* For a whole exponent from -1022 to 1023. */
MADWARP_INLINE double power_of_two(double exponent)
{
    return double_of(bits_of(exponent + (ROUNDER + EXPONENT_BIAS)) << FRACTION_BITS);
}

/* A series is summed four terms at a time, so that few operations wait for one another. */
MADWARP_INLINE double cubic(double x, double constant, double linear, double quadratic, double highest)
{
    return (constant + x * linear) + (x * x) * (quadratic + x * highest);
}

/* log(1 + excess) is 2 artanh(ratio), where ratio = excess / (2 + excess). Since 2 ratio is also
 * excess - ratio excess, the ratio's rounding error can be kept out of the two largest terms. */
MADWARP_INLINE double logarithm(double number)
{
    const uint64_t normal = bits_of(number < DBL_MIN ? number * 0x1p52 : number);
    /* The number is 2^twos (1 + excess), with the second factor between sqrt(1/2) and sqrt(2). */
    const uint64_t biased_twos = (normal + (bits_of(1) - bits_of(M_SQRT1_2))) >> FRACTION_BITS;
    const double twos = double_of(bits_of(ROUNDER) + biased_twos) -
                        (number < DBL_MIN ? ROUNDER + EXPONENT_BIAS + 52 : ROUNDER + EXPONENT_BIAS);
    const double excess = double_of(normal - (biased_twos << FRACTION_BITS) + bits_of(1)) - 1;

    const double ratio = excess / (2 + excess), second = ratio * ratio;
    const double eighth = (second * second) * (second * second), half_square = 0.5 * excess * excess;
    const double series = cubic(second, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9) +
                          eighth * (cubic(second, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17) +
                                    eighth * (2.0 / 19 + second * (2.0 / 21)));
    const double small = ratio * (half_square + second * series) + twos * LOG_2_LOW;
    const double usual = twos * LOG_2_HIGH + (excess - (half_square - small));

    const double unusual = number == 0 ? -INFINITY : number < 0 ? NAN : number;
    return ((number > 0) & (number < INFINITY)) ? usual : unusual;
}

MADWARP_INLINE double exponential(double number)
{
    /* Beyond this the result is 0 or infinite anyway. */
    const double limit = 750, bounded = fabs(number) > limit ? copysign(limit, number) : number;
    const double twos = nearest_whole(bounded * M_LOG2E);
    const double exact = bounded - twos * LOG_2_HIGH, correction = twos * LOG_2_LOW,
                 rest = exact - correction;

    const double second = rest * rest, fourth = second * second;
    const double series =
        cubic(rest, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120) +
        fourth * (cubic(rest, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880) +
                  fourth * cubic(rest, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800));
    const double near_one = 1 + (exact + (second * series - correction));
    /* In two halves, because 2^twos may be out of range where the result is not. */
    const double half = nearest_whole(0.5 * twos);
    return near_one * power_of_two(half) * power_of_two(twos - half);
}

typedef struct direction {
    double sine, cosine;
} direction;

/* For angles of up to a thousand radians. */
MADWARP_INLINE direction direction_of(double angle)
{
    /* What is left after the quarter turns is rest + tail, which keeps its digits even near a zero of either
     * function. The tails of a narrow resonance lie there. */
    const double quarters = nearest_whole(angle * M_2_PI);
    const double exact = angle - quarters * QUARTER_TURN_HIGH, correction = quarters * QUARTER_TURN_MIDDLE;
    const double rest = exact - correction,
                 tail = ((exact - rest) - correction) - quarters * QUARTER_TURN_LOW;

    const double second = rest * rest, fourth = second * second, eighth = fourth * fourth;
    const double odd_series =
        cubic(second, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800) +
        eighth * ((1.0 / 6227020800 - second * (1.0 / 1307674368000)) + fourth * (1.0 / 355687428096000));
    const double even_series =
        cubic(second, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800) +
        eighth * ((1.0 / 479001600 - second * (1.0 / 87178291200)) + fourth * (1.0 / 20922789888000));
    const double parabola = 1 - 0.5 * second, parabola_error = (1 - parabola) - 0.5 * second;
    const uint64_t sine = bits_of(rest + (rest * second * (second * odd_series - 1.0 / 6) + tail * parabola));
    const uint64_t cosine = bits_of(parabola + (parabola_error + (fourth * even_series - rest * tail)));

    /* Each quarter turn takes (sine, cosine) to (cosine, -sine). */
    const uint64_t turns = bits_of(angle * M_2_PI + ROUNDER), swap = (sine ^ cosine) & (0 - (turns & 1));
    const uint64_t sine_sign = (turns >> 1) << SIGN_BIT, cosine_sign = ((turns + 1) >> 1) << SIGN_BIT;
    const direction turned = {double_of(sine ^ swap ^ sine_sign), double_of(cosine ^ swap ^ cosine_sign)};
    return turned;
}

#endif
