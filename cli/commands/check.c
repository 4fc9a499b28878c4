/* `madwarp check`: compares every subprocess's kernels with the directory's own Fortran, and prints TAP. */
#include "cli/check/job_pairs.h"
#include "cli/commands/command.h"
#include "cli/support/progress.h"

#include <string.h>

/* Each program's own TAP has no numbers, and a plan of its own. */
static void print_program_results(tap *tests, const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "ok - ") || g_str_has_prefix(*line, "not ok - "))
            tap_report(tests, **line == 'o', strchr(*line, '-') + 2);
        else if (**line == '#')
            g_print("%s\n", *line);
}

static gboolean check_subprocess(const harness *programs, guint index, tap *tests, GError **error)
{
    const subprocess *of = programs->source->subprocesses->pdata[index];
    g_autofree char *refusal = harness_refusal(programs, of);
    if (refusal) {
        g_autofree char *skip = g_strdup_printf("%s # SKIP stays in Fortran: %s", of->name, refusal);
        tap_report(tests, TRUE, skip);
        return TRUE;
    }
    progress_show(index + 1, programs->source->subprocesses->len, "checking %s", of->name);
    g_autofree char *reference = harness_build(programs, of, error);
    g_autofree char *output =
        reference ? harness_run(programs, of, "check", (const char *[]){NULL}, error) : NULL;
    progress_clear();
    if (!output)
        return FALSE;
    g_print("# %s against %s\n", of->name, reference);
    print_program_results(tests, output);
    return TRUE;
}

gboolean check_print_events(const job_copy *copy, tap *tests, GError **error)
{
    if (!job_pairs_check_settings(copy, error))
        return FALSE;
    for (guint i = 0; i < copy->channels->len; i++) {
        const job_channel *channel = &g_array_index(copy->channels, job_channel, i);
        progress_show(i + 1, copy->channels->len, "comparing events");
        g_auto(job_comparison) found = {0};
        if (!job_pairs_compare(copy, channel, &found, error))
            return FALSE;
        g_autofree char *outcome = found.difference ? g_strconcat(": ", found.difference, NULL)
                                   : found.fallback ? g_strconcat(" # SKIP ", found.fallback, NULL)
                                                    : g_strdup("");
        g_autofree char *description =
            g_strdup_printf("%s channel %s gives stock's events%s", channel->group, channel->name, outcome);
        tap_report(tests, !found.difference, description);
    }
    return TRUE;
}

int check_command(int argc, char **argv, GError **error)
{
    g_auto(harness_options) options = {0};
    gboolean events = FALSE, all_channels = FALSE;
    const GOptionEntry own[] = {{"events", 0, 0, G_OPTION_ARG_NONE, &events,
                                 "Also compare the events of short jobs with stock's, from the same seed",
                                 NULL},
                                {"all-channels", 0, 0, G_OPTION_ARG_NONE, &all_channels,
                                 "The same, in every channel and not only the leading ones", NULL},
                                {0}};
    g_autofree GOptionEntry *entries = command_harness_entries(&options, own);
    const char *path =
        command_parse(argc, argv,
                      "Compares every subprocess's kernels with DIR's own Fortran, point by point.\n"
                      "Prints TAP, and exits with status 1 on a mismatch. DIR is only read.",
                      entries, error);
    events |= all_channels;
    if (!path || (events && !job_pairs_prepare(&options, error)))
        return 0;
    g_autoptr(harness) programs = harness_open(path, &options, FALSE, error);
    if (!programs)
        return 0;
    if (programs->defaulted->len)
        g_print("# the param_card has no number for these, so they take their defaults:%s\n",
                programs->defaulted->str);
    tap tests = {0};
    for (guint i = 0; i < programs->source->subprocesses->len; i++)
        if (!check_subprocess(programs, i, &tests, error))
            return 0;
    g_autoptr(job_copy) copy =
        events ? job_copy_open(path, all_channels ? JOB_COPY_ALL_CHANNELS : 0, error) : NULL;
    if (events && !(copy && check_print_events(copy, &tests, error)))
        return 0;
    tap_finish(&tests);
    return tests.failures > 0;
}
