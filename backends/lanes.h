/* The lane types that kernels are written over. Each lane is an event.
 *
 * `narrow` holds a real of a current for LANES events, in float if SINGLE_CURRENTS is 1 and else in double.
 * `wide` is a register of doubles, for kinematics; a kinematic real takes WIDE_PARTS of them. A complex
 * number is its real parts followed by its imaginary parts. VECTOR_BYTES is the size of a register, or 0 for
 * scalar code.
 *
 * Code must be compiled with -ffp-contract=off: every fused multiply-add is spelt out, so that all
 * instruction sets which have one agree bit for bit. */
#ifndef MADWARP_BACKENDS_LANES_H
#define MADWARP_BACKENDS_LANES_H

#include <stdint.h>

#define LANES_FUNCTION static inline __attribute__((always_inline))

#if SINGLE_CURRENTS
typedef float real;
#define narrow_fma float_fma
#else
typedef double real;
#define narrow_fma double_fma
#endif
#define wide_fma double_fma

#if VECTOR_BYTES
#include "backends/lanes_vector.h"
#else
#include "backends/lanes_scalar.h"
#endif

enum { WIDE_PARTS = LANES / WIDE_LANES };

/* Taking away zero, unlike adding it, changes no number and costs nothing. */
LANES_FUNCTION wide wide_splat(double a)
{
    return a - (wide){0};
}

LANES_FUNCTION narrow narrow_splat(real a)
{
    return a - (narrow){0};
}

LANES_FUNCTION wide wide_reciprocal(wide a)
{
    return 1 / a;
}

LANES_FUNCTION wide wide_abs(wide a)
{
    return wide_copysign(a, wide_splat(0));
}

/* Models seldom need these, so they go lane by lane. */
#define LANE_BY_LANE(name, expression)                                                                       \
    static inline wide name(wide a)                                                                          \
    {                                                                                                        \
        for (int lane = 0; lane < WIDE_LANES; lane++) {                                                      \
            double x = lane_of(a, lane);                                                                     \
            lane_of(a, lane) = expression;                                                                   \
        }                                                                                                    \
        return a;                                                                                            \
    }
LANE_BY_LANE(wide_exp, x == 0 ? 1 : __builtin_exp(x))
LANE_BY_LANE(wide_log, __builtin_log(x))
LANE_BY_LANE(wide_sin, __builtin_sin(x))
LANE_BY_LANE(wide_cos, __builtin_cos(x))

static inline wide wide_atan2(wide y, wide x)
{
    for (int lane = 0; lane < WIDE_LANES; lane++)
        lane_of(y, lane) = __builtin_atan2(lane_of(y, lane), lane_of(x, lane));
    return y;
}

/* Real number `index` of a value in scratch memory. Kinematics are taken one part of the lanes at a time. */
LANES_FUNCTION narrow *narrow_at(const char *value, uint32_t index)
{
    return (narrow *)(void *)value + index;
}

LANES_FUNCTION wide *wide_at(const char *value, uint32_t index, int part)
{
    return (wide *)(void *)value + index * WIDE_PARTS + part;
}

LANES_FUNCTION narrow_part *narrow_part_at(const char *value, uint32_t index, int part)
{
    return (narrow_part *)(void *)value + index * WIDE_PARTS + part;
}

#endif
