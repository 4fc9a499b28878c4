/* `madwarp status`: what a directory's next launch will use, and what its last one did. */
#include "cli/status.h"

#include "cli/json.h"
#include "cli/kernels.h"
#include "cli/last_run.h"
#include "cli/link/linking.h"
#include "cli/processor.h"

/* What `auto` comes to on this machine's processor. */
static const char *backend_in_force(const madwarp_settings *settings)
{
    const gboolean chooses = madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "auto") ||
                             madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "cpp");
    return chooses ? processor_best_backend() : settings->of[MADWARP_KEY_BACKEND].value;
}

void status_print_subprocesses(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings)
{
    const GPtrArray *subprocesses = place->source->subprocesses;
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        g_autofree char *reason = kernels_refusal(kernels, next);
        if (reason)
            g_print("  %-24s stays in Fortran: %s\n", next->name, reason);
        else
            g_print("  %-24s matrix element on %s\n", next->name, backend_in_force(settings));
    }
    /* It is no error yet, because jobs may run on other machines. */
    if (processor_lacks(backend_in_force(settings)))
        g_print("This processor lacks %s, so jobs on it will stop: use the backend auto.\n",
                backend_in_force(settings));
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
    g_autoptr(GPtrArray) verdicts = read_verdicts(place);
    g_auto(last_run) run = last_run_read(place);
    print_lines(verdicts);
    if (run.logs->len == 0)
        return;
    g_print("\nLast run, from %s\n  %ld jobs: %ld matrix elements on kernels, %ld in Fortran\n",
            (const char *)run.logs->pdata[0], run.jobs, run.on_kernels, run.in_fortran);
    print_lines(run.remarks);
    phases_print(&run.phases);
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
    g_autofree char *version = g_key_file_get_string(place->record, "attach", "version", NULL);
    json_append_text(json, "{\n  \"version\": ", version ? version : "");
    g_string_append_printf(json, ",\n  \"attached\": %s,\n  \"static\": %s,\n  \"settings\": {",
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
        g_autofree char *reason = kernels_refusal(kernels, next);
        json_append_text(json, i ? "},\n    {\"subprocess\": " : "\n    {\"subprocess\": ", next->name);
        json_append_text(json, ", \"backend\": ", reason ? "fortran" : backend_in_force(settings));
        if (reason)
            json_append_text(json, ", \"reason\": ", reason);
    }
    g_autoptr(GPtrArray) verdicts = read_verdicts(place);
    g_auto(last_run) run = last_run_read(place);
    append_lines(json, "}],\n  \"verdicts\": ", verdicts);
    g_string_append_printf(json,
                           ",\n  \"last_run\": {\"jobs\": %ld, \"on_kernels\": %ld, \"in_fortran\": %ld",
                           run.jobs, run.on_kernels, run.in_fortran);
    append_lines(json, ", \"remarks\": ", run.remarks);
    g_string_append(json, "},\n  \"phases\": ");
    phases_append_json(json, &run.phases);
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
    /* An attached directory builds with its own copy of madwarp, which may have other backends than this one.
     */
    g_autoptr(GKeyFile) kernels = place->is_attached ? kernels_build(place->source, NULL, NULL, error)
                                                     : kernels_foresee(place->source, &in_force, error);
    if (kernels)
        (json ? print_json : print_text)(place, &in_force, kernels);
    return 0;
}
