/* Decides whether a feature may be used with source that is edited or of an unknown version: a short job with
 * that feature alone must give the same events, and the same results, as a job with none. Matrix elements
 * stay in Fortran for both. A verdict holds until that source or the physics of the run_card changes. */
#include "cli/event_files.h"
#include "cli/fortran_text.h"
#include "cli/job_run.h"
#include "cli/link/linking.h"
#include "cli/link/sources.h"
#include "cli/scratch.h"

#include <string.h>

#define TRIAL_FOLDER "madwarp_trial"

enum { POINTS = 300, ITERATIONS = 2, MOST_CHANNELS = 4, MOST_SECONDS = 300 };

static void add_run_card(GChecksum *checksum)
{
    g_autofree char *statements = fortran_text_statements("../../Source/run_card.inc");
    for (char *rest = statements; rest;) {
        const char *line = strsep(&rest, "\n");
        if (!g_str_has_prefix(line, "iseed=") && !g_str_has_prefix(line, "nevents="))
            g_checksum_update(checksum, (const guchar *)line, -1);
    }
}

/* The last bit of a momentum decides ties in the clustering, so the stand-ins that compute momenta must round
 * as the Fortran does. They know how it does on x86 without the options that let a compiler choose. */
static gboolean may_round_otherwise(void)
{
#ifdef __x86_64__
    g_autofree char *file = NULL;
    g_file_get_contents("../../Source/make_opts", &file, NULL, NULL);
    /* make_opts leaves these as they are where the environment or make's command line has them. */
    const char *flags = g_getenv("FFLAGS"), *compiler = g_getenv("FC");
    g_autofree char *options =
        g_strjoin("\n", file ? file : "", flags ? flags : "", compiler ? compiler : "", NULL);
    /* conda-forge's compilers name an old processor, which has no fused multiply-add. */
    return g_regex_match_simple(
        "^[^#\\n]*-(ffast-math|Ofast|f(unsafe|associative|reciprocal)-math|mfma|mavx512|mfpmath|"
        "march=(?!(nocona|core2|x86-64(-v2)?)(\\s|$)))",
        options, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
#else
    return TRUE;
#endif
}

/* The names of what is in doubt, or NULL. */
static char *doubts_about(const linking *self, madwarp_feature feature, GChecksum *checksum)
{
    g_autofree char *files = sources_unknown(self->place, self->group, feature, checksum);
    if (feature != MADWARP_FEATURE_run_ahead || !linking_bias_module(self))
        return g_steal_pointer(&files);
    g_autoptr(GPtrArray) modules = directory_find(self->place->source, self->group, "lib/libbias.a");
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (modules->len && g_file_get_contents(modules->pdata[0], &bytes, &size, NULL))
        g_checksum_update(checksum, (const guchar *)bytes, (gssize)size);
    return g_strjoin(", ", "the bias module", files, NULL);
}

guint64 linking_recall_verdicts(linking *self, GKeyFile *verdicts)
{
    g_autofree char *build = g_key_file_get_string(self->place->record, "attach", "build", NULL);
    guint64 untried = 0;
    for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++) {
        const char *name = madwarp_feature_name(feature);
        g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
        /* No trial can vouch for every last bit: a tie that falls the other way may be one in thousands. */
        const gboolean computes_momenta =
            feature == MADWARP_FEATURE_variables || feature == MADWARP_FEATURE_clustering;
        if (computes_momenta && !self->refusals[feature] && may_round_otherwise())
            self->refusals[feature] = g_strdup("the Fortran's compiler options let it round in its own way");
        const gboolean is_idle = feature == MADWARP_FEATURE_run_ahead &&
                                 madwarp_settings_is(&self->in_force, MADWARP_KEY_DRIVER, "madevent");
        g_autofree char *doubts =
            self->refusals[feature] || is_idle ? NULL : doubts_about(self, feature, checksum);
        g_autofree char *tried = g_key_file_get_string(verdicts, name, "checksum", NULL);
        if (doubts) {
            add_run_card(checksum);
            g_checksum_update(checksum, (const guchar *)(build ? build : ""), -1);
        }
        if (doubts && g_strcmp0(tried, g_checksum_get_string(checksum)) == 0) {
            self->refusals[feature] = g_key_file_get_string(verdicts, name, "reason", NULL);
            continue;
        }
        g_key_file_remove_group(verdicts, name, NULL);
        if (self->refusals[feature])
            g_key_file_set_string(verdicts, name, "reason", self->refusals[feature]);
        if (!doubts)
            continue;
        g_key_file_set_string(verdicts, name, "checksum", g_checksum_get_string(checksum));
        g_key_file_set_string(verdicts, name, "unknown", doubts);
        untried |= (guint64)1 << feature;
    }
    return untried;
}

