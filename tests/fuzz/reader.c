/* The compiler, from the Fortran reader to the plan. It runs in a copy of examples/top_pairs. An input's
 * first byte picks a file there, and the rest takes that file's place. */
#include "compiler/compiler.h"
#include "plan/load.h"
#include "tests/fuzz/fuzz.h"

#define MATRIX "SubProcesses/P1_gg_ttx/matrix1.f"

/* scripts/fuzz numbers its seeds in this order. */
static const char *const files[] = {MATRIX, "Source/DHELAS/quark_vertices.f", "Source/DHELAS/external_legs.f",
                                    "Source/coupl.inc"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *path = files[data[0] % G_N_ELEMENTS(files)];
    g_autofree char *original = NULL;
    gsize original_size = 0;
    g_assert_true(g_file_get_contents(path, &original, &original_size, NULL));
    replace_file(path, data + 1, size - 1);

    g_autoptr(compiler) self = compiler_new(".", NULL, NULL);
    compiled result = compiler_add(self, "fuzzed", "./" MATRIX, "1");
    replace_file(path, original, original_size);
    if (result.refusal)
        return 0;
    plan loaded;
    madwarp_error error;
    if (plan_load(&loaded, g_bytes_get_data(result.plan, NULL), g_bytes_get_size(result.plan), &error) != 0)
        g_error("the compiler wrote a plan that does not load: %s", error.message);
    g_free(compiler_codelet_source(self));
    return 0;
}
