/* `madwarp bench`: times every subprocess's kernels beside the directory's own Fortran. */
#include "cli/check/job_pairs.h"
#include "cli/check/timings.h"
#include "cli/commands/command.h"
#include "cli/commands/formats/json.h"
#include "cli/support/progress.h"

static void print_table(const subprocess *of, const timings *timed)
{
    g_print("%s, beside %s\n", of->name, timed->reference);
    if (timed->refusal)
        g_print("  stays in Fortran: %s\n", timed->refusal);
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

static void add_object(JsonBuilder *json, const subprocess *of, const timings *timed, int sde_strategy)
{
    const timing *chosen = &timed->of[timed->chosen];
    json_builder_begin_object(json);
    put_text(json, "subprocess", of->name);
    put_text(json, "backend", chosen->backend);
    put_text(json, "precision", chosen->precision);
    put_text(json, "reference", timed->reference);
    if (timed->refusal)
        put_text(json, "reason", timed->refusal);
    else
        put_integer(json, "flops_per_event", chosen->flops);
    put_integer(json, "sde_strategy", sde_strategy);
    put_real(json, "events_per_second", chosen->rate);
    put_real(json, "fortran_events_per_second", timed->of[0].rate);
    put_array(json, "timings");
    for (const timing *one = timed->of + 1; one < timed->of + timed->count; one++) {
        json_builder_begin_object(json);
        put_text(json, "backend", one->backend);
        put_text(json, "precision", one->precision);
        put_real(json, "events_per_second", one->rate);
        json_builder_end_object(json);
    }
    json_builder_end_object(json_builder_end_array(json));
}

static gboolean print_subprocesses(const harness *programs, const timing_options *options, gboolean as_json,
                                   GError **error)
{
    const GPtrArray *subprocesses = programs->source->subprocesses;
    g_autoptr(JsonBuilder) json = json_builder_begin_array(json_builder_new());
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        progress_show(i + 1, subprocesses->len, "timing %s", next->name);
        g_auto(timings) timed = {0};
        const gboolean done = timings_measure(programs, next, options, &timed, error);
        progress_clear();
        if (!done)
            return FALSE;
        if (as_json)
            add_object(json, next, &timed, options->sde_strategy);
        else
            print_table(next, &timed);
    }
    if (as_json)
        print_json(json_builder_end_array(json));
    else
        g_print("* is what `auto` picks. Channel weights are those of sde_strategy=%d.\n",
                options->sde_strategy);
    return TRUE;
}

int bench_command(int argc, char **argv, GError **error)
{
    g_auto(harness_options) shared = {0};
    timing_options options = {.seconds = 0.5};
    gboolean jobs = FALSE, as_json = FALSE;
    const GOptionEntry own[] = {
        {"jobs", 0, 0, G_OPTION_ARG_NONE, &jobs, "Time whole madevent jobs instead", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON: an array with one object a subprocess",
         NULL},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds, "Time each backend this long (default 0.5)",
         "S"},
        {"batch", 0, 0, G_OPTION_ARG_INT, &options.batch,
         "Give the kernels this many events a call (default: up to --points)", "N"},
        {"sde-strategy", 0, 0, G_OPTION_ARG_INT, &options.sde_strategy,
         "The kind of channel weights: 1 or 2 (default: the run_card's)", "N"},
        {0}};
    g_autofree GOptionEntry *entries = command_harness_entries(&shared, own);
    const char *path = command_parse(
        argc, argv,
        "Times every subprocess's kernels beside DIR's own Fortran, on one core. DIR is only read.", entries,
        error);
    if (!path || !timing_options_check(&options, error))
        return 0;
    if (jobs)
        return !(job_pairs_prepare(&shared, error) && bench_print_jobs(path, as_json, error));
    g_autoptr(harness) programs = harness_open(path, &shared, TRUE, error);
    return !(programs &&
             (options.sde_strategy || timing_options_take_card_strategy(&options, programs->source, error)) &&
             print_subprocesses(programs, &options, as_json, error));
}
