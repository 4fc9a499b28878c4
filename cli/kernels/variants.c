/* Turns lists of backends and precisions into compilations. */
#include "cli/kernels/variants.h"

#include "cli/support/failure.h"
#include "codelet_support.inc"
#include "plan/backends.h"

#include <string.h>

static const struct instruction_set {
    const char *backend, *flags;
} instruction_sets[] = {INSTRUCTION_SETS{NULL, NULL}};

static const struct gpu {
    const char *backend, *variable, *compiler, *flags;
} gpus[] = {GPU_COMPILERS{NULL, NULL, NULL, NULL}};

static const char *joined(const char *first, const char *second)
{
    g_autofree char *both = g_strconcat(first, second, NULL);
    return g_intern_string(both);
}

static void add(GArray *variants, const char *precision, codelet_variant added)
{
    added.precision = g_intern_string(precision);
    added.flags =
        joined(added.flags, g_str_equal(precision, "single")  ? " -DSINGLE_CURRENTS=1 -DSINGLE_COLOURS=1"
                            : g_str_equal(precision, "mixed") ? " -DSINGLE_CURRENTS=0 -DSINGLE_COLOURS=1"
                                                              : " -DSINGLE_CURRENTS=0 -DSINGLE_COLOURS=0");
    for (guint i = 0; i < variants->len; i++)
        if (g_str_equal(g_array_index(variants, codelet_variant, i).backend, added.backend) &&
            g_array_index(variants, codelet_variant, i).precision == added.precision)
            return;
    g_array_append_val(variants, added);
}

static codelet_variant gpu_variant(const struct gpu *card, gboolean unbounded)
{
    const char *compiler = g_getenv(card->variable);
    g_autofree char *quoted = g_shell_quote(card->compiler);
    g_autofree char *flags = g_strdup_printf("%s -include backends/%s/shim.h%s", card->flags, card->backend,
                                             unbounded ? " -DUNBOUNDED" : "");
    return (codelet_variant){joined(card->backend, unbounded ? "_unbounded" : ""), NULL,
                             g_intern_string(compiler && *compiler ? compiler : quoted),
                             g_intern_string(flags)};
}

/* A GPU's name may be followed by a layout. Returns whether the name is known. */
static gboolean add_backend(GArray *variants, const char *backend, const char *precision)
{
    g_autofree char *name = g_strndup(backend, strcspn(backend, ":"));
    gboolean automatic = g_str_equal(backend, "auto"), every_gpu = automatic || g_str_equal(backend, "gpu");
    gboolean known = every_gpu || g_str_equal(backend, "reference");
    for (const struct instruction_set *set = instruction_sets; set->backend; set++)
        if (automatic || g_str_equal(backend, "cpp") || g_str_equal(backend, set->backend)) {
            /* Mixed precision changes only the colour sum, which on a CPU is in the library. */
            add(variants, g_str_equal(precision, "mixed") ? "double" : precision,
                (codelet_variant){set->backend, NULL, NULL, set->flags});
            known = TRUE;
        }
    for (const struct gpu *card = gpus; card->backend; card++)
        if (every_gpu || g_str_equal(name, card->backend)) {
            add(variants, precision, gpu_variant(card, strstr(backend, ":unbounded") != NULL));
            known = TRUE;
        }
    if (!g_str_equal(name, "emulated"))
        return known;
    add(variants, precision,
        (codelet_variant){"emulated", NULL, NULL, "-fno-strict-aliasing -include backends/gpu/emulation.h"});
    return TRUE;
}

static GArray *refuse_backend(const char *backend, GError **error)
{
    g_autoptr(GString) valid = g_string_new("auto, cpp");
    for (const struct instruction_set *set = instruction_sets; set->backend; set++)
        g_string_append_printf(valid, ", %s", set->backend);
    for (const struct gpu *card = gpus; card->backend; card++)
        g_string_append_printf(valid, ", %s", card->backend);
    command_fail(error, "`%s` is not a backend that can be built here: use %s, emulated or reference%s",
                 backend, valid->str,
                 backend_is_gpu(backend) ? "; or configure madwarp --with-backend for it" : "");
    return NULL;
}

GArray *codelet_variants(const char *backends, const char *precisions, GError **error)
{
    g_auto(GStrv) backend_list = g_strsplit(backends && *backends ? backends : "auto", ",", -1);
    g_auto(GStrv) precision_list = g_strsplit(precisions && *precisions ? precisions : "double", ",", -1);
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(codelet_variant));
    for (char **precision = precision_list; *precision; precision++) {
        if (!g_strv_contains((const char *[]){"double", "mixed", "single", NULL}, *precision)) {
            command_fail(error, "`%s` is not a precision: use double, mixed or single", *precision);
            return NULL;
        }
        for (char **backend = backend_list; *backend; backend++)
            if (!add_backend(variants, *backend, *precision))
                return refuse_backend(*backend, error);
    }
    return g_steal_pointer(&variants);
}

char *codelet_table_name(const codelet_variant *variant, const char *checksum)
{
    return g_strdup_printf("madwarp_codelets_%s_%s_%.16s", variant->backend, variant->precision, checksum);
}