/* Returns what the job left, or NULL if it failed or made no event. */
static char *outcome(const linking *self, const char *program, const char *channel, const char *nb_warp,
                     const char *standins)
{
    /* The warps of madevent's own loop keep the size that it was compiled for. */
    const gboolean own_loop = madwarp_settings_is(&self->in_force, MADWARP_KEY_DRIVER, "madevent");
    const char *const settings[] = {"MADWARP_BACKEND",
                                    "fortran",
                                    "MADWARP_WARP_SIZE",
                                    own_loop ? "auto" : "1",
                                    "MADWARP_NB_WARP",
                                    nb_warp,
                                    "MADWARP_STANDINS",
                                    standins,
                                    "MADWARP_RECORD",
                                    "/dev/null",
                                    "MADWARP_SAMPLING",
                                    "stock",
                                    NULL};
    const job_request request = {.program = program,
                                 .channel = channel,
                                 .points = POINTS,
                                 .most_iterations = ITERATIONS,
                                 .least_iterations = ITERATIONS,
                                 .accuracy = 1e-3,
                                 .nhel = self->built.nhel,
                                 .settings = settings,
                                 .most_seconds = MOST_SECONDS};
    g_autofree char *events = NULL, *results = NULL;
    if (job_run(TRIAL_FOLDER, &request, NULL) < 0 ||
        !g_file_get_contents(TRIAL_FOLDER "/events.lhe", &events, NULL, NULL) || !strstr(events, "<event"))
        return NULL;
    /* The first line has the cross-section and the counts. The rest includes the time taken. */
    if (!g_file_get_contents(TRIAL_FOLDER "/results.dat", &results, NULL, NULL))
        return NULL;
    results[strcspn(results, "\n")] = '\0';
    return g_strconcat(events, results, NULL);
}

gboolean linking_run_trials(linking *self, const char *program, guint64 features, GKeyFile *verdicts)
{
    g_auto(GStrv) channels = job_channels(".");
    g_autofree char *stock = NULL;
    const char *channel = NULL;
    for (guint i = 0; !stock && i < MOST_CHANNELS && channels[i]; i++)
        stock = outcome(self, program, channel = channels[i], "1", "none");

    gboolean all_pass = TRUE;
    for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++) {
        if (!(features >> feature & 1))
            continue;
        const char *name = madwarp_feature_name(feature);
        const gboolean is_driver = feature == MADWARP_FEATURE_run_ahead;
        g_autofree char *ours =
            stock ? outcome(self, program, channel, is_driver ? "64" : "1", is_driver ? "none" : name) : NULL;
        g_autofree char *difference = ours ? event_files_difference(stock, ours) : NULL;
        if (ours && !difference)
            continue;
        g_autofree char *doubts = g_key_file_get_string(verdicts, name, "unknown", NULL);
        self->refusals[feature] = g_strdup_printf("edited or unknown source (%s), and %s", doubts,
                                                  stock ? "a trial gave other events than stock"
                                                        : "a trial of stock gave no events");
        g_key_file_set_string(verdicts, name, "reason", self->refusals[feature]);
        all_pass = FALSE;
    }
    scratch_remove(g_strdup(TRIAL_FOLDER));
    return all_pass;
}
