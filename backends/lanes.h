/* The lane types that kernels are written over. Each lane is an event.
 *
 * `narrow` holds a real of a current for LANES events, in float if SINGLE_CURRENTS is 1 and else in double.
 * `wide` is a register of doubles, for kinematics; a kinematic real takes WIDE_PARTS of them. A complex
 * number is its real parts followed by its imaginary parts. VECTOR_BYTES is the size of a register, or 0 for
 * scalar code. GPU_LANES is 1 in a GPU's kernels, where a lane is a thread and memory is laid out for that.
 *
 * Code must be compiled with -ffp-contract=off: every fused multiply-add is spelt out, so that all
 * instruction sets which have one agree bit for bit. It needs -fno-strict-aliasing too, because scratch
 * memory holds one type after another. */
#ifndef MADWARP_BACKENDS_LANES_H
#define MADWARP_BACKENDS_LANES_H

#include "backends/schedule/steps.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifndef GPU_LANES
#define GPU_LANES 0
#define DEVICE_FUNCTION static inline
#endif

/* An emulated GPU is for tests, which spend more time compiling its kernels than running them. */
#ifdef IS_EMULATED
#define LANES_FUNCTION DEVICE_FUNCTION
#else
#define LANES_FUNCTION DEVICE_FUNCTION __attribute__((always_inline))
#endif

#ifdef IS_EMULATED
#define UNROLLED
#define ROLLED
#elif defined __clang__ || defined __CUDACC__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

/* A CPU runs ahead by itself. A GPU does so only through a loop that is unrolled. */
#if GPU_LANES && (defined __clang__ || defined __CUDACC__)
#define LOADS_AHEAD _Pragma("unroll 4")
#else
#define LOADS_AHEAD ROLLED
#endif

#if SINGLE_CURRENTS
typedef float real;
#define IN_REAL(operation) float_##operation
#else
typedef double real;
#define IN_REAL(operation) double_##operation
#endif

/* a * b + c, and c - a * b, which is spelt out so that no compiler keeps -a in a register. */
#define narrow_fma(a, b, c) ((narrow)IN_REAL(fma)(a, b, c))
#define narrow_fnma(a, b, c) ((narrow)IN_REAL(fnma)(a, b, c))
#define packed_float_fma float_fma
#define packed_float_fnma float_fnma
#define wide_fma(a, b, c) ((wide)double_fma(a, b, c))
#define wide_fnma(a, b, c) ((wide)double_fnma(a, b, c))

#if VECTOR_BYTES
#include "backends/lanes_vector.h"
#else
#include "backends/lanes_scalar.h"
#endif

enum { WIDE_PARTS = LANES / WIDE_LANES };

/* Copies a number to every lane. Subtracting zero keeps the sign of -0.0, which adding it would lose, so the
 * compiler can drop the operation. */
LANES_FUNCTION wide wide_splat(double a)
{
    wide zero = {0};
    return a - zero;
}

LANES_FUNCTION narrow narrow_splat(real a)
{
    narrow zero = {0};
    return a - zero;
}

LANES_FUNCTION packed_float packed_float_splat(float a)
{
    packed_float zero = {0};
    return a - zero;
}

LANES_FUNCTION wide wide_reciprocal(wide a)
{
    return 1 / a;
}

LANES_FUNCTION wide wide_abs(wide a)
{
    return wide_copysign(a, wide_splat(0));
}

/* 2 to the power of a whole number. Adding 2^52 puts the biased exponent in the lowest bits of a double, from
 * where it is shifted into place. */
LANES_FUNCTION wide wide_power_of_two(wide exponent)
{
    wide shifted = exponent + (0x1p52 + 1023);
    lane_bits bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 52;
    memcpy(&shifted, &bits, sizeof bits);
    return shifted;
}

/* madevent's channel weights have an exponential, nearly always of zero. Unlike libm's, this one gives the
 * same bits on a GPU. */
DEVICE_FUNCTION wide wide_exp(wide a)
{
    int all_zero = 1;
    for (int lane = 0; lane < WIDE_LANES; lane++)
        all_zero &= lane_of(a, lane) == 0;
    if (all_zero)
        return wide_splat(1);
    const wide limit = wide_splat(750), rounder = wide_splat(0x1.8p52);
    a = wide_select(wide_less(limit, wide_abs(a)), wide_copysign(limit, a), a);
    wide twos = wide_fma(a, wide_splat(0x1.71547652b82fep0), rounder) - rounder,
         half = (twos * 0.5 + rounder) - rounder;
    /* The logarithm of 2, in two parts. */
    wide rest =
        wide_fnma(twos, wide_splat(0x1.a39ef35793c76p-33), wide_fnma(twos, wide_splat(0x1.62e42feep-1), a));
    wide series = wide_splat(1);
    UNROLLED
    for (int order = 13; order > 0; order--)
        series = wide_fma(series, rest * (1.0 / order), wide_splat(1));
    return series * wide_power_of_two(half) * wide_power_of_two(twos - half);
}

/* Models seldom need these, so they go lane by lane. */
#define LANE_BY_LANE(name, expression)                                                                       \
    DEVICE_FUNCTION wide name(wide a)                                                                        \
    {                                                                                                        \
        for (int lane = 0; lane < WIDE_LANES; lane++) {                                                      \
            double x = lane_of(a, lane);                                                                     \
            lane_of(a, lane) = expression;                                                                   \
        }                                                                                                    \
        return a;                                                                                            \
    }

LANE_BY_LANE(wide_log, log(x))
LANE_BY_LANE(wide_sin, sin(x))
LANE_BY_LANE(wide_cos, cos(x))

DEVICE_FUNCTION wide wide_atan2(wide y, wide x)
{
    for (int lane = 0; lane < WIDE_LANES; lane++)
        lane_of(y, lane) = atan2(lane_of(y, lane), lane_of(x, lane));
    return y;
}

LANES_FUNCTION double double_in(coefficient given)
{
    uint64_t bits = given.words[0] | (uint64_t)given.words[1] << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LANES_FUNCTION float float_in(coefficient given)
{
    uint32_t bits = given.words[0];
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LANES_FUNCTION real real_in(coefficient given)
{
    return SINGLE_CURRENTS ? (real)float_in(given) : (real)double_in(given);
}

/* A GPU moves this in one instruction. */
typedef struct __attribute__((aligned((GPU_LANES ? 2 : 1) * sizeof(narrow)))) narrow_complex {
    narrow re, im;
} narrow_complex;

#if GPU_LANES
#include "backends/gpu/places.h"
#else
#include "backends/simd/places.h"
#endif

LANES_FUNCTION narrow real_at(const char *value, uint32_t index)
{
    narrow_complex pair = component_at(value, index / 2);
    return index % 2 ? pair.im : pair.re;
}

/* A real in single precision. A vector of doubles shares the register with the one that follows it. */
LANES_FUNCTION packed_float floats_from(const char *value, uint32_t index)
{
#if VECTOR_BYTES && !SINGLE_CURRENTS
    return pack_floats(*narrow_at(value, index), *narrow_at(value, index + 1));
#else
    return (packed_float)*narrow_at(value, index);
#endif
}

/* `first` is even. */
LANES_FUNCTION void store_reals(char *value, const narrow *reals, uint32_t first, uint32_t end)
{
    UNROLLED
    for (uint32_t i = first; i < end; i += 2) {
        narrow_complex pair = {reals[i], reals[i + 1 < end ? i + 1 : i]};
        set_component(value, i / 2, pair);
    }
}

#endif
