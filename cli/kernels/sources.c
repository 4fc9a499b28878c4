/* Writes the C files of a directory's kernels into a folder. */
#include "cli/kernels/sources.h"

#include "cli/support/failure.h"
#include "codelet_support.inc"

#include <glib/gstdio.h>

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

char *write_codelet_sources(const char *folder, const compiler *from, GError **error)
{
    g_autofree char *codelets = compiler_codelet_source(from);
    g_autofree char *source = g_strconcat(
        "#include \"backends/codelet.h\"\n\n", codelets,
        "\n#if GPU_LANES\n#include \"backends/gpu/kernels.h\"\n#else\nCODELET_TABLE(TABLE_NAME)\n#endif\n",
        NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)source, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_checksum_update(checksum, (const guchar *)headers[i].text, -1);
        if (!write_file(folder, headers[i].path, headers[i].text, -1, error))
            return NULL;
    }
    return write_file(folder, CODELET_SOURCE, source, -1, error) ? g_strdup(g_checksum_get_string(checksum))
                                                                 : NULL;
}

static GString *begin_processes(const GArray *variants, const char *checksum)
{
    GString *text = g_string_new("#include \"plan/generated.h\"\n\n");
    g_autoptr(GString) sets = g_string_new("\nstatic const codelet_set sets[] = {\n");
    for (guint i = 0; i < variants->len; i++) {
        const codelet_variant *variant = &g_array_index(variants, codelet_variant, i);
        g_autofree char *table = codelet_table_name(variant, checksum);
        g_string_append_printf(text, "extern codelet_function *const %s[];\n", table);
        g_string_append_printf(sets, "    {\"%s\", \"%s\", %s},\n", variant->backend, variant->precision,
                               table);
    }
    g_string_append_printf(text, "%s    {NULL, NULL, NULL}};\n\n", sets->str);
    return text;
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

gboolean write_process_sources(const char *folder, const directory *source, const GArray *results,
                               const GArray *variants, const char *checksum, GPtrArray *files, GError **error)
{
    for (guint group = 0; group < source->groups->len; group++) {
        g_autoptr(GString) processes = begin_processes(variants, checksum);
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
        const GString *texts[] = {processes, parameters};
        for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
            g_ptr_array_add(files, g_strdup_printf("%s%u.c", i ? "parameters" : "processes", group + 1));
            if (!write_file(folder, files->pdata[files->len - 1], texts[i]->str, -1, error))
                return FALSE;
        }
    }
    return TRUE;
}
