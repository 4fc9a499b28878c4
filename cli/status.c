/* `madwarp status`: what a directory's next launch will use, and what its last one did. */
#include "cli/status.h"

#include "backends/simd/simd.h"

#include "cli/json.h"
#include "cli/kernels.h"
#include "cli/link/linking.h"
#include "cli/link/sources.h"
#include "cli/phases.h"
#include "fortran_iface/host.h"

#include <stdio.h>
#include <string.h>

typedef struct last_run {
    long jobs, on_kernels, in_fortran;
    GPtrArray *remarks; /* each distinct line that names a backend, a fallback or a failure */
    phase_totals phases;
} last_run;

/* What `auto` comes to on this machine's processor. */
static const char *backend_in_force(const madwarp_settings *settings)
{
    const gboolean chooses = madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "auto") ||
                             madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "cpp");
    return chooses ? linking_best_instruction_set() : settings->of[MADWARP_KEY_BACKEND].value;
}

/* It is no error yet, because jobs may run on other machines. */
static gboolean processor_lacks(const char *name)
{
    for (const instruction_set *set = simd_instruction_sets; set->is_available; set++)
        if (g_str_equal(set->backends[0]->name, name))
            return !set->is_available();
    return FALSE;
}

void status_print_subprocesses(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings)
{
    const GPtrArray *subprocesses = place->source->subprocesses;
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        g_autofree char *reason = g_key_file_get_string(kernels, next->name, "reason", NULL);
        if (reason)
            g_print("  %-24s stays in Fortran: %s\n", next->name, reason);
        else
            g_print("  %-24s matrix element on %s\n", next->name, backend_in_force(settings));
    }
    if (processor_lacks(backend_in_force(settings)))
        g_print("This processor lacks %s, so jobs on it will stop: use the backend auto.\n",
                backend_in_force(settings));
}

