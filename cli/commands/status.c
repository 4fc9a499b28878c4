/* `madwarp status`: what a directory's next launch will use, and what its last one did. */
#include "cli/commands/command.h"
#include "cli/commands/formats/json.h"
#include "cli/directory/attach.h"
#include "cli/kernels/kernels.h"
#include "cli/kernels/processor.h"
#include "cli/runs/last_run.h"
#include "cli/trust/outlook.h"
#include "cli/trust/verdicts.h"

#include <math.h>

static const struct {
    const char *key, *title;
} phases[] =
    {
#define PHASE(constant, key, title) {key, title},
        MADWARP_PHASES(PHASE)
#undef PHASE
},
  steps[] = {
#define STEP(key, title) {key, title},
      LAUNCH_STEPS(STEP)
#undef STEP
};

enum { BAR_WIDTH = 40 };

/* What `auto` comes to on this machine's processor. */
static const char *backend_in_force(const madwarp_settings *settings)
{
    const gboolean chooses = madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "auto") ||
                             madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "cpp");
    return chooses ? processor_best_backend() : settings->of[MADWARP_KEY_BACKEND].value;
}

static void print_lines(const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        g_print("  %s\n", (const char *)lines->pdata[i]);
}

void status_print_speed_ups(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings)
{
    g_auto(outlook) next_build = outlook_of(place, kernels, settings);
    const GPtrArray *subprocesses = place->source->subprocesses;
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        const char *reason = g_hash_table_lookup(next_build.refusals, next);
        if (reason)
            g_print("  %-24s stays in Fortran: %s (%s)\n", next->name, reason, verdicts_kernel_cost);
        else
            g_print("  %-24s matrix element on %s\n", next->name, backend_in_force(settings));
    }
    print_lines(next_build.lines);
    /* It is no error yet, because jobs may run on other machines. */
    if (processor_lacks(backend_in_force(settings)))
        g_print("This processor lacks %s, so jobs on it will stop: use the backend auto.\n",
                backend_in_force(settings));
}

static char *remark_line(const madwarp_remark *remark)
{
    return g_strconcat(madwarp_remark_heading(remark->kind), remark->text, NULL);
}

/* One bar a phase, or nothing if no job has finished. */
static void print_phases(const madwarp_summary *sum)
{
    double all = 0, most = 0;
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++) {
        all += sum->seconds[phase];
        most = MAX(most, sum->seconds[phase]);
    }
    if (all == 0)
        return;
    g_print("\nWhere its jobs spent %.2f s of CPU time\n  %-26s %11s %9s %6s\n", all, "", "calls", "seconds",
            "");
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++) {
        const double seconds = sum->seconds[phase];
        g_autofree char *bar = g_strnfill((gsize)lround(BAR_WIDTH * seconds / most), '#');
        g_autofree char *calls = g_strdup_printf("%ld", sum->calls[phase]);
        g_print("  %-26s %11s %9.2f %5.1f%% %s\n", phases[phase].title,
                phase == MADWARP_PHASE_OTHER ? "" : calls, seconds, 100 * seconds / all, bar);
    }
}

/* One bar for each step that ran, or nothing if the launch had no plugin. */
static void print_steps(const step_time *times)
{
    step_time all = {0, 0};
    double most = 0;
    for (int step = 0; step < LAUNCH_STEP_COUNT; step++) {
        all = (step_time){all.cpu + times[step].cpu, all.wall + times[step].wall};
        most = MAX(most, times[step].cpu);
    }
    if (all.cpu == 0)
        return;
    g_print("\nWhere the launch spent %.1f s of CPU time, in %.1f s\n  %-26s %11s %9s\n", all.cpu, all.wall,
            "", "elapsed", "CPU");
    for (int step = 0; step < LAUNCH_STEP_COUNT; step++) {
        g_autofree char *bar = g_strnfill((gsize)lround(BAR_WIDTH * times[step].cpu / most), '#');
        if (times[step].cpu > 0)
            g_print("  %-26s %11.2f %9.2f %5.1f%% %s\n", steps[step].title, times[step].wall, times[step].cpu,
                    100 * times[step].cpu / all.cpu, bar);
    }
}

static void print_last_run(const attachment *place)
{
    g_auto(last_run) run = last_run_read(place);
    const madwarp_summary *sum = &run.totals.sum;
    if (!run.log)
        return;
    g_print("\nLast run, from %s\n  %ld jobs: %ld matrix elements on kernels, %ld in Fortran\n", run.log,
            run.totals.jobs, sum->on_kernels, sum->in_fortran);
    for (size_t i = 0; i < sum->remark_count; i++) {
        g_autofree char *line = remark_line(&sum->remarks[i]);
        g_print("  %s\n", line);
    }
    print_steps(run.totals.steps);
    print_phases(sum);
}

