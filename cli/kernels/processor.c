/* The instruction sets of the machine that runs the command. */
#include "cli/kernels/processor.h"

#include "backends/simd/simd.h"

const char *processor_best_backend(void)
{
    const char *best = NULL;
    for (const instruction_set *set = simd_instruction_sets; set->is_available; set++)
        best = set->is_available() ? set->backends[0]->name : best;
    return best;
}

gboolean processor_lacks(const char *name)
{
    for (const instruction_set *set = simd_instruction_sets; set->is_available; set++)
        if (g_str_equal(set->backends[0]->name, name))
            return !set->is_available();
    return FALSE;
}
