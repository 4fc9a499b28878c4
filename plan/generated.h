/* The words in which the command writes the C files that hold a directory's plans and read its parameters. */
#ifndef MADWARP_PLAN_GENERATED_H
#define MADWARP_PLAN_GENERATED_H

#include "plan/process.h"

#include <string.h>

#define EMBED_PLAN(name)                                                                                     \
    __asm__(".pushsection .rodata\n.balign 8\nplan_" #name ":\n.incbin \"" #name ".plan\"\nend_" #name       \
            ":\n.popsection");                                                                               \
    extern const char plan_##name[] __attribute__((visibility("hidden")));                                   \
    extern const char end_##name[] __attribute__((visibility("hidden")));

#define DEFINE_PROCESS(name, plan, ...)                                                                      \
    const struct madwarp_process *madwarp_process_##name(void);                                              \
    const struct madwarp_process *madwarp_process_##name(void)                                               \
    {                                                                                                        \
        static const char *const parameter_names[] = {__VA_ARGS__};                                          \
        static const struct madwarp_process process = {PROCESS_VERSION, #name, plan_##plan,                  \
                                                       end_##plan,      sets,  parameter_names};             \
        return &process;                                                                                     \
    }

/* The body follows. */
#define DEFINE_PARAMETERS(name)                                                                              \
    void madwarp_parameters_##name(int ivec, double *values);                                                \
    void madwarp_parameters_##name(int ivec, double *values)

/* One real of a COMMON block. `stride` is 0 unless there is one for each event. */
#define COPY(parameter, block, offset, stride)                                                               \
    do {                                                                                                     \
        extern char block[];                                                                                 \
        memcpy(&values[parameter], block + (offset) + (size_t)(stride) * (ivec - 1), sizeof *values);        \
    } while (0)

#endif
