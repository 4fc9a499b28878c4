/* Picks a backend: by name, or the best that both the machine and the compiled kernels have. */
#include "backends/reference/reference.h"
#include "backends/simd/simd.h"
#include "bridge/error.h"

#include <string.h>

static const char *const precisions[SIMD_PRECISION_COUNT] = {"double", "mixed", "single"};

static const void *codelets_for(const madwarp_process *process, const backend *wanted)
{
    for (const codelet_set *set = process->sets; set->backend; set++)
        if (strcmp(set->backend, wanted->name) == 0 && strcmp(set->precision, wanted->codelet_precision) == 0)
            return set->codelets;
    return NULL;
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

    bool automatic = strcmp(name, "auto") == 0 || strcmp(name, "cpp") == 0;
    if (strcmp(name, "cuda") == 0 || strcmp(name, "hip") == 0)
        madwarp_error_set(error, "this madwarp was built without the %s backend: use auto", name);
    else
        madwarp_error_set(error, "`%s` is not a backend here: use auto, cpp, " SIMD_NAMES " or reference",
                          name);
    for (const instruction_set *set = simd_instruction_sets; set->is_available; set++) {
        const backend *candidate = set->backends[variant];
        if (!automatic && strcmp(name, candidate->name) != 0)
            continue;
        if (!set->is_available())
            madwarp_error_set(error, "this processor lacks the instructions of %s: use auto",
                              candidate->name);
        else if (!(*codelets = codelets_for(process, candidate)))
            madwarp_error_set(error,
                              "the kernels were not built for %s in %s precision: ask for it in the "
                              "run_card, or with --backends and --precisions of `madwarp compile`",
                              name, precision);
        else
            return candidate;
    }
    return NULL;
}
