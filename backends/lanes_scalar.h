/* Lanes where there is one: an event is a plain number. See lanes.h. */
#ifndef MADWARP_BACKENDS_LANES_SCALAR_H
#define MADWARP_BACKENDS_LANES_SCALAR_H

enum { LANES = 1, WIDE_LANES = 1 };

typedef double wide;
typedef real narrow;
typedef real narrow_part;
typedef double packed_double;
typedef float packed_float;

#define lane_of(vector, lane) (*((void)(lane), &(vector)))
#define lanes_convert(vector, type) ((type)(vector))
#define double_fma(a, b, c) ((a) * (b) + (c))
#define float_fma(a, b, c) ((a) * (b) + (c))

LANES_FUNCTION wide wide_sqrt(wide a)
{
    return __builtin_sqrt(a);
}

LANES_FUNCTION wide wide_copysign(wide a, wide b)
{
    return __builtin_copysign(a, b);
}

LANES_FUNCTION narrow narrow_abs(narrow a)
{
    return (narrow)__builtin_fabs(a);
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
