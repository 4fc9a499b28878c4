/* `madwarp status`: what a directory's next launch will use, and what its last one did. */
#include "cli/commands/status.h"

#include "cli/kernels/kernels.h"
#include "cli/kernels/processor.h"
#include "cli/runs/last_run.h"
#include "cli/support/json.h"
#include "cli/trust/forecast.h"

#include <glib/gstdio.h>

/* What `auto` comes to on this machine's processor. */
static const char *backend_in_force(const madwarp_settings *settings)
{
    const gboolean chooses = madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "auto") ||
                             madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "cpp");
    return chooses ? processor_best_backend() : settings->of[MADWARP_KEY_BACKEND].value;
}

/* What the next build will find, or the last one has found: only objects show some things, such as the
 * compiler's options. */
typedef struct outlook {
    GHashTable *refusals; /* from a subprocess to why it stays in Fortran */
    GPtrArray *lines;     /* about everything else */
} outlook;

static void outlook_clear(outlook *self)
{
    g_hash_table_unref(self->refusals);
    g_ptr_array_unref(self->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outlook, outlook_clear)

/* Takes over `reason`. */
static void add_last_reason(GKeyFile *verdicts, const char *name, char *reason)
{
    g_autofree char *owned = reason;
    verdicts_refuse(verdicts, name, owned ? g_strconcat("in the last build, ", owned, NULL) : NULL);
}

/* A build from before the last attach knew neither this release nor what the user has accepted since. */
static void add_last_build(const attachment *place, const char *group, GKeyFile *verdicts)
{
    g_autofree char *path = attachment_group_path(place, group, ATTACHMENT_WORK "/" VERDICTS_FILE);
    g_autofree char *record = g_build_filename(place->home, ATTACHMENT_RECORD, NULL);
    g_autoptr(GKeyFile) last = g_key_file_new();
    GStatBuf built, attached;
    if (g_stat(path, &built) != 0 || g_stat(record, &attached) != 0 || built.st_mtime < attached.st_mtime ||
        (built.st_mtime == attached.st_mtime && built.st_mtim.tv_nsec < attached.st_mtim.tv_nsec))
        return;
    g_key_file_load_from_file(last, path, G_KEY_FILE_NONE, NULL);
    g_auto(GStrv) names = g_key_file_get_keys(last, "off", NULL, NULL);
    for (char **name = names; name && *name; name++)
        add_last_reason(verdicts, *name, verdicts_reason(last, *name));
}

/* Nothing can be built without sources, so the programs stay as they were linked. */
static void describe_programs(const attachment *place, const madwarp_settings *settings, GPtrArray *lines)
{
    for (guint i = 0; i < place->source->groups->len; i++) {
        const char *group = place->source->groups->pdata[i];
        g_autofree char *work = attachment_group_path(place, group, ATTACHMENT_WORK);
        g_autofree char *path = g_build_filename(work, VERDICTS_FILE, NULL);
        g_autoptr(GKeyFile) verdicts = g_key_file_new();
        g_key_file_load_from_file(verdicts, path, G_KEY_FILE_NONE, NULL);
        g_ptr_array_add(lines,
                        g_strdup_printf("%s was linked %s madwarp, and its sources were cleaned", group,
                                        g_file_test(work, G_FILE_TEST_IS_DIR) ? "with" : "without"));
        g_auto(GStrv) names = g_key_file_get_keys(verdicts, "off", NULL, NULL);
        for (char **name = names; name && *name; name++) {
            g_autofree char *reason = verdicts_reason(verdicts, *name);
            if (**name == *group)
                g_ptr_array_add(lines, g_strdup_printf("%s stays in Fortran: %s (%s)", *name, reason,
                                                       verdicts_kernel_cost));
        }
        verdicts_describe(verdicts, settings, lines);
    }
}

/* Without `kernels`, for a directory whose sources were cleaned. */
static outlook outlook_of(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings)
{
    outlook self = {g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new_with_free_func(g_free)};
    if (!kernels) {
        describe_programs(place, settings, self.lines);
        return self;
    }
    g_autoptr(GPtrArray) foreseen = forecast_verdicts(place, kernels);
    for (guint i = 0; i < foreseen->len; i++) {
        const char *group = place->source->groups->pdata[i];
        GKeyFile *verdicts = foreseen->pdata[i];
        add_last_build(place, group, verdicts);
        g_autoptr(GPtrArray) subprocesses = directory_subprocesses(place->source, group);
        for (guint k = 0; k < subprocesses->len; k++)
            g_hash_table_insert(
                self.refusals, subprocesses->pdata[k],
                verdicts_reason(verdicts, ((const subprocess *)subprocesses->pdata[k])->name));
        if (g_key_file_has_key(place->record, ATTACHMENT_TRUST, group, NULL))
            g_ptr_array_add(
                self.lines,
                g_strdup_printf(g_key_file_get_boolean(verdicts, "sources", "trusted", NULL)
                                    ? "%s: its sources were accepted with `attach --trust`"
                                    : "%s: its sources have changed, so `attach --trust` no longer holds",
                                group));
        verdicts_describe(verdicts, settings, self.lines);
    }
    return self;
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

static void print_text(const attachment *place, const madwarp_settings *settings, GKeyFile *kernels)
{
    g_autofree char *version = g_key_file_get_string(place->record, "attach", "version", NULL);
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
    g_auto(last_run) run = last_run_read(place);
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
    g_auto(outlook) next_build = outlook_of(place, kernels, settings);
    for (guint i = 0; i < place->source->subprocesses->len; i++) {
        const subprocess *next = place->source->subprocesses->pdata[i];
        const char *reason = g_hash_table_lookup(next_build.refusals, next);
        json_append_text(json, i ? "},\n    {\"subprocess\": " : "\n    {\"subprocess\": ", next->name);
        json_append_text(json, ", \"backend\": ", reason ? "fortran" : backend_in_force(settings));
        if (reason)
            json_append_text(json, ", \"reason\": ", reason);
    }
    g_auto(last_run) run = last_run_read(place);
    append_lines(json, place->source->subprocesses->len ? "}],\n  \"verdicts\": " : "],\n  \"verdicts\": ",
                 next_build.lines);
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
    g_autoptr(attachment) place = path ? attachment_open_any(path, error) : NULL;
    madwarp_settings built, in_force;
    if (!place || !attachment_settings(place, &built, &in_force, error))
        return 0;
    if (place->source->cleaned_group) {
        g_ptr_array_set_size(place->source->subprocesses, 0);
        (json ? print_json : print_text)(place, &in_force, NULL);
        return 0;
    }
    /* An attached directory builds with its own copy of madwarp, which may have other backends than this one.
     */
    g_autoptr(GKeyFile) kernels = place->is_attached ? kernels_build(place->source, NULL, NULL, error)
                                                     : kernels_foresee(place->source, &in_force, error);
    if (kernels)
        (json ? print_json : print_text)(place, &in_force, kernels);
    return 0;
}
