/* Lanes in the registers of VECTOR_BYTES that the compiler's vector extension gives. See lanes.h. */
#ifndef MADWARP_BACKENDS_LANES_VECTOR_H
#define MADWARP_BACKENDS_LANES_VECTOR_H

enum { LANES = VECTOR_BYTES / sizeof(real), WIDE_LANES = VECTOR_BYTES / sizeof(double) };

#define VECTOR_OF(type, bytes) type __attribute__((vector_size(bytes)))
typedef VECTOR_OF(real, WIDE_LANES * sizeof(real)) narrow_part;
typedef VECTOR_OF(double, VECTOR_BYTES) packed_double;
typedef VECTOR_OF(float, VECTOR_BYTES) packed_float;
typedef packed_double wide;
#if SINGLE_CURRENTS
typedef packed_float narrow;
#else
typedef packed_double narrow;
#endif
typedef VECTOR_OF(uint64_t, VECTOR_BYTES) lane_bits;
typedef __typeof__((wide){0} < (wide){0}) wide_mask;
typedef __typeof__((narrow){0} < (narrow){0}) narrow_mask;

#define lane_of(vector, lane) ((vector)[lane])
#if defined __clang__ || __GNUC__ >= 9
#define lanes_convert(vector, type) __builtin_convertvector(vector, type)
#else
/* EL8's GCC 8 lacks that builtin. */
#define lanes_convert(vector, type)                                                                          \
    ({                                                                                                       \
        const __typeof__(vector) unconverted = (vector);                                                     \
        type converted = {0};                                                                                \
        _Pragma("GCC unroll 16") for (unsigned each = 0; each < sizeof converted / sizeof converted[0];      \
                                      each++) converted[each] = unconverted[each];                           \
        converted;                                                                                           \
    })
#endif

#if defined __aarch64__
#include <arm_neon.h>
#define double_fma(a, b, c) vfmaq_f64(c, a, b)
#define double_fnma(a, b, c) vfmsq_f64(c, a, b)
#define float_fma(a, b, c) vfmaq_f32(c, a, b)
#define float_fnma(a, b, c) vfmsq_f32(c, a, b)
#define wide_sqrt vsqrtq_f64
#define pack_floats(low, high) vcvt_high_f32_f64(vcvt_f32_f64(low), high)
#elif VECTOR_BYTES == 64
#include <immintrin.h>
#define double_fma _mm512_fmadd_pd
#define double_fnma _mm512_fnmadd_pd
#define float_fma _mm512_fmadd_ps
#define float_fnma _mm512_fnmadd_ps
#define wide_sqrt _mm512_sqrt_pd
#define pack_floats(low, high)                                                                               \
    _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high), 1)
#elif VECTOR_BYTES == 32
#include <immintrin.h>
#define double_fma _mm256_fmadd_pd
#define double_fnma _mm256_fnmadd_pd
#define float_fma _mm256_fmadd_ps
#define float_fnma _mm256_fnmadd_ps
#define wide_sqrt _mm256_sqrt_pd
#define pack_floats(low, high) _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low))
#else
#include <emmintrin.h>
#define double_fma(a, b, c) ((a) * (b) + (c))
#define double_fnma(a, b, c) ((c) - (a) * (b))
#define float_fma(a, b, c) ((a) * (b) + (c))
#define float_fnma(a, b, c) ((c) - (a) * (b))
#define wide_sqrt _mm_sqrt_pd
#define pack_floats(low, high) _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high))
#endif

#ifdef __aarch64__
enum { FUSES = 1 };
#else
enum { FUSES = VECTOR_BYTES >= 32 };
#endif
#if defined __aarch64__ || defined __AVX512F__
enum { REGISTERS = 32 };
#else
enum { REGISTERS = 16 };
#endif

LANES_FUNCTION wide narrow_widened(narrow a, int part)
{
    union {
        narrow whole;
        narrow_part parts[LANES / WIDE_LANES];
    } split = {a};
    return lanes_convert(split.parts[part], wide);
}

LANES_FUNCTION wide wide_if_odd(lane_bits bits, wide a)
{
    return (wide)((lane_bits)a & -(bits & 1));
}

LANES_FUNCTION wide wide_copysign(wide a, wide b)
{
    const wide_mask sign = (wide_mask) - (wide){0};
    return (wide)(((wide_mask)a & ~sign) | ((wide_mask)b & sign));
}

LANES_FUNCTION narrow narrow_abs(narrow a)
{
    return (narrow)((narrow_mask)a & ~(narrow_mask) - (narrow){0});
}

LANES_FUNCTION narrow narrow_positive_part(narrow a)
{
    return (narrow)((narrow_mask)a & ~(a < 0));
}

LANES_FUNCTION wide wide_less(wide a, wide b)
{
    return (wide)((a < b) & (wide_mask)(1 - (wide){0}));
}

LANES_FUNCTION wide wide_equal(wide a, wide b)
{
    return (wide)((a == b) & (wide_mask)(1 - (wide){0}));
}

LANES_FUNCTION wide wide_select(wide condition, wide then, wide otherwise)
{
    wide_mask fails = condition == 0;
    return (wide)(((wide_mask)then & ~fails) | ((wide_mask)otherwise & fails));
}

#endif
