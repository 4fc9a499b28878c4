/* Builds a directory's kernels in a folder of their own, and moves the results into place when all is done.
 */
#include "cli/kernels/kernels.h"

#include "cli/kernels/objects.h"
#include "cli/kernels/stamp.h"
#include "cli/support/failure.h"
#include "cli/support/files.h"
#include "cli/support/progress.h"

#include <errno.h>
#include <glib/gstdio.h>

#define PLANNED "planned"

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

/* The part that is the same for every backend. With a NULL `folder`, it only makes the report. */
static GKeyFile *translate(const directory *source, const char *folder, const kernels_options *options,
                           GString *dump, GError **error)
{
    g_autoptr(compiler) from = compiler_new(source->path, options->disabled_passes, error);
    if (!from)
        return NULL;
    g_autoptr(GKeyFile) report = g_key_file_new();
    compiler_dump_passes(from, dump);
    g_autoptr(GArray) results = compile_all(from, source, report);
    g_autofree char *report_path = folder ? g_build_filename(folder, KERNELS_REPORT, NULL) : NULL;
    return !folder || (write_codelet_source(folder, from, error) &&
                       write_process_sources(folder, source, results, error) &&
                       g_key_file_save_to_file(report, report_path, error))
               ? g_steal_pointer(&report)
               : NULL;
}

static gboolean compile(const directory *source, const char *folder, const GArray *variants,
                        const char *output, GError **error)
{
    g_autoptr(GPtrArray) files = process_source_names(source);
    g_autofree char *checksum = write_headers(folder, variants, error);
    return checksum && build_kernel_archive(folder, KERNELS_ARCHIVE, variants, checksum, files, error) &&
           move_out(folder, CODELET_SOURCE, output, error) &&
           move_out(folder, KERNELS_ARCHIVE, output, error) &&
           move_out(folder, KERNELS_REPORT, output, error);
}

GKeyFile *kernels_build(const directory *source, const char *output, const kernels_options *options,
                        GError **error)
{
    options = options ? options : &(const kernels_options){0};
    g_autoptr(GArray) variants = codelet_variants(options->backends, options->precisions, error);
    if (!variants || !output)
        return variants ? translate(source, NULL, options, NULL, error) : NULL;
    g_autofree char *folder = g_build_filename(output, "building-XXXXXX", NULL);
    if (g_mkdir_with_parents(output, 0777) != 0 || !g_mkdtemp(folder)) {
        command_fail(error, "cannot write in %s (%s): choose a folder that you may change", output,
                     g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) dump = options->dumps_passes ? g_string_new(NULL) : NULL;
    g_autofree char *dump_path = g_build_filename(output, KERNELS_DUMP, NULL);
    g_autoptr(GKeyFile) report = translate(source, folder, options, dump, error);
    const gboolean done = report && compile(source, folder, variants, output, error) &&
                          (!dump || g_file_set_contents(dump_path, dump->str, (gssize)dump->len, error));
    files_remove_scratch(g_steal_pointer(&folder));
    return done ? g_steal_pointer(&report) : NULL;
}

gboolean kernels_check_backend(const madwarp_settings *settings, GError **error)
{
    const char *backend = settings->of[MADWARP_KEY_BACKEND].value;
    g_autoptr(GArray) variants =
        codelet_variants(g_str_equal(backend, "fortran") ? NULL : backend, NULL, error);
    return variants != NULL;
}

/* The stamp is made before the sources are read, and is written last. */
GKeyFile *kernels_plan_ahead(const directory *source, const char *output, GError **error)
{
    g_autofree char *folder = g_build_filename(output, PLANNED, NULL);
    g_autofree char *stamp_path = g_build_filename(folder, STAMP_FILE, NULL);
    g_autoptr(GKeyFile) stamp = stamp_of_directory(source);
    g_autoptr(GKeyFile) report = files_remove(stamp_path, error) && files_remove(folder, error)
                                     ? translate(source, folder, &(const kernels_options){0}, NULL, error)
                                     : NULL;
    return report && g_key_file_save_to_file(stamp, stamp_path, error) ? g_steal_pointer(&report) : NULL;
}

GKeyFile *kernels_build_planned(const directory *source, const char *output, const kernels_options *options,
                                GKeyFile *stamp, GError **error)
{
    g_autofree char *folder = g_build_filename(output, PLANNED, NULL);
    g_autofree char *stamp_path = g_build_filename(folder, STAMP_FILE, NULL);
    g_autofree char *report_path = g_build_filename(folder, KERNELS_REPORT, NULL);
    g_autofree char *present = g_key_file_to_data(stamp, NULL, NULL), *planned = NULL;
    g_autoptr(GKeyFile) report = g_key_file_new();
    const gboolean is_planned = g_file_get_contents(stamp_path, &planned, NULL, NULL) &&
                                g_str_equal(planned, present) && g_remove(stamp_path) == 0 &&
                                g_key_file_load_from_file(report, report_path, G_KEY_FILE_NONE, NULL);
    g_autoptr(GArray) variants =
        is_planned ? codelet_variants(options->backends, options->precisions, error) : NULL;
    const gboolean done = variants && compile(source, folder, variants, output, error);
    return !is_planned ? kernels_build(source, output, options, error)
           : done      ? g_steal_pointer(&report)
                       : NULL;
}

void kernels_forget_plans(const char *output)
{
    files_remove_scratch(g_build_filename(output, PLANNED, NULL));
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
