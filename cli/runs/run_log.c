/* The log that a run keeps beside its events. Each job that can reach the directory adds its own lines
 * through a link in lib/madwarp, since a job does not know the run's name. */
#include "config.h"

#include "cli/runs/run_log.h"

#include "base/summary.h"
#include "cli/trust/verdicts.h"
#include "fortran_iface/host/host.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *path_in(const attachment *place, const char *relative)
{
    return g_build_filename(place->source->path, relative, NULL);
}

static gboolean is_running(const attachment *place)
{
    g_autofree char *path = path_in(place, "RunWeb");
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The plugin names the run. Without it, as under Python 2, only the page of results does, when a step starts.
 * A make that treats the cards wipes that name again. */
static char *present_run(const attachment *place)
{
    g_autofree char *path = path_in(place, "crossx.html"), *page = NULL;
    const char *named = g_getenv("MADWARP_RUN");
    if (named)
        return is_running(place) && !strchr(named, '/') ? g_strdup(named) : NULL;
    if (!is_running(place) || !g_file_get_contents(path, &page, NULL, NULL))
        return NULL;
    g_autoptr(GRegex) cell = g_regex_new("Currently Running.*?<TD[^>]*>\\s*([^\\s/<]+)\\s*</TD>",
                                         G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(cell, page, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

void run_log_follow(const attachment *place)
{
    g_autofree char *run = present_run(place), *link = path_in(place, MADWARP_RUN_LOG_LINK);
    if (!run)
        return;
    g_autofree char *folder = g_build_filename(place->source->path, "Events", run, NULL);
    g_autofree char *target = g_build_filename("../../Events", run, "madwarp.log", NULL);
    g_autofree char *before = g_file_read_link(link, NULL);
    g_mkdir_with_parents(folder, 0777);
    if (g_strcmp0(before, target) == 0)
        return;
    g_remove(link);
    if (symlink(target, link) != 0)
        g_rmdir(folder);
}

/* A survey starts by writing the first P directory's symfact.dat. */
static gboolean is_of_earlier_survey(const attachment *place, const char *log)
{
    g_autofree char *path = attachment_group_path(place, place->source->groups->pdata[0], "symfact.dat");
    GStatBuf channels, lines;
    return g_stat(path, &channels) == 0 && g_stat(log, &lines) == 0 && lines.st_mtime < channels.st_mtime;
}

/* What is off, a line each. The subprocesses that stay in Fortran go into the summary too. */
static GPtrArray *describe_losses(const attachment *place, const char *group,
                                  const madwarp_settings *settings, GKeyFile *verdicts,
                                  madwarp_summary *summary)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) subprocesses = directory_subprocesses(place->source, group);
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        g_autofree char *reason = verdicts_reason(verdicts, next->name);
        if (!reason)
            continue;
        g_autofree char *text =
            g_strdup_printf("%s stays in Fortran: %s (%s)", next->name, reason, verdicts_kernel_cost);
        madwarp_summary_remark(summary, MADWARP_REMARK_FALLBACK, text);
        g_ptr_array_add(lines, g_strconcat(madwarp_remark_heading(MADWARP_REMARK_FALLBACK), text, NULL));
    }
    verdicts_describe(verdicts, settings, lines);
    return lines;
}

/* Clears the summary. */
static void append_summary(GString *text, madwarp_summary *summary)
{
    char *line = NULL;
    size_t size;
    FILE *stream = open_memstream(&line, &size);
    if (stream) {
        madwarp_summary_write(summary, stream);
        fclose(stream);
        g_string_append(text, line);
    }
    free(line);
    madwarp_summary_clear(summary);
}

static void append_to(const char *path, const char *mode, const char *text)
{
    FILE *file = *text ? fopen(path, mode) : NULL;
    if (file) {
        fputs(text, file);
        fclose(file);
    }
}

/* MadGraph hides what a build prints. So lines that the run has not had yet also go into a notice, which the
 * next job prints on the console. */
void run_log_note_build(const attachment *place, const char *group, const madwarp_settings *settings,
                        GKeyFile *verdicts)
{
    g_autoptr(GString) text = g_string_new(""), news = g_string_new("");
    g_string_append_printf(text, "build %s\nmadwarp: built by version " PACKAGE_VERSION "\n", group);
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        g_string_append_printf(text, "madwarp: setting: %s is %s, from %s\n", madwarp_settings_name(key),
                               settings->of[key].value, settings->of[key].origin);
    if (g_key_file_get_boolean(verdicts, "sources", "trusted", NULL))
        g_string_append(text, "madwarp: trust: its sources were accepted with `attach --trust`\n");

    g_autofree char *log = path_in(place, MADWARP_RUN_LOG_LINK), *before = NULL;
    g_autofree char *notice = path_in(place, MADWARP_NOTICE);
    const gboolean starts_anew = is_of_earlier_survey(place, log);
    if (starts_anew || !g_file_get_contents(log, &before, NULL, NULL))
        before = g_strdup("");
    madwarp_summary summary = {.precision = madwarp_settings_precision(settings),
                               .sampling = settings->of[MADWARP_KEY_SAMPLING].value};
    g_autoptr(GPtrArray) losses = describe_losses(place, group, settings, verdicts, &summary);
    if (!g_getenv("MADWARP_RUN"))
        g_ptr_array_add(
            losses,
            g_strdup("this launch runs without the plugin, so only its jobs are fast: use the directory's "
                     "bin/generate_events with Python 3.7 or later, or run `madwarp plugin MG5_DIR`"));
    for (guint i = 0; i < losses->len; i++) {
        g_autofree char *line = g_strconcat("madwarp: ", losses->pdata[i], "\n", NULL);
        g_string_append(text, line);
        g_string_append(news, strstr(before, line) ? "" : line);
    }
    append_summary(text, &summary);
    if (!is_running(place) || !g_file_test(log, G_FILE_TEST_IS_SYMLINK) || strstr(before, text->str))
        return;
    if (!*before)
        g_remove(notice);
    append_to(log, starts_anew ? "w" : "a", text->str);
    append_to(notice, "a", news->str);
}

void run_log_note_failure(const attachment *place, const GError *cause)
{
    g_autofree char *path = path_in(place, "error"),
                    *text = g_strconcat("madwarp: ", cause->message, "\n", NULL);
    if (is_running(place))
        g_file_set_contents(path, text, -1, NULL);
}
