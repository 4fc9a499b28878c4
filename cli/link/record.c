/* Starts the record that a run keeps beside its events. Each job that can reach the directory adds its own
 * lines through a link in lib/madwarp, since a job does not know the run's name. */
#include "config.h"

#include "cli/link/linking.h"
#include "cli/link/sources.h"
#include "fortran_iface/host.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* While MadGraph runs, RunWeb exists and the page of results names the run. */
static char *present_run(void)
{
    g_autofree char *page = NULL;
    if (!g_file_test("../../RunWeb", G_FILE_TEST_EXISTS) ||
        !g_file_get_contents("../../crossx.html", &page, NULL, NULL))
        return NULL;
    g_autoptr(GRegex) cell = g_regex_new("Currently Running.*?<TD[^>]*>\\s*([^\\s/<]+)\\s*</TD>",
                                         G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(cell, page, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* A survey starts by writing the first P directory's symfact.dat. */
static gboolean is_of_earlier_survey(const linking *self, const char *record)
{
    g_autofree char *path =
        attachment_group_path(self->place, self->place->source->groups->pdata[0], "symfact.dat");
    GStatBuf channels, lines;
    return g_stat(path, &channels) == 0 && g_stat(record, &lines) == 0 && lines.st_mtime < channels.st_mtime;
}

static char *describe_build(const linking *self)
{
    GString *text = g_string_new("");
    g_string_append_printf(text, "build %s\nmadwarp: built by version " PACKAGE_VERSION "\n", self->group);
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        g_string_append_printf(text, "madwarp: setting: %s is %s, from %s\n", madwarp_settings_name(key),
                               self->in_force.of[key].value, self->in_force.of[key].origin);
    const GPtrArray *subprocesses = self->place->source->subprocesses;
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        g_autofree char *reason =
            g_str_equal(next->group, self->group) ? sources_refusal(self->place, self->kernels, next) : NULL;
        if (reason)
            g_string_append_printf(text, "madwarp: fallback: %s stays in Fortran: %s\n", next->name, reason);
    }
    return g_string_free(text, FALSE);
}

/* A record that cannot be written is no reason to stop a launch. */
void linking_start_record(const linking *self)
{
    const char *const pointer = "../../" MADWARP_RECORD_LINK;
    g_autofree char *run = present_run();
    if (!run)
        return;
    g_autofree char *folder = g_build_filename("../../Events", run, NULL), *before = NULL;
    g_autofree char *record = g_build_filename(folder, "madwarp.log", NULL), *build = describe_build(self);
    g_autofree char *target = g_file_read_link(pointer, NULL);
    g_mkdir_with_parents(folder, 0777);
    if (g_strcmp0(target, record) != 0 && (g_remove(pointer), symlink(record, pointer)) != 0)
        return;
    if (is_of_earlier_survey(self, record))
        g_remove(record);
    if (g_file_get_contents(record, &before, NULL, NULL) && strstr(before, build))
        return;
    FILE *file = fopen(record, "a");
    if (file) {
        fputs(build, file);
        fclose(file);
    }
}
