/* Finds the logs of a directory's last run, and adds them up. */
#include "cli/runs/last_run.h"

#include "cli/support/glib_additions.h"
#include "fortran_iface/host/host.h"

/* A gridpack's run.sh keeps its log where it is run, which is usually its own folder. */
static char *log_of_gridpack(const attachment *place)
{
    g_autofree char *log = g_canonicalize_filename("../madwarp.log", place->source->path);
    g_autofree char *script = g_build_filename(place->source->path, "..", "run.sh", NULL);
    return g_file_test(log, G_FILE_TEST_EXISTS) && g_file_test(script, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&log)
               : NULL;
}

static char *log_of_launch(const attachment *place)
{
    g_autofree char *link = g_build_filename(place->source->path, MADWARP_RUN_LOG_LINK, NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    return target && g_file_test(link, G_FILE_TEST_EXISTS) ? g_canonicalize_filename(target, place->home)
                                                           : NULL;
}

/* Each build and job has a part of its own, since a run that was refined after an upgrade has parts from two
 * releases. Returns whether a job has one. */
static gboolean add_run_log(last_run *self)
{
    g_autofree char *text = totals_load(self->log);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) part = g_string_new("");
    gboolean has_job = FALSE;
    for (char **line = lines; *line; line++) {
        const gboolean starts_job = g_str_has_prefix(*line, "job ");
        if (starts_job || g_str_has_prefix(*line, "build ") || g_str_equal(*line, "launch")) {
            totals_add_log(&self->totals, part->str);
            g_string_truncate(part, 0);
        }
        has_job |= starts_job;
        g_string_append_c(g_string_append(part, *line), '\n');
    }
    totals_add_log(&self->totals, part->str);
    return has_job;
}

/* Jobs without a shared disk cannot reach the run's log, but MadGraph brings back some of their own. */
static void add_job_logs(last_run *self, const attachment *place)
{
    g_autofree char *events = g_path_get_dirname(self->log), *run = g_path_get_basename(events);
    for (guint i = 0; i < place->source->groups->len; i++) {
        g_autoptr(GPtrArray) folders = directory_find(place->source, place->source->groups->pdata[i], "P/G*");
        for (guint k = 0; k < folders->len; k++) {
            g_autofree char *path = g_strconcat(folders->pdata[k], "/", run, "_log.txt", NULL);
            g_autofree char *text = totals_load(path);
            totals_add_log(&self->totals, text);
        }
    }
}

last_run last_run_read(const attachment *place)
{
    last_run self = {.log = log_of_gridpack(place)};
    if (self.log)
        add_run_log(&self);
    else if ((self.log = log_of_launch(place)) && !add_run_log(&self))
        add_job_logs(&self, place);
    return self;
}

void last_run_clear(last_run *self)
{
    g_free(self->log);
    totals_clear(&self->totals);
}
