/* Lanes where there is one: an event is a plain number. See lanes.h. */
#ifndef MADWARP_BACKENDS_LANES_SCALAR_H
#define MADWARP_BACKENDS_LANES_SCALAR_H

enum { LANES = 1, WIDE_LANES = 1, FUSES = GPU_LANES, REGISTERS = GPU_LANES ? 64 : 16 };

#if GPU_LANES
#define double_fma fma
#define float_fma fmaf
#else
#define double_fma(a, b, c) ((a) * (b) + (c))
#define float_fma(a, b, c) ((a) * (b) + (c))
#endif

typedef double wide;
typedef real narrow;
typedef real narrow_part;
typedef double packed_double;
typedef float packed_float;
typedef uint64_t lane_bits;

#define double_fnma(a, b, c) double_fma(-(a), b, c)
#define float_fnma(a, b, c) float_fma(-(a), b, c)
#define lane_of(vector, lane) (*((void)(lane), &(vector)))
#define lanes_convert(vector, type) ((type)(vector))

LANES_FUNCTION wide narrow_widened(narrow a, int part)
{
    (void)part;
    return a;
}

LANES_FUNCTION wide wide_if_odd(lane_bits bits, wide a)
{
    return bits & 1 ? a : 0;
}

LANES_FUNCTION wide wide_sqrt(wide a)
{
    return sqrt(a);
}

LANES_FUNCTION wide wide_copysign(wide a, wide b)
{
    return copysign(a, b);
}

LANES_FUNCTION narrow narrow_abs(narrow a)
{
    return (narrow)fabs(a);
}

LANES_FUNCTION narrow narrow_positive_part(narrow a)
{
    return a < 0 ? 0 : a;
}

LANES_FUNCTION wide wide_less(wide a, wide b)
{
    return a < b;
}

LANES_FUNCTION wide wide_equal(wide a, wide b)
{
    return a == b;
}

LANES_FUNCTION wide wide_select(wide condition, wide then, wide otherwise)
{
    return condition != 0 ? then : otherwise;
}

#endif
