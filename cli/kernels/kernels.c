/* Builds a directory's kernels in a folder of their own, and moves the results into place when all is done.
 */
#include "cli/kernels/kernels.h"

#include "cli/kernels/objects.h"
#include "cli/support/failure.h"
#include "cli/support/files.h"
#include "cli/support/progress.h"

#include <errno.h>
#include <glib/gstdio.h>

static GArray *compile_all(compiler *from, const directory *source, GKeyFile *report)
{
    GArray *results = g_array_new(FALSE, FALSE, sizeof(compiled));
    for (guint i = 0; i < source->subprocesses->len; i++) {
        const subprocess *next = source->subprocesses->pdata[i];
        progress_show(i + 1, source->subprocesses->len, "reading %s", next->name);
        compiled result = compiler_add(from, next->name, next->source, next->number);
        g_array_append_val(results, result);
        g_key_file_set_boolean(report, next->name, "compiled", !result.refusal);
        if (result.refusal) {
            g_autofree char *reason = g_utf8_make_valid(result.refusal, -1);
            g_key_file_set_string(report, next->name, "reason", reason);
            continue;
        }
        g_key_file_set_string_list(report, next->name, "sources", result.sources,
                                   g_strv_length((GStrv)result.sources));
        g_key_file_set_boolean(report, next->name, "has_threshold", result.has_threshold);
    }
    progress_clear();
    return results;
}

static gboolean move_out(const char *folder, const char *name, const char *output, GError **error)
{
    g_autofree char *from = g_build_filename(folder, name, NULL), *to = g_build_filename(output, name, NULL);
    return g_rename(from, to) == 0 || command_fail(error, "cannot write %s: %s", to, g_strerror(errno));
}

static gboolean build(const compiler *from, const directory *source, const GArray *results,
                      const GArray *variants, const char *output, GError **error)
{
    g_autofree char *folder = g_build_filename(output, "building-XXXXXX", NULL);
    if (g_mkdir_with_parents(output, 0777) != 0 || !g_mkdtemp(folder))
        return command_fail(error, "cannot write in %s (%s): choose a folder that you may change", output,
                            g_strerror(errno));
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *checksum = write_codelet_sources(folder, from, error);
    gboolean done =
        checksum && write_process_sources(folder, source, results, variants, checksum, files, error) &&
        build_kernel_archive(folder, KERNELS_ARCHIVE, variants, checksum, files, error) &&
        move_out(folder, CODELET_SOURCE, output, error) && move_out(folder, KERNELS_ARCHIVE, output, error);
    files_remove_scratch(g_steal_pointer(&folder));
    return done;
}

GKeyFile *kernels_build(const directory *source, const char *output, const kernels_options *options,
                        GError **error)
{
    options = options ? options : &(const kernels_options){0};
    g_autoptr(GArray) variants = codelet_variants(options->backends, options->precisions, error);
    g_autoptr(compiler) from = variants ? compiler_new(source->path, options->disabled_passes, error) : NULL;
    if (!from)
        return NULL;
    g_autoptr(GKeyFile) report = g_key_file_new();
    g_autoptr(GString) dump = options->dumps_passes ? g_string_new(NULL) : NULL;
    compiler_dump_passes(from, dump);
    g_autoptr(GArray) results = compile_all(from, source, report);
    g_autofree char *dump_path = output ? g_build_filename(output, KERNELS_DUMP, NULL) : NULL;
    g_autofree char *report_path = output ? g_build_filename(output, KERNELS_REPORT, NULL) : NULL;
    if (output && !(build(from, source, results, variants, output, error) &&
                    g_key_file_save_to_file(report, report_path, error) &&
                    (!dump || g_file_set_contents(dump_path, dump->str, (gssize)dump->len, error))))
        return NULL;
    return g_steal_pointer(&report);
}

GKeyFile *kernels_foresee(const directory *source, const madwarp_settings *settings, GError **error)
{
    const char *backend = settings->of[MADWARP_KEY_BACKEND].value;
    const kernels_options wanted = {.backends = g_str_equal(backend, "fortran") ? NULL : backend};
    return kernels_build(source, NULL, &wanted, error);
}

char *kernels_refusal(GKeyFile *report, const subprocess *of)
{
    return g_key_file_get_string(report, of->name, "reason", NULL);
}

char *kernels_list(madwarp_key key, const char *text)
{
    g_autofree char *lower = g_strstrip(g_strdelimit(g_ascii_strdown(text ? text : "", -1), ",", ' '));
    g_auto(GStrv) words = g_regex_split_simple("\\s+", lower, G_REGEX_RAW, 0);
    madwarp_settings parsed;
    for (char **word = words; *word; word++)
        if (madwarp_settings_set(&parsed, key, *word, "", NULL) == 0) {
            g_free(*word);
            *word = g_strdup(parsed.of[key].value);
        }
    return *lower ? g_strjoinv(",", words) : NULL;
}
