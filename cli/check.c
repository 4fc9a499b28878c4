/* `madwarp check`: compares every subprocess's kernels with the directory's own Fortran, and prints TAP. */
#include "cli/check.h"

#include "cli/job_pairs.h"
#include "cli/progress.h"

#include <string.h>

typedef struct tally {
    guint count;
    guint failures;
} tally;

static void print_result(gpointer data, gboolean passed, const char *description)
{
    tally *tests = data;
    progress_clear();
    tests->failures += !passed;
    g_print("%s %u - %s\n", passed ? "ok" : "not ok", ++tests->count, description);
}

/* Each program's own TAP has no numbers, and a plan of its own. */
static void print_program_results(tally *tests, const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "ok - ") || g_str_has_prefix(*line, "not ok - "))
            print_result(tests, **line == 'o', strchr(*line, '-') + 2);
        else if (**line == '#')
            g_print("%s\n", *line);
}

static gboolean check_subprocess(const harness *programs, guint index, tally *tests, GError **error)
{
    const subprocess *of = programs->source->subprocesses->pdata[index];
    g_autofree char *refusal = harness_refusal(programs, of);
    if (refusal) {
        g_autofree char *skip = g_strdup_printf("%s # SKIP stays in Fortran: %s", of->name, refusal);
        print_result(tests, TRUE, skip);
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

int check_command(int argc, char **argv, GError **error)
{
    g_auto(harness_options) options = {0};
    gboolean events = FALSE;
    const GOptionEntry own[] = {{"events", 0, 0, G_OPTION_ARG_NONE, &events,
                                 "Also compare the events of short jobs with stock's, from the same seed",
                                 NULL},
                                {0}};
    g_autofree GOptionEntry *entries = harness_option_entries(&options, own);
    const char *path =
        command_parse(argc, argv,
                      "Compares every subprocess's kernels with DIR's own Fortran, point by point.\n"
                      "Prints TAP, and exits with status 1 on a mismatch. DIR is only read.",
                      entries, error);
    if (!path || (events && !job_pairs_prepare(&options, error)))
        return 0;
    g_autoptr(harness) programs = harness_open(path, &options, FALSE, error);
    if (!programs)
        return 0;
    if (programs->defaulted->len)
        g_print("# the param_card has no number for these, so they take their defaults:%s\n",
                programs->defaulted->str);
    tally tests = {0};
    for (guint i = 0; i < programs->source->subprocesses->len; i++)
        if (!check_subprocess(programs, i, &tests, error))
            return 0;
    if (events && !job_pairs_check(path, print_result, &tests, error))
        return 0;
    g_print("1..%u\n", tests.count);
    return tests.failures > 0;
}
