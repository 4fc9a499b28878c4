/* The instruction sets that the SIMD backend is built for, and how to tell which a processor has. */
#include "backends/simd/simd.h"

#define DECLARE(name) extern const simd_backend name##_double, name##_mixed, name##_single
#define PRECISIONS(name) &name##_double.base, &name##_mixed.base, &name##_single.base

static bool always(void)
{
    return true;
}
DECLARE(cppnone);
DECLARE(cppsse4);

#ifdef __x86_64__
static bool has_sse4(void)
{
    return __builtin_cpu_supports("sse4.2");
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq");
}
DECLARE(cppavx2);
DECLARE(cpp512y);
DECLARE(cpp512z);
#endif

const instruction_set simd_instruction_sets[] = {
#ifdef __x86_64__
    {has_avx512, {PRECISIONS(cpp512z)}}, {has_avx512, {PRECISIONS(cpp512y)}},
    {has_avx2, {PRECISIONS(cppavx2)}},   {has_sse4, {PRECISIONS(cppsse4)}},
#elif defined __aarch64__
    {always, {PRECISIONS(cppsse4)}}, /* NEON */
#endif
    {always, {PRECISIONS(cppnone)}},     {NULL, {NULL}},
};
