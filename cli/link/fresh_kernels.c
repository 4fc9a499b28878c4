/* Keeps a directory's kernels in step with the contents of its Fortran. One archive serves every P directory.
 * Each of them checks what all share and what is its own, and the first to find a change builds for all. */
#include "cli/kernels/kernels.h"
#include "cli/kernels/processor.h"
#include "cli/kernels/stamp.h"
#include "cli/link/linking.h"
#include "cli/support/failure.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define STAMP LINKING_KERNELS "/" STAMP_FILE

/* The plugin knows where the jobs of the present command run. */
static gboolean jobs_run(const char *where)
{
    return g_strcmp0(g_getenv("MADWARP_NODES"), where) == 0;
}

/* `--cluster`, `set run_mode 1` and the user's own configuration leave no trace in the directory. But with
 * each of them MadGraph needs the scheduler's command for submitting. A plugin's scheduler may have another.
 */
gboolean linking_may_use_cluster(void)
{
    if (jobs_run("cluster"))
        return TRUE;
    const char *const submitters[] = {"condor_submit",      "sbatch", "qsub", "bsub", "htcaas-job-submit",
                                      "htcaas-mgjob-submit"};
    for (size_t i = 0; i < G_N_ELEMENTS(submitters); i++) {
        g_autofree char *path = g_find_program_in_path(submitters[i]);
        if (path)
            return TRUE;
    }
    g_autofree char *text = NULL;
    return g_file_get_contents("../../Cards/me5_configuration.txt", &text, NULL, NULL) &&
           g_regex_match_simple("^\\s*run_mode\\s*=\\s*1\\b", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* Jobs that go to a cluster may meet any processor. A static program cannot open a GPU's driver. */
static kernels_options wanted_kernels(const linking *self)
{
    gboolean is_static = attachment_is_static(self->place);
    if (self->built.gridpack || is_static)
        return (kernels_options){.backends = is_static ? "cpp" : "auto", .precisions = "double,mixed,single"};
    const char *name = self->in_force.of[MADWARP_KEY_BACKEND].value;
    if (!g_str_has_prefix(name, "cpp") || g_str_equal(name, "cpp")) {
        const gboolean may_travel = !jobs_run("here") && linking_may_use_cluster();
        g_autofree char *list = g_strconcat(may_travel ? "cpp" : processor_best_backend(),
                                            g_str_equal(name, "cpp") ? NULL : ",gpu", NULL);
        name = g_intern_string(list);
    }
    return (kernels_options){.backends = name, .precisions = self->in_force.of[MADWARP_KEY_PRECISION].value};
}

static GKeyFile *load(const char *path)
{
    GKeyFile *file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    return file;
}

/* The stamp is made before the sources are read, and is missing while the archive changes. */
static gboolean rebuild(linking *self, const kernels_options *options, const char *made_for, GError **error)
{
    g_autoptr(GKeyFile) stamp = stamp_of_directory(self->place->source);
    g_remove(STAMP);
    g_autofree char *output = g_canonicalize_filename(LINKING_KERNELS, NULL);
    self->kernels = kernels_build_planned(self->place->source, output, options, stamp, error);
    g_key_file_set_string(stamp, "archive", "for", made_for);
    return self->kernels && g_key_file_save_to_file(stamp, STAMP, error);
}

void linking_forget_kernels(void)
{
    g_remove(STAMP);
}

char *linking_update_kernels(linking *self, GError **error)
{
    g_clear_pointer(&self->kernels, g_key_file_unref);
    const kernels_options options = wanted_kernels(self);
    g_autofree char *build = g_key_file_get_string(self->place->manifest, "attach", "build", NULL);
    g_autofree char *made_for =
        g_strjoin(" ", build ? build : "", options.precisions, options.backends, NULL);
    g_autofree char *checksum = stamp_of_group(self->place->source, self->group);

    const int lock = attachment_lock(self->place, error);
    if (lock < 0)
        return NULL;
    g_autoptr(GKeyFile) stamp = load(STAMP);
    g_autofree char *recorded = g_key_file_get_string(stamp, STAMP_SOURCES, self->group, NULL);
    g_autofree char *recorded_for = g_key_file_get_string(stamp, "archive", "for", NULL);
    gboolean done = g_strcmp0(recorded, checksum) == 0 && g_strcmp0(recorded_for, made_for) == 0 &&
                    g_file_test(LINKING_KERNELS "/" KERNELS_ARCHIVE, G_FILE_TEST_EXISTS) &&
                    g_file_test(LINKING_KERNELS "/" KERNELS_REPORT, G_FILE_TEST_EXISTS);
    if (done)
        self->kernels = load(LINKING_KERNELS "/" KERNELS_REPORT);
    else
        done = rebuild(self, &options, made_for, error);
    kernels_forget_plans(LINKING_KERNELS);
    close(lock);
    return done ? g_strjoin(" ", checksum, made_for, NULL) : NULL;
}
