/* `madwarp bench`: times every subprocess's kernels beside the directory's own Fortran. */
#include "cli/commands/bench.h"

#include "cli/check/job_pairs.h"
#include "cli/support/json.h"
#include "cli/support/progress.h"
#include "vector_inc/settings.h"

enum { MOST_BATCH = 1 << 22 };

typedef struct bench_options {
    gboolean json;
    double seconds;
    int batch;
    int sde_strategy;
} bench_options;

typedef struct timing {
    char backend[96];
    char precision[16];
    double rate;
    gint64 flops;
    gboolean is_automatic;
} timing;

/* The Fortran's timing comes first. `chosen` is the one that a job would use, in the first precision. */
typedef struct timings {
    timing *of;
    guint count;
    guint chosen;
} timings;

/* The lines are those that cli/check/program/modes.h describes. */
static timings read_timings(const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    timings read = {.of = g_new0(timing, g_strv_length(lines) + 1)};
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        if (g_strv_length(words) < 5)
            continue;
        timing *one = &read.of[read.count];
        g_strlcpy(one->backend, words[1], sizeof one->backend);
        g_strlcpy(one->precision, words[2], sizeof one->precision);
        one->rate = g_ascii_strtod(words[3], NULL);
        one->flops = g_ascii_strtoll(words[4], NULL, 10);
        one->is_automatic = words[5] != NULL;
        if (read.count == 1 || (one->is_automatic && g_str_equal(one->precision, read.of[1].precision)))
            read.chosen = read.count;
        read.count++;
    }
    return read;
}

static void print_table(const subprocess *of, const char *reference, const char *refusal,
                        const timings *timed)
{
    g_print("%s, beside %s\n", of->name, reference);
    if (refusal)
        g_print("  stays in Fortran: %s\n", refusal);
    if (timed->of[0].rate == 0) {
        g_print("  the param_card's masses leave it no phase space\n");
        return;
    }
    g_print("  %-10s %-9s %10s %9s %12s\n", "backend", "precision", "events/s", "speed-up", "flops/event");
    for (const timing *one = timed->of; one < timed->of + timed->count; one++) {
        g_print("  %-10s %-9s %10.3e %9.2f", one->backend, one->precision, one->rate,
                one->rate / timed->of[0].rate);
        if (one != timed->of)
            g_print(" %12" G_GINT64_FORMAT "%s", one->flops, one->is_automatic ? "  *" : "");
        g_print("\n");
    }
}

static void append_member(GString *json, const char *name, const char *text)
{
    json_append_text(json, "    ", name);
    json_append_text(json, ": ", text);
    g_string_append(json, ",\n");
}

static void append_object(GString *json, const subprocess *of, const char *reference, const char *refusal,
                          const timings *timed, int sde_strategy)
{
    const timing *chosen = &timed->of[timed->chosen];
    g_string_append(json, json->len ? ",\n  {\n" : "  {\n");
    append_member(json, "subprocess", of->name);
    append_member(json, "backend", chosen->backend);
    append_member(json, "precision", chosen->precision);
    append_member(json, "reference", reference);
    if (refusal)
        append_member(json, "reason", refusal);
    else
        g_string_append_printf(json, "    \"flops_per_event\": %" G_GINT64_FORMAT ",\n", chosen->flops);
    g_string_append_printf(json,
                           "    \"sde_strategy\": %d,\n    \"events_per_second\": %g,\n"
                           "    \"fortran_events_per_second\": %g,\n    \"timings\": [",
                           sde_strategy, chosen->rate, timed->of[0].rate);
    for (const timing *one = timed->of + 1; one < timed->of + timed->count; one++)
        g_string_append_printf(
            json, "%s\n      {\"backend\": \"%s\", \"precision\": \"%s\", \"events_per_second\": %g}",
            one > timed->of + 1 ? "," : "", one->backend, one->precision, one->rate);
    g_string_append(json, "]\n  }");
}