static void print_as_text(const attachment *place, const madwarp_settings *settings, GKeyFile *kernels)
{
    g_autofree char *version = g_key_file_get_string(place->manifest, "attach", "version", NULL);
    if (place->is_attached)
        g_print("Attached by madwarp %s%s.\n", version, attachment_is_static(place) ? ", with --static" : "");
    else if (!kernels)
        g_print("Not attached.\n");
    else
        g_print("Not attached: launches run stock MadGraph. This is what `madwarp attach` would give.\n");
    g_print("\nSettings\n");
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        g_print("  %-24s %-10s %s\n", madwarp_settings_name(key), settings->of[key].value,
                settings->of[key].origin);
    g_print("\nSubprocesses\n");
    status_print_speed_ups(place, kernels, settings);
    print_last_run(place);
}

static void add_speed_ups(JsonBuilder *json, const attachment *place, const madwarp_settings *settings,
                          GKeyFile *kernels)
{
    g_auto(outlook) next_build = outlook_of(place, kernels, settings);
    put_array(json, "subprocesses");
    for (guint i = 0; i < place->source->subprocesses->len; i++) {
        const subprocess *next = place->source->subprocesses->pdata[i];
        const char *reason = g_hash_table_lookup(next_build.refusals, next);
        json_builder_begin_object(json);
        put_text(json, "subprocess", next->name);
        put_text(json, "backend", reason ? "fortran" : backend_in_force(settings));
        if (reason)
            put_text(json, "reason", reason);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    put_array(json, "verdicts");
    for (guint i = 0; i < next_build.lines->len; i++)
        put_text(json, NULL, next_build.lines->pdata[i]);
    json_builder_end_array(json);
}

static void add_last_run(JsonBuilder *json, const attachment *place)
{
    g_auto(last_run) run = last_run_read(place);
    const madwarp_summary *sum = &run.totals.sum;
    put_object(json, "last_run");
    put_integer(json, "jobs", run.totals.jobs);
    put_integer(json, "on_kernels", sum->on_kernels);
    put_integer(json, "in_fortran", sum->in_fortran);
    put_array(json, "remarks");
    for (size_t i = 0; i < sum->remark_count; i++) {
        g_autofree char *line = remark_line(&sum->remarks[i]);
        put_text(json, NULL, line);
    }
    json_builder_end_object(json_builder_end_array(json));
    put_object(json, "steps");
    for (int step = 0; step < LAUNCH_STEP_COUNT; step++) {
        put_object(json, steps[step].key);
        put_real(json, "cpu_seconds", run.totals.steps[step].cpu);
        put_real(json, "wall_seconds", run.totals.steps[step].wall);
        json_builder_end_object(json);
    }
    json_builder_end_object(json);
    put_object(json, "phases");
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++) {
        put_object(json, phases[phase].key);
        put_real(json, "seconds", sum->seconds[phase]);
        put_integer(json, "calls", sum->calls[phase]);
        json_builder_end_object(json);
    }
    json_builder_end_object(json);
}

static void print_as_json(const attachment *place, const madwarp_settings *settings, GKeyFile *kernels)
{
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    g_autofree char *version = g_key_file_get_string(place->manifest, "attach", "version", NULL);
    put_text(json, "version", version ? version : "");
    put_boolean(json, "attached", place->is_attached);
    put_boolean(json, "static", attachment_is_static(place));
    put_object(json, "settings");
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        put_object(json, madwarp_settings_name(key));
        put_text(json, "value", settings->of[key].value);
        put_text(json, "origin", settings->of[key].origin);
        json_builder_end_object(json);
    }
    json_builder_end_object(json);
    add_speed_ups(json, place, settings, kernels);
    add_last_run(json, place);
    print_json(json_builder_end_object(json));
}

int status_command(int argc, char **argv, GError **error)
{
    gboolean json = FALSE;
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
                                    {0}};
    const char *path = command_parse(
        argc, argv, "Shows DIR's settings, what runs on which backend, and what its last run did.", entries,
        error);
    g_autoptr(attachment) place = path ? attachment_open_any(path, error) : NULL;
    madwarp_settings built, in_force;
    if (!place || !attachment_settings(place, &built, &in_force, error))
        return 0;
    if (place->source->cleaned_group) {
        g_ptr_array_set_size(place->source->subprocesses, 0);
        (json ? print_as_json : print_as_text)(place, &in_force, NULL);
        return 0;
    }
    if (!place->is_attached && !attach_check_release(place, error))
        return 0;
    /* An attached directory builds with its own copy of madwarp, which may have other backends than this one.
     */
    g_autoptr(GKeyFile) kernels = place->is_attached || kernels_check_backend(&in_force, error)
                                      ? kernels_build(place->source, NULL, NULL, error)
                                      : NULL;
    if (kernels)
        (json ? print_as_json : print_as_text)(place, &in_force, kernels);
    return 0;
}
