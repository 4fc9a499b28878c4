/* The record that a run keeps beside its events. Each job that can reach the directory adds its own lines
 * through a link in lib/madwarp, since a job does not know the run's name. */
#include "config.h"

#include "cli/record.h"

#include "cli/kernels.h"
#include "fortran_iface/host.h"

#include <glib/gstdio.h>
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

/* The page of results names the run when a step starts. A make that treats the cards wipes the name again. */
static char *present_run(const attachment *place)
{
    g_autofree char *path = path_in(place, "crossx.html"), *page = NULL;
    if (!is_running(place) || !g_file_get_contents(path, &page, NULL, NULL))
        return NULL;
    g_autoptr(GRegex) cell = g_regex_new("Currently Running.*?<TD[^>]*>\\s*([^\\s/<]+)\\s*</TD>",
                                         G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(cell, page, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

void record_follow_run(const attachment *place)
{
    g_autofree char *run = present_run(place), *link = path_in(place, MADWARP_RECORD_LINK);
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
static gboolean is_of_earlier_survey(const attachment *place, const char *record)
{
    g_autofree char *path = attachment_group_path(place, place->source->groups->pdata[0], "symfact.dat");
    GStatBuf channels, lines;
    return g_stat(path, &channels) == 0 && g_stat(record, &lines) == 0 && lines.st_mtime < channels.st_mtime;
}

void record_note_build(const attachment *place, const char *group, const madwarp_settings *settings,
                       GKeyFile *kernels)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "build %s\nmadwarp: built by version " PACKAGE_VERSION "\n", group);
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        g_string_append_printf(text, "madwarp: setting: %s is %s, from %s\n", madwarp_settings_name(key),
                               settings->of[key].value, settings->of[key].origin);
    for (guint i = 0; i < place->source->subprocesses->len; i++) {
        const subprocess *next = place->source->subprocesses->pdata[i];
        g_autofree char *reason = kernels_refusal(kernels, next);
        if (reason && g_str_equal(next->group, group))
            g_string_append_printf(text, "madwarp: fallback: %s stays in Fortran: %s\n", next->name, reason);
    }

    g_autofree char *record = path_in(place, MADWARP_RECORD_LINK), *before = NULL;
    const gboolean starts_anew = is_of_earlier_survey(place, record);
    if (!is_running(place) || !g_file_test(record, G_FILE_TEST_IS_SYMLINK) ||
        (!starts_anew && g_file_get_contents(record, &before, NULL, NULL) && strstr(before, text->str)))
        return;
    FILE *file = fopen(record, starts_anew ? "w" : "a");
    if (file) {
        fputs(text->str, file);
        fclose(file);
    }
}

void record_note_failure(const attachment *place, const GError *cause)
{
    g_autofree char *path = path_in(place, "error"),
                    *text = g_strconcat("madwarp: ", cause->message, "\n", NULL);
    if (is_running(place))
        g_file_set_contents(path, text, -1, NULL);
}
