/* The backends that the tests run on. These functions ask the machine and not the library, so that a backend
 * which is wrongly refused fails rather than skips. */
#include "config.h"

#include "tests/bridge/backends.h"

static gboolean always(void)
{
    return TRUE;
}

#ifdef __x86_64__
static gboolean has_sse4(void)
{
    return __builtin_cpu_supports("sse4.2") != 0;
}

static gboolean has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static gboolean has_avx512(void)
{
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
}
#endif

#if WITH_CUDA
static gboolean has_nvidia_card(void)
{
    return g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS);
}
#endif

#if WITH_HIP
static gboolean has_amd_card(void)
{
    return g_file_test("/dev/kfd", G_FILE_TEST_EXISTS);
}
#endif

const test_backend test_backends[] = {
#ifdef __x86_64__
    {"cpp512z", has_avx512, .is_simd = TRUE, .fuses = TRUE},
    {"cpp512y", has_avx512, .is_simd = TRUE, .fuses = TRUE},
    {"cppavx2", has_avx2, .is_simd = TRUE, .fuses = TRUE},
    {"cppsse4", has_sse4, .is_simd = TRUE},
#elif defined __aarch64__
    {"cppsse4", always, .is_simd = TRUE, .fuses = TRUE},
#endif
    {"cppnone", always, .is_simd = TRUE},
#if WITH_CUDA
    {"cuda", has_nvidia_card, .fuses = TRUE},
#endif
#if WITH_HIP
    {"hip", has_amd_card, .fuses = TRUE},
#endif
    {"emulated", always, .fuses = TRUE},
    {"reference", always, .only_double = TRUE},
    {0},
};