static gboolean bench_subprocess(const harness *programs, guint index, const bench_options *options,
                                 GString *json, GError **error)
{
    const subprocess *of = programs->source->subprocesses->pdata[index];
    g_autofree char *seconds = g_strdup_printf("--seconds=%g", options->seconds);
    g_autofree char *batch = g_strdup_printf("--batch=%d", options->batch);
    g_autofree char *strategy = g_strdup_printf("--sde-strategy=%d", options->sde_strategy);
    const char *const rest[] = {seconds, batch, strategy, NULL};
    progress_show(index + 1, programs->source->subprocesses->len, "timing %s", of->name);
    g_autofree char *reference = harness_build(programs, of, error);
    g_autofree char *output = reference ? harness_run(programs, of, "bench", rest, error) : NULL;
    progress_clear();
    if (!output)
        return FALSE;
    g_autofree char *refusal = harness_refusal(programs, of);
    timings timed = read_timings(output);
    if (options->json)
        append_object(json, of, reference, refusal, &timed, options->sde_strategy);
    else
        print_table(of, reference, refusal, &timed);
    g_free(timed.of);
    return TRUE;
}

static gboolean check_options(const bench_options *options, GError **error)
{
    if (!(options->seconds > 0 && options->seconds <= 3600))
        return command_fail(error, "--seconds=%g is out of range: use more than 0, up to 3600",
                            options->seconds);
    if (options->batch < 0 || options->batch > MOST_BATCH)
        return command_fail(error, "--batch=%d is out of range: use 1 to %d", options->batch, MOST_BATCH);
    return (options->sde_strategy >= 0 && options->sde_strategy <= 2) ||
           command_fail(error, "--sde-strategy=%d is not a strategy: use 1 or 2", options->sde_strategy);
}

static gboolean take_card_strategy(bench_options *options, const directory *source, GError **error)
{
    g_autofree char *card = g_build_filename(source->path, "Cards", "run_card.dat", NULL);
    madwarp_settings settings;
    madwarp_error problem;
    madwarp_settings_init(&settings);
    if (madwarp_settings_read_card(&settings, card, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    options->sde_strategy = settings.has_second_strategy ? 2 : 1;
    return TRUE;
}

int bench_command(int argc, char **argv, GError **error)
{
    g_auto(harness_options) shared = {0};
    bench_options options = {.seconds = 0.5};
    gboolean jobs = FALSE;
    const GOptionEntry own[] = {
        {"jobs", 0, 0, G_OPTION_ARG_NONE, &jobs, "Time whole madevent jobs instead", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print JSON: an array with one object a subprocess",
         NULL},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds, "Time each backend this long (default 0.5)",
         "S"},
        {"batch", 0, 0, G_OPTION_ARG_INT, &options.batch,
         "Give the kernels this many events a call (default: up to --points)", "N"},
        {"sde-strategy", 0, 0, G_OPTION_ARG_INT, &options.sde_strategy,
         "The kind of channel weights: 1 or 2 (default: the run_card's)", "N"},
        {0}};
    g_autofree GOptionEntry *entries = harness_option_entries(&shared, own);
    const char *path = command_parse(
        argc, argv,
        "Times every subprocess's kernels beside DIR's own Fortran, on one core. DIR is only read.", entries,
        error);
    if (!path || !check_options(&options, error))
        return 0;
    if (jobs)
        return !(job_pairs_prepare(&shared, error) && job_pairs_bench(path, options.json, error));
    g_autoptr(harness) programs = harness_open(path, &shared, TRUE, error);
    if (programs && !options.sde_strategy && !take_card_strategy(&options, programs->source, error))
        return 0;
    g_autoptr(GString) json = g_string_new("");
    for (guint i = 0; programs && i < programs->source->subprocesses->len; i++)
        if (!bench_subprocess(programs, i, &options, json, error))
            return 0;
    if (programs && options.json)
        g_print("[\n%s\n]\n", json->str);
    else if (programs)
        g_print("* is what `auto` picks. Channel weights are those of sde_strategy=%d.\n",
                options.sde_strategy);
    return 0;
}
