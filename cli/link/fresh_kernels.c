/* Keeps a directory's kernels in step with the contents of its Fortran. One archive serves every P directory.
 * Each of them checks what all share and what is its own, and the first to find a change builds for all. */
#include "cli/kernels/kernels.h"
#include "cli/kernels/processor.h"
#include "cli/link/linking.h"
#include "cli/support/failure.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define STAMP LINKING_KERNELS "/sources.ini"

/* `--cluster`, `set run_mode 1` and the user's own configuration leave no trace in the directory. But with
 * each of them MadGraph needs the scheduler's command for submitting. A plugin's scheduler may have another.
 */
gboolean linking_may_use_cluster(void)
{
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
        g_autofree char *list = g_strconcat(linking_may_use_cluster() ? "cpp" : processor_best_backend(),
                                            g_str_equal(name, "cpp") ? NULL : ",gpu", NULL);
        name = g_intern_string(list);
    }
    return (kernels_options){.backends = name, .precisions = self->in_force.of[MADWARP_KEY_PRECISION].value};
}

/* The includes that a launch writes from the cards are left out: kernels read those values as they run. */
static char *checksum_of_files(const linking *self, const char *group, const char *patterns, const char *salt)
{
    const char *const from_cards[] = {"param_card.inc", "run_card.inc", "run.inc", "run_config.inc", NULL};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)salt, -1);
    g_autoptr(GPtrArray) paths = directory_find(self->place->source, group, patterns);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]), *text = NULL;
        gsize size;
        if (g_strv_contains(from_cards, name) || g_str_has_suffix(name, "_optim.f") ||
            !g_file_get_contents(paths->pdata[i], &text, &size, NULL))
            continue;
        g_checksum_update(checksum, (const guchar *)name, -1);
        g_checksum_update(checksum, (const guchar *)text, (gssize)size + 1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static char *checksum_of_group(const linking *self, const char *group, const char *shared)
{
    return checksum_of_files(self, group, "P/matrix*.f P/template_matrix*.f P/genps.f P/*.inc", shared);
}

static GKeyFile *load(const char *path)
{
    GKeyFile *file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    return file;
}

/* The stamp is made before the sources are read, and is missing while the archive changes. */
static gboolean rebuild(linking *self, const kernels_options *options, const char *shared, GError **error)
{
    const directory *source = self->place->source;
    g_autoptr(GKeyFile) stamp = g_key_file_new();
    for (guint i = 0; i < source->groups->len; i++) {
        g_autofree char *checksum = checksum_of_group(self, source->groups->pdata[i], shared);
        g_key_file_set_string(stamp, "sources", source->groups->pdata[i], checksum);
    }
    g_remove(STAMP);
    g_autofree char *output = g_canonicalize_filename(LINKING_KERNELS, NULL);
    self->kernels = kernels_build(source, output, options, error);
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
    g_autofree char *salt = g_strjoin(" ", build ? build : "", options.precisions, options.backends, NULL);
    g_autofree char *shared = checksum_of_files(self, self->group,
                                                "Source/*.inc Source/kin_functions.f Source/DHELAS/*.f "
                                                "Source/DHELAS/*.inc Source/MODEL/*.f Source/MODEL/*.inc",
                                                salt);
    g_autofree char *checksum = checksum_of_group(self, self->group, shared);

    const int lock = attachment_lock(self->place, error);
    if (lock < 0)
        return NULL;
    g_autoptr(GKeyFile) stamp = load(STAMP);
    g_autofree char *recorded = g_key_file_get_string(stamp, "sources", self->group, NULL);
    gboolean done = g_strcmp0(recorded, checksum) == 0 &&
                    g_file_test(LINKING_KERNELS "/" KERNELS_ARCHIVE, G_FILE_TEST_EXISTS) &&
                    g_file_test(LINKING_KERNELS "/" KERNELS_REPORT, G_FILE_TEST_EXISTS);
    if (done)
        self->kernels = load(LINKING_KERNELS "/" KERNELS_REPORT);
    else
        done = rebuild(self, &options, shared, error);
    close(lock);
    return done ? g_steal_pointer(&checksum) : NULL;
}
