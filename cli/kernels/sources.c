/* Writes the C files of a directory's kernels into a folder. */
#include "cli/kernels/sources.h"

#include "cli/support/failure.h"
#include "codelet_support.inc"

#include <glib/gstdio.h>

#define VARIANTS_HEADER "variants.h"
#define PROCESSES_SOURCE "processes%u.c"
#define PARAMETERS_SOURCE "parameters%u.c"

static const struct {
    const char *path, *text;
} headers[] = {CODELET_HEADERS};

static gboolean write_file(const char *folder, const char *name, const char *contents, gssize size,
                           GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    return g_file_set_contents(path, contents, size, error);
}

gboolean write_codelet_source(const char *folder, const compiler *from, GError **error)
{
    g_autofree char *codelets = compiler_codelet_source(from);
    g_autofree char *source = g_strconcat(
        "#include \"backends/codelet.h\"\n\n", codelets,
        "\n#if GPU_LANES\n#include \"backends/gpu/kernels.h\"\n#else\nCODELET_TABLE(TABLE_NAME)\n#endif\n",
        NULL);
    return write_file(folder, CODELET_SOURCE, source, -1, error);
}

static gboolean write_variants(const char *folder, const GArray *variants, const char *checksum,
                               GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GString) sets = g_string_new("\nstatic const codelet_set sets[] = {\n");
    for (guint i = 0; i < variants->len; i++) {
        const codelet_variant *variant = &g_array_index(variants, codelet_variant, i);
        g_autofree char *table = codelet_table_name(variant, checksum);
        g_string_append_printf(text, "extern codelet_function *const %s[];\n", table);
        g_string_append_printf(sets, "    {\"%s\", \"%s\", %s},\n", variant->backend, variant->precision,
                               table);
    }
    g_string_append_printf(text, "%s    {NULL, NULL, NULL}};\n", sets->str);
    return write_file(folder, VARIANTS_HEADER, text->str, -1, error);
}

char *write_headers(const char *folder, const GArray *variants, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CODELET_SOURCE, NULL), *source = NULL;
    if (!g_file_get_contents(path, &source, NULL, error))
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)source, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_checksum_update(checksum, (const guchar *)headers[i].text, -1);
        if (!write_file(folder, headers[i].path, headers[i].text, -1, error))
            return NULL;
    }
    const char *digits = g_checksum_get_string(checksum);
    return write_variants(folder, variants, digits, error) ? g_strdup(digits) : NULL;
}

/* Equal plans are kept once. */
static gboolean add_process(const char *folder, const char *name, const compiled *result, GHashTable *plans,
                            GString *text, GError **error)
{
    GBytes *plan = result->plan;
    const char *owner = g_hash_table_lookup(plans, plan);
    if (!owner) {
        g_hash_table_insert(plans, plan, (char *)(owner = name));
        g_string_append_printf(text, "EMBED_PLAN(%s)\n", name);
        g_autofree char *file = g_strconcat(name, ".plan", NULL);
        if (!write_file(folder, file, g_bytes_get_data(plan, NULL), (gssize)g_bytes_get_size(plan), error))
            return FALSE;
    }
    g_string_append_printf(text, "DEFINE_PROCESS(%s, %s, %s)\n", name, owner, result->parameter_names);
    return TRUE;
}

GPtrArray *process_source_names(const directory *source)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint group = 1; group <= source->groups->len; group++) {
        g_ptr_array_add(names, g_strdup_printf(PROCESSES_SOURCE, group));
        g_ptr_array_add(names, g_strdup_printf(PARAMETERS_SOURCE, group));
    }
    return names;
}

gboolean write_process_sources(const char *folder, const directory *source, const GArray *results,
                               GError **error)
{
    for (guint group = 0; group < source->groups->len; group++) {
        g_autoptr(GString) processes =
            g_string_new("#include \"plan/generated.h\"\n#include \"" VARIANTS_HEADER "\"\n\n");
        g_autoptr(GString) parameters = g_string_new("#include \"plan/generated.h\"\n");
        g_autoptr(GHashTable) plans = g_hash_table_new(g_bytes_hash, g_bytes_equal);
        for (guint i = 0; i < results->len; i++) {
            const subprocess *next = source->subprocesses->pdata[i];
            const compiled *result = &g_array_index(results, compiled, i);
            if (result->refusal || !g_str_equal(next->group, source->groups->pdata[group]))
                continue;
            g_string_append(parameters, result->parameter_source);
            if (!add_process(folder, next->name, result, plans, processes, error))
                return FALSE;
        }
        g_autofree char *processes_name = g_strdup_printf(PROCESSES_SOURCE, group + 1);
        g_autofree char *parameters_name = g_strdup_printf(PARAMETERS_SOURCE, group + 1);
        if (!write_file(folder, processes_name, processes->str, -1, error) ||
            !write_file(folder, parameters_name, parameters->str, -1, error))
            return FALSE;
    }
    return TRUE;
}
