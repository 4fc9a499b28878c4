/* Picks a backend: by name, or the best that both the machine and the compiled kernels have. */
#include "config.h"

#include "backends/gpu/gpu.h"
#include "backends/reference/reference.h"
#include "backends/simd/simd.h"
#include "base/error.h"
#include "plan/backends.h"

#include <stdio.h>

static const char *const precisions[SIMD_PRECISION_COUNT] = {"double", "mixed", "single"};

/* The vendors that this build has. A second macro lets WITH_CUDA become 0 or 1 before it is pasted. */
#define PLATFORM(name, built) PLATFORM_IF(name, built)
#define PLATFORM_IF(name, built) PLATFORM_IF_##built(name)
#define PLATFORM_IF_0(name)
#define PLATFORM_IF_1(name) &name##_platform,
static const platform *const platforms[] = {EACH_GPU(PLATFORM) NULL};

#define BUILT_NAME(name, built) built(", " #name)
#define GPU_NAME(name, built) ", " #name
#define BACKEND_NAMES "auto, cpp" EACH_INSTRUCTION_SET(BUILT_NAME) EACH_GPU(GPU_NAME) " or reference"

static const void *codelets_for(const madwarp_process *process, const char *name, const char *precision)
{
    for (const codelet_set *set = process->sets; set->backend; set++)
        if (strcmp(set->backend, name) == 0 && strcmp(set->precision, precision) == 0)
            return set->codelets;
    return NULL;
}

static const backend *not_built(const char *name, const char *precision, madwarp_error *error)
{
    madwarp_error_set(
        error,
        "the kernels were not built for %s in %s precision: ask for it in the run_card, or with "
        "--backend and --precision of `madwarp compile`",
        name, precision);
    return NULL;
}

static const backend *choose_simd(const madwarp_process *process, const char *name, int variant,
                                  const void **codelets, madwarp_error *error)
{
    bool any = strcmp(name, "auto") == 0 || strcmp(name, "cpp") == 0;
    madwarp_error_set(error, "`%s` is not a backend here: use " BACKEND_NAMES, name);
    const instruction_set *set = simd_instruction_sets;
    while (set->is_available)
        set++;
    while (set > simd_instruction_sets) {
        const backend *candidate = (--set)->backends[variant];
        if (!any && strcmp(name, candidate->name) != 0)
            continue;
        if (!set->is_available())
            madwarp_error_set(error, "this processor lacks the instructions of %s: use auto",
                              candidate->name);
        else if (!(*codelets = codelets_for(process, candidate->name, candidate->codelet_precision)))
            not_built(name, precisions[variant], error);
        else
            return candidate;
    }
    return NULL;
}

static const backend *choose_automatically(const madwarp_process *process, int variant, const void **codelets,
                                           madwarp_error *error)
{
    const backend *cpu = choose_simd(process, "auto", variant, codelets, error);
    for (const platform *const *vendor = platforms; cpu && *vendor; vendor++) {
        gpu_choice choice = {
            *vendor, codelets_for(process, (*vendor)->name, cpu->precision), cpu->precision, {0}};
        if (choice.image)
            return automatic_open(cpu, &choice, error);
    }
    return cpu;
}

static const platform *platform_named(const char *name)
{
    const platform *const *vendor = platforms;
    while (*vendor && strcmp((*vendor)->name, name) != 0)
        vendor++;
    return *vendor;
}

device *madwarp_device_open(const char *vendor, const device_module *module, madwarp_error *error)
{
    if (platform_named(vendor))
        return driver_open(platform_named(vendor), module, error);
    madwarp_error_set(error, "this madwarp was built without the %s backend", vendor);
    return NULL;
}

static const backend *choose_gpu(const madwarp_process *process, const char *kind, const char *options,
                                 int variant, const void **codelets, madwarp_error *error)
{
    gpu_choice choice = {.vendor = platform_named(kind), .precision = precisions[variant]};
    if (!choice.vendor && strcmp(kind, "emulated") != 0) {
        madwarp_error_set(error,
                          "this madwarp was built without the %s backend: use auto, or configure it with "
                          "--with-backend=%s",
                          kind, kind);
        return NULL;
    }
    if (gpu_options_read(&choice.options, options, error) != 0)
        return NULL;
    char set[32];
    snprintf(set, sizeof set, "%s%s", kind, choice.vendor && choice.options.unbounded ? "_unbounded" : "");
    if (!(choice.image = codelets_for(process, set, choice.precision)))
        return not_built(set, choice.precision, error);
    if (!choice.options.automatic)
        return gpu_open(&choice, error);
    const backend *cpu = choose_simd(process, "cpp", variant, codelets, error);
    return cpu ? automatic_open(cpu, &choice, error) : NULL;
}

const backend *backend_choose(const madwarp_process *process, const char *name, const char *precision,
                              const void **codelets, madwarp_error *error)
{
    int variant = 0;
    while (variant < SIMD_PRECISION_COUNT && strcmp(precision, precisions[variant]) != 0)
        variant++;
    if (variant == SIMD_PRECISION_COUNT) {
        madwarp_error_set(error, "`%s` is not a precision: use double, mixed or single", precision);
        return NULL;
    }
    if (strcmp(name, reference_backend.name) == 0) {
        madwarp_error_set(error, "the reference backend has double precision only");
        return variant == 0 ? &reference_backend : NULL;
    }
    if (strcmp(name, "auto") == 0)
        return choose_automatically(process, variant, codelets, error);
    size_t length = strcspn(name, ":");
    for (const char *const *kind = (const char *const[]){EACH_GPU(BACKEND_AS_ITEM) "emulated", NULL}; *kind;
         kind++)
        if (strlen(*kind) == length && strncmp(name, *kind, length) == 0)
            return choose_gpu(process, *kind, name + length, variant, codelets, error);
    return choose_simd(process, name, variant, codelets, error);
}
