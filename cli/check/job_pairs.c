/* `madwarp check --events` and `madwarp bench --jobs`: the same jobs with stock's madevent and with ours. */
#include "cli/check/job_pairs.h"

#include "cli/check/event_files.h"
#include "cli/check/job_run.h"
#include "cli/runs/totals.h"
#include "cli/support/failure.h"

#include <math.h>

enum { CHECKED_POINTS = 3000, TIMINGS = 3, ENOUGH_SECONDS = 3, POINTS_COLUMN = 3 };

static const char *const programs[JOB_SIDES] = {JOB_COPY_STOCK, "madevent"};

/* A job takes one value, and only such as a run_card could hold. */
static gboolean pass_on(madwarp_key key, const char *variable, const char *value, const char *option,
                        GError **error)
{
    madwarp_settings unused;
    madwarp_error problem;
    if (value && *value && madwarp_settings_set(&unused, key, value, option, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    return !value || g_setenv(variable, value, TRUE);
}

gboolean job_pairs_prepare(const harness_options *options, GError **error)
{
    g_unsetenv("MADWARP_RECORD");
    return pass_on(MADWARP_KEY_BACKEND, "MADWARP_BACKEND", options->backends, "--backend for jobs", error) &&
           pass_on(MADWARP_KEY_PRECISION, "MADWARP_PRECISION", options->precisions, "--precision for jobs",
                   error);
}

static const char *const folders[JOB_SIDES] = {"madwarp_job_stock", "madwarp_job"};

/* Runs the job in its side's folder. Returns the CPU seconds, or -1. */
static double run(const job_copy *copy, const job_channel *channel, job_side side, job_request request,
                  GError **error)
{
    g_autofree char *folder = attachment_group_path(copy->place, channel->group, folders[side]);
    request.program = programs[side];
    request.channel = channel->name;
    request.grid = channel->grid;
    request.nhel = copy->settings.nhel;
    return job_run(folder, &request, error);
}

/* A file that the side's last job has left; empty if there is none. */
static char *left_by(const job_copy *copy, const job_channel *channel, job_side side, const char *name)
{
    g_autofree char *folder = attachment_group_path(copy->place, channel->group, folders[side]);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return totals_load(path);
}

static totals summary_of_our_job(const job_copy *copy, const job_channel *channel)
{
    g_autofree char *log = left_by(copy, channel, JOB_OURS, "log.txt");
    totals summary = {0};
    totals_add_log(&summary, log);
    return summary;
}

gboolean job_pairs_check_settings(const job_copy *copy, GError **error)
{
    return (madwarp_settings_is(&copy->settings, MADWARP_KEY_PRECISION, "double") &&
            madwarp_settings_is(&copy->settings, MADWARP_KEY_SAMPLING, "stock")) ||
           command_fail(error, "events are stock's only in double precision with stock sampling: set "
                               "MADWARP_PRECISION=double and MADWARP_SAMPLING=stock");
}

gboolean job_pairs_compare(const job_copy *copy, const job_channel *channel, job_comparison *result,
                           GError **error)
{
    const job_request request = {
        .points = CHECKED_POINTS, .most_iterations = 1, .least_iterations = 1, .accuracy = 1e-3};
    if (run(copy, channel, JOB_STOCK, request, error) < 0 || run(copy, channel, JOB_OURS, request, error) < 0)
        return FALSE;
    g_autofree char *stock = attachment_group_path(copy->place, channel->group, folders[JOB_STOCK]);
    g_autofree char *ours = attachment_group_path(copy->place, channel->group, folders[JOB_OURS]);
    g_auto(totals) summary = summary_of_our_job(copy, channel);
    const char *fallback = totals_remark(&summary, MADWARP_REMARK_FALLBACK);
    if (!fallback && summary.sum.on_kernels == 0)
        fallback = "all its matrix elements ran in Fortran";
    *result = (job_comparison){job_files_difference(stock, ours), g_strdup(fallback)};
    return TRUE;
}

void job_comparison_clear(job_comparison *self)
{
    g_free(self->difference);
    g_free(self->fallback);
}

static double points_in(const char *results)
{
    char *rest = (char *)results;
    for (int column = 0; column < POINTS_COLUMN; column++)
        g_ascii_strtod(rest, &rest);
    return g_ascii_strtod(rest, NULL);
}

/* Short jobs are repeated: the sides take turns, and the best time of each counts. */
gboolean job_pairs_time(const job_copy *copy, const job_channel *channel, job_timing *best, GError **error)
{
    *best = (job_timing){.seconds = {INFINITY, INFINITY}};
    for (int turn = 0; turn < TIMINGS * JOB_SIDES; turn++) {
        const job_side side = turn % JOB_SIDES;
        if (turn == JOB_SIDES && best->seconds[JOB_STOCK] > ENOUGH_SECONDS)
            break;
        const job_request request = {.points = 2000,
                                     .most_iterations = 9,
                                     .least_iterations = 3,
                                     .accuracy = -JOB_TIMED_EVENTS / channel->cross_section};
        const double seconds = run(copy, channel, side, request, error);
        g_autofree char *results = left_by(copy, channel, side, "results.dat");
        if (seconds < 0)
            return FALSE;
        best->seconds[side] = MIN(best->seconds[side], seconds);
        if (!((best->points[side] = points_in(results)) > 0))
            return command_fail(
                error, "a job of %s, channel %s, found no point with a weight: launch the directory again",
                channel->group, channel->name);
    }
    g_auto(totals) summary = summary_of_our_job(copy, channel);
    const char *version = totals_remark(&summary, MADWARP_REMARK_VERSION);
    best->version = g_intern_string(version ? version : "");
    return TRUE;
}

double job_timing_per_point(const job_timing *self, job_side side)
{
    return self->seconds[side] / self->points[side];
}

double job_timing_speed_up(const job_timing *self)
{
    return job_timing_per_point(self, JOB_STOCK) / job_timing_per_point(self, JOB_OURS);
}

void job_timing_add(job_timing *total, const job_timing *one)
{
    total->seconds[JOB_STOCK] += one->seconds[JOB_STOCK];
    total->seconds[JOB_OURS] += one->seconds[JOB_STOCK] / job_timing_speed_up(one);
    total->points[JOB_STOCK] += one->points[JOB_STOCK];
    total->points[JOB_OURS] = total->points[JOB_STOCK];
    total->version = one->version;
}
