/* A scratch copy of a directory with trained grids, and with stock's madevent beside ours in each P
 * directory. */
#include "cli/check/job_copy.h"

#include "cli/check/job_run.h"
#include "cli/directory/attach.h"
#include "cli/support/failure.h"
#include "cli/support/files.h"
#include "cli/support/progress.h"
#include "cli/support/tool.h"

#include <glib/gstdio.h>

enum { FEWEST_CHANNELS = 4, STEPS = 3 };

static void channel_clear(gpointer data)
{
    job_channel *channel = data;
    g_free(channel->name);
    g_free(channel->grid);
}

void job_copy_close(job_copy *self)
{
    g_array_unref(self->channels);
    g_clear_pointer(&self->place, attachment_free);
    g_clear_pointer(&self->folder, files_remove_scratch);
    g_free(self);
}

/* Events and old results can be large, and are not needed. */
static gboolean copy_files(job_copy *self, const attachment *original, GError **error)
{
    const char *const script =
        "set -e; mkdir \"$2\" \"$2/Events\"; cd \"$1\"; for name in *; do case $name in "
        "Events | RunWeb | *.gz) ;; *) cp -a -- \"$name\" \"$2\" ;; esac; done; chmod -R u+w \"$2\"";
    g_autofree char *path = g_build_filename(self->folder, "process", NULL);
    return tool_run(NULL, (const char *[]){"sh", "-c", script, "sh", original->source->path, path, NULL},
                    error) &&
           (self->place = attachment_open(path, error));
}

static time_t time_of(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf facts;
    return g_stat(path, &facts) == 0 ? facts.st_mtime : 0;
}

static gint compare_channels(gconstpointer first, gconstpointer second)
{
    const double one = ((const job_channel *)first)->cross_section,
                 other = ((const job_channel *)second)->cross_section;
    return (one < other) - (one > other);
}

/* Only results that are as new as the cards count. Returns whether the P directory has any results. */
static gboolean add_channels(job_copy *self, const char *group)
{
    const char *top = self->place->source->path;
    const time_t cards = MAX(time_of(top, "Cards/run_card.dat"), time_of(top, "Cards/param_card.dat"));
    g_autofree char *parent = attachment_group_path(self->place, group, NULL);
    g_auto(GStrv) names = job_channels(parent);
    gboolean has_results = !*names;
    for (char **name = names; *name; name++) {
        g_autofree char *folder = g_strconcat(parent, "/G", *name, NULL), *text = NULL;
        g_autofree char *results = g_build_filename(folder, "results.dat", NULL);
        const char *grid = time_of(folder, "ftn26") ? "ftn26" : "ftn25";
        if (time_of(folder, "results.dat") < cards || !g_file_get_contents(results, &text, NULL, NULL))
            continue;
        has_results = TRUE;
        const double cross_section = g_ascii_strtod(text, NULL);
        if (!(cross_section > 0))
            continue;
        char *grid_path = time_of(folder, grid) < cards ? NULL : g_build_filename(folder, grid, NULL);
        g_array_append_val(self->channels, ((job_channel){group, g_strdup(*name), grid_path, cross_section}));
    }
    return has_results;
}

static gboolean choose_channels(job_copy *self)
{
    const GPtrArray *groups = self->place->source->groups;
    gboolean is_complete = TRUE;
    g_array_set_size(self->channels, 0);
    for (guint i = 0; i < groups->len; i++)
        is_complete &= add_channels(self, groups->pdata[i]);
    g_array_sort(self->channels, compare_channels);
    const job_channel *all = (const job_channel *)(void *)self->channels->data;
    const guint fewest = self->options & JOB_COPY_ALL_CHANNELS ? G_MAXUINT : FEWEST_CHANNELS;
    for (guint i = self->channels->len; i-- > 0 && self->channels->len > fewest;)
        for (guint larger = 0; larger < i; larger++)
            if (all[larger].group == all[i].group) {
                g_array_remove_index(self->channels, i);
                break;
            }
    return is_complete;
}

/* Leaves its output in the file `log`. Returns whether a channel has a cross-section then. */
static gboolean run_survey(job_copy *self, gboolean as_stock, const char *log)
{
    const char *const script =
        "printf '%s\\n' 'set automatic_html_opening False' 'set run_mode 2' 'survey madwarp_jobs' "
        ">../commands; "
        "rm -f RunWeb SubProcesses/P*/madevent; MADWARP_STOCK=$1 bin/madevent ../commands >\"$2\" 2>&1";
    const gboolean ran =
        tool_run(self->place->source->path,
                 (const char *[]){"sh", "-c", script, "sh", as_stock ? "1" : "", log, NULL}, NULL);
    choose_channels(self);
    return ran && self->channels->len > 0;
}

