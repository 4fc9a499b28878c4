/* The instruction sets that the SIMD backend is built for, and how to tell which a processor has. */
#include "backends/simd/simd.h"
#include "plan/backends.h"

static bool has_cppnone(void)
{
    return true;
}

#ifdef __x86_64__
static bool has_cppsse4(void)
{
    return __builtin_cpu_supports("sse4.2");
}

static bool has_cppavx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_cpp512y(void)
{
    return has_cppavx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq");
}

static bool has_cpp512z(void)
{
    return has_cpp512y();
}
#elif defined __aarch64__
/* On Arm this is NEON, which every 64-bit processor has. */
static bool has_cppsse4(void)
{
    return true;
}
#endif

#define DECLARE(name, built) built(extern const simd_backend name##_double, name##_mixed, name##_single;)
EACH_INSTRUCTION_SET(DECLARE)

#define ROW(name, built) built({has_##name, {&name##_double.base, &name##_mixed.base, &name##_single.base}}, )
const instruction_set simd_instruction_sets[] = {EACH_INSTRUCTION_SET(ROW){NULL, {NULL}}};
