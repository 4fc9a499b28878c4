/* The backends, by the names that users give and that compiled kernels are filed under. Settings, messages
 * and tables all come from these lists. How each is compiled is in backends/local.am. */
#ifndef MADWARP_PLAN_BACKENDS_H
#define MADWARP_PLAN_BACKENDS_H

#include <stdbool.h>
#include <string.h>

/* The slowest comes first. The second column is a macro that keeps its arguments only on the architectures
 * for which the backend is built. */
#define EACH_INSTRUCTION_SET(DO)                                                                             \
    DO(cppnone, ON_ANY_CPU)                                                                                  \
    DO(cppsse4, ON_X86_OR_ARM)                                                                               \
    DO(cppavx2, ON_X86)                                                                                      \
    DO(cpp512y, ON_X86)                                                                                      \
    DO(cpp512z, ON_X86)

/* The second column is the macro of config.h that says whether the backend is built. */
#define EACH_GPU(DO)                                                                                         \
    DO(cuda, WITH_CUDA)                                                                                      \
    DO(hip, WITH_HIP)

#define ON_ANY_CPU(...) __VA_ARGS__
#ifdef __x86_64__
#define ON_X86(...) __VA_ARGS__
#else
#define ON_X86(...)
#endif
#if defined __x86_64__ || defined __aarch64__
#define ON_X86_OR_ARM(...) __VA_ARGS__
#else
#define ON_X86_OR_ARM(...)
#endif

/* Every backend that runs compiled kernels on real hardware, built here or not. */
#define EACH_BACKEND(DO) EACH_INSTRUCTION_SET(DO) EACH_GPU(DO)

/* For the lists above: the names as items of an array, and as one string with a comma ahead of each. */
#define BACKEND_AS_ITEM(name, built) #name,
#define BACKEND_AFTER_COMMA(name, built) "," #name

/* The name may be followed by a layout, as in cuda:flat. */
static inline bool backend_is_gpu(const char *name)
{
    static const char *const gpus[] = {EACH_GPU(BACKEND_AS_ITEM) NULL};
    const size_t length = strcspn(name, ":");
    for (const char *const *gpu = gpus; *gpu; gpu++)
        if (strlen(*gpu) == length && strncmp(name, *gpu, length) == 0)
            return true;
    return false;
}

#endif