/* Jobs without a shared disk cannot reach the record, but MadGraph brings back some of their logs. */
static void add_job_logs(const attachment *place, const char *run, GPtrArray *paths)
{
    for (guint i = 0; i < place->source->groups->len; i++) {
        g_autoptr(GPtrArray) folders = sources_find(place, place->source->groups->pdata[i], "P/G*");
        for (guint k = 0; k < folders->len; k++) {
            g_autofree char *path = g_strconcat(folders->pdata[k], "/", run, "_log.txt", NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
}

GPtrArray *status_last_logs(const attachment *place)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *link = g_build_filename(place->source->path, MADWARP_RECORD_LINK, NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    if (target && g_file_test(link, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, g_canonicalize_filename(target, place->home));
    g_autofree char *record = NULL;
    if (paths->len && g_file_get_contents(link, &record, NULL, NULL) && !strstr(record, "\njob ")) {
        g_autofree char *folder = g_path_get_dirname(target), *run = g_path_get_basename(folder);
        add_job_logs(place, run, paths);
    }
    return paths;
}

static void read_line(last_run *run, const char *line)
{
    const char *const remarks[] = {"madwarp: version ", "madwarp: fallback: ", "madwarp: unbatched: ",
                                   "madwarp: stock: ", "madwarp: stopped: "};
    char *end = NULL;
    const long count = g_str_has_prefix(line, "madwarp: ") ? strtol(strchr(line, ' '), &end, 10) : 0;
    if (end && g_str_has_prefix(end, " matrix elements on kernels, ")) {
        run->jobs++;
        run->on_kernels += count;
        run->in_fortran += strtol(strchr(end, ',') + 1, NULL, 10);
    }
    phases_add_line(&run->phases, line);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (g_str_has_prefix(line, remarks[i]) &&
            !g_ptr_array_find_with_equal_func(run->remarks, strchr(line, ' ') + 1, g_str_equal, NULL))
            g_ptr_array_add(run->remarks, g_strdup(strchr(line, ' ') + 1));
}

static last_run read_last_run(const GPtrArray *logs)
{
    last_run run = {.remarks = g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < logs->len; i++) {
        g_autofree char *text = NULL;
        g_file_get_contents(logs->pdata[i], &text, NULL, NULL);
        for (char *rest = text; rest;)
            read_line(&run, strsep(&rest, "\n"));
    }
    return run;
}

/* What each P directory's last build decided about features whose source is not a known one. */
static GPtrArray *read_verdicts(const attachment *place)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < place->source->groups->len; i++) {
        const char *group = place->source->groups->pdata[i];
        g_autofree char *path = attachment_group_path(place, group, ATTACHMENT_WORK "/" LINKING_VERDICTS);
        g_autoptr(GKeyFile) verdicts = g_key_file_new();
        g_key_file_load_from_file(verdicts, path, G_KEY_FILE_NONE, NULL);
        for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++) {
            const char *name = madwarp_feature_name(feature);
            g_autofree char *reason = g_key_file_get_string(verdicts, name, "reason", NULL);
            g_autofree char *unknown = g_key_file_get_string(verdicts, name, "unknown", NULL);
            if (reason)
                g_ptr_array_add(lines, g_strdup_printf("%s: %s is off: %s", group, name, reason));
            else if (unknown)
                g_ptr_array_add(lines,
                                g_strdup_printf("%s: %s passed a trial with edited or unknown source (%s)",
                                                group, name, unknown));
        }
    }
    return lines;
}

static void print_lines(const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        g_print("  %s\n", (const char *)lines->pdata[i]);
}

static void print_text(const attachment *place, const madwarp_settings *settings, GKeyFile *kernels)
{
    g_autofree char *version = g_key_file_get_string(place->record, "attach", "version", NULL);
    if (place->is_attached)
        g_print("Attached by madwarp %s%s.\n", version, attachment_is_static(place) ? ", with --static" : "");
    else
        g_print("Not attached: launches run stock MadGraph. This is what `madwarp attach` would give.\n");
    g_print("\nSettings\n");
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        g_print("  %-24s %-10s %s\n", madwarp_settings_name(key), settings->of[key].value,
                settings->of[key].origin);
    g_print("\nSubprocesses\n");
    status_print_subprocesses(place, kernels, settings);
    g_autoptr(GPtrArray) verdicts = read_verdicts(place), logs = status_last_logs(place);
    print_lines(verdicts);
    if (logs->len == 0)
        return;
    const last_run run = read_last_run(logs);
    g_print("\nLast run, from %s\n  %ld jobs: %ld matrix elements on kernels, %ld in Fortran\n",
            (const char *)logs->pdata[0], run.jobs, run.on_kernels, run.in_fortran);
    print_lines(run.remarks);
    phases_print(&run.phases);
    g_ptr_array_unref(run.remarks);
}

static void append_lines(GString *json, const char *before, const GPtrArray *lines)
{
    g_string_append_printf(json, "%s[", before);
    for (guint i = 0; i < lines->len; i++)
        json_append_text(json, i ? ", " : "", lines->pdata[i]);
    g_string_append_c(json, ']');
}

static void print_json(const attachment *place, const madwarp_settings *settings, GKeyFile *kernels)
{
    g_autoptr(GString) json = g_string_new("");
    g_string_append_printf(json, "{\n  \"attached\": %s,\n  \"static\": %s,\n  \"settings\": {",
                           place->is_attached ? "true" : "false",
                           attachment_is_static(place) ? "true" : "false");
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        json_append_text(json, key ? "},\n    " : "\n    ", madwarp_settings_name(key));
        json_append_text(json, ": {\"value\": ", settings->of[key].value);
        json_append_text(json, ", \"origin\": ", settings->of[key].origin);
    }
    g_string_append(json, "}},\n  \"subprocesses\": [");
    for (guint i = 0; i < place->source->subprocesses->len; i++) {
        const subprocess *next = place->source->subprocesses->pdata[i];
        g_autofree char *reason = g_key_file_get_string(kernels, next->name, "reason", NULL);
        json_append_text(json, i ? "},\n    {\"subprocess\": " : "\n    {\"subprocess\": ", next->name);
        json_append_text(json, ", \"backend\": ", reason ? "fortran" : backend_in_force(settings));
        if (reason)
            json_append_text(json, ", \"reason\": ", reason);
    }
    g_autoptr(GPtrArray) verdicts = read_verdicts(place), logs = status_last_logs(place);
    const last_run run = read_last_run(logs);
    append_lines(json, "}],\n  \"verdicts\": ", verdicts);
    g_string_append_printf(json,
                           ",\n  \"last_run\": {\"jobs\": %ld, \"on_kernels\": %ld, \"in_fortran\": %ld",
                           run.jobs, run.on_kernels, run.in_fortran);
    append_lines(json, ", \"remarks\": ", run.remarks);
    g_string_append(json, "},\n  \"phases\": ");
    phases_append_json(json, &run.phases);
    g_ptr_array_unref(run.remarks);
    g_print("%s\n}\n", json->str);
}

int status_command(int argc, char **argv, GError **error)
{
    gboolean json = FALSE;
    const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
                                    {0}};
    const char *path = command_parse(
        argc, argv, "Shows DIR's settings, what runs on which backend, and what its last run did.", entries,
        error);
    g_autoptr(attachment) place = path ? attachment_open(path, error) : NULL;
    madwarp_settings built, in_force;
    if (!place || !attachment_settings(place, &built, &in_force, error))
        return 0;
    g_autoptr(GKeyFile) kernels = kernels_build(place->source, NULL, NULL, error);
    if (kernels)
        (json ? print_json : print_text)(place, &in_force, kernels);
    return 0;
}