/* For `attach --trust` the survey is stock's, since a speed-up that is in doubt must not decide which
 * channels have a cross-section. The log of a survey that failed is kept outside the copy. */
static gboolean survey(job_copy *self, GError **error)
{
    const gboolean as_stock = (self->options & JOB_COPY_TRUSTING) != 0;
    g_autofree char *log = NULL;
    const int descriptor = g_file_open_tmp("madwarp-survey-XXXXXX.log", &log, error);
    if (descriptor < 0 || !g_close(descriptor, error))
        return FALSE;
    if (run_survey(self, as_stock, log)) {
        g_remove(log);
        return TRUE;
    }
    g_autofree char *stock_log = g_strconcat(log, ".stock", NULL);
    if (!as_stock && run_survey(self, TRUE, stock_log)) {
        g_remove(stock_log);
        return command_fail(error,
                            "MadGraph's survey fails with madwarp, and works without it. Its log is %s", log);
    }
    if (!as_stock)
        g_rename(stock_log, log);
    return command_fail(
        error, "stock MadGraph's own survey fails too, or finds no cross-section. Its log is %s", log);
}

/* Stock's program is linked by the same recipe. It comes second, since it has all objects optimised in full.
 * A new vector.inc removes the libraries, which from 3.6 only Source's makefile can make. */
static gboolean build_programs(const job_copy *self, const char *group, GError **error)
{
    const char *const script =
        "set -e; ../../" ATTACHMENT_HOME
        "/madwarp prepare ../..; [ -e ../../lib/libdhelas.a ] || make -C ../../Source; "
        "make madwarp_program; cp -L madevent madwarp/program; rm -f madevent madevent_fortran; "
        "make madwarp_program MADWARP_STOCK=1; cp -L madevent " JOB_COPY_STOCK
        "; mv madwarp/program madevent";
    g_autofree char *folder = attachment_group_path(self->place, group, NULL);
    return tool_run(folder, (const char *[]){"sh", "-c", script, NULL}, error);
}

/* A launch deletes the grids of the channels that it refined, which are the leading ones. */
static gboolean train(const job_copy *self, job_channel *channel, GError **error)
{
    g_autofree char *name = g_strconcat("madwarp_survey_", channel->name, NULL);
    g_autofree char *folder = attachment_group_path(self->place, channel->group, name);
    const job_request as_in_survey = {.program = JOB_COPY_STOCK,
                                      .channel = channel->name,
                                      .points = 1000,
                                      .most_iterations = 5,
                                      .least_iterations = 3,
                                      .accuracy = 0.1,
                                      .nhel = self->settings.nhel};
    channel->grid = g_build_filename(folder, "ftn26", NULL);
    return job_run(folder, &as_in_survey, error) >= 0;
}

gboolean job_copy_uses(const job_copy *self, const char *group)
{
    for (guint i = 0; i < self->channels->len; i++)
        if (g_str_equal(g_array_index(self->channels, job_channel, i).group, group))
            return TRUE;
    return FALSE;
}

static gboolean attach_copy(job_copy *self, GError **error)
{
    const GPtrArray *groups = self->place->source->groups;
    for (guint i = 0; self->options & JOB_COPY_TRUSTING && i < groups->len; i++)
        g_key_file_set_string(self->place->manifest, ATTACHMENT_TRUST, groups->pdata[i],
                              ATTACHMENT_TRUST_ANY);
    return attach_files(self->place, error);
}

job_copy *job_copy_open(const char *path, guint options, GError **error)
{
    g_autoptr(job_copy) self = g_new0(job_copy, 1);
    self->options = options;
    self->channels = g_array_new(FALSE, FALSE, sizeof(job_channel));
    g_array_set_clear_func(self->channels, channel_clear);
    g_autoptr(attachment) original = attachment_open(path, error);
    madwarp_settings built;
    progress_show(1, STEPS, "copying the directory");
    gboolean done = original && attachment_settings(original, &built, &self->settings, error) &&
                    (self->folder = files_make_scratch(error)) && copy_files(self, original, error) &&
                    attach_copy(self, error);
    progress_show(2, STEPS, "training grids");
    /* What is to be trusted must be built as a launch builds it, from the templates and the custom functions.
     */
    done = done && ((!(options & JOB_COPY_TRUSTING) && choose_channels(self) && self->channels->len > 0) ||
                    survey(self, error));
    progress_show(3, STEPS, "linking");
    for (guint i = 0; done && i < self->place->source->groups->len; i++) {
        const char *group = self->place->source->groups->pdata[i];
        done = !job_copy_uses(self, group) || build_programs(self, group, error);
    }
    for (guint i = 0; done && i < self->channels->len; i++) {
        job_channel *channel = &g_array_index(self->channels, job_channel, i);
        done = channel->grid || train(self, channel, error);
    }
    progress_clear();
    return done ? g_steal_pointer(&self) : NULL;
}
