/* `madwarp check --events` and `madwarp bench --jobs`: the same jobs with stock's madevent and with ours. */
#include "cli/check/job_pairs.h"

#include "cli/check/event_files.h"
#include "cli/check/job_run.h"
#include "cli/commands/command.h"
#include "cli/support/json.h"
#include "cli/support/progress.h"

#include <math.h>
#include <string.h>

enum { STOCK, OURS, SIDES };
enum { CHECKED_POINTS = 3000, WANTED_EVENTS = 1000, TIMINGS = 3, ENOUGH_SECONDS = 3, POINTS_COLUMN = 3 };

static const char *const programs[SIDES] = {JOB_COPY_STOCK, "madevent"};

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

static const char *const folders[SIDES] = {"madwarp_job_stock", "madwarp_job"};

/* Runs the job in its side's folder. Returns the CPU seconds, or -1. */
static double run(const job_copy *copy, const job_channel *channel, int side, job_request request,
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
static char *left_by(const job_copy *copy, const job_channel *channel, int side, const char *name)
{
    g_autofree char *folder = attachment_group_path(copy->place, channel->group, folders[side]);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    gsize size;
    /* madevent prints unset names, whose bytes are zero. */
    return g_file_get_contents(path, &text, &size, NULL) ? g_utf8_make_valid(text, (gssize)size)
                                                         : g_strdup("");
}

/* The first line of a log that starts with `start`, without that; or NULL. */
static char *logged(const char *log, const char *start)
{
    const char *found = strstr(log, start);
    return found ? g_strndup(found + strlen(start), strcspn(found + strlen(start), "\n")) : NULL;
}

/* Why the job says nothing about the kernels, or NULL. */
static char *why_in_fortran(const char *log)
{
    char *fallback = logged(log, "madwarp: fallback: ");
    if (fallback || g_regex_match_simple("^madwarp: [1-9]\\d* matrix elements on kernels", log,
                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        return fallback;
    return g_strdup("all its matrix elements ran in Fortran");
}

static gboolean check_channel(const job_copy *copy, const job_channel *channel, tap *tests, GError **error)
{
    const job_request request = {
        .points = CHECKED_POINTS, .most_iterations = 1, .least_iterations = 1, .accuracy = 1e-3};
    if (run(copy, channel, STOCK, request, error) < 0)
        return FALSE;
    g_autofree char *stock = attachment_group_path(copy->place, channel->group, folders[STOCK]);
    g_autofree char *ours = attachment_group_path(copy->place, channel->group, folders[OURS]);
    if (run(copy, channel, OURS, request, error) < 0)
        return FALSE;
    g_autofree char *difference = job_files_difference(stock, ours),
                    *log = left_by(copy, channel, OURS, "log.txt");
    g_autofree char *fallback = why_in_fortran(log);
    g_autofree char *outcome = difference ? g_strconcat(": ", difference, NULL)
                               : fallback ? g_strconcat(" # SKIP ", fallback, NULL)
                                          : g_strdup("");
    g_autofree char *description =
        g_strdup_printf("%s channel %s gives stock's events%s", channel->group, channel->name, outcome);
    tap_report(tests, !difference, description);
    return TRUE;
}

gboolean job_pairs_check(const job_copy *copy, tap *tests, GError **error)
{
    if (!(madwarp_settings_is(&copy->settings, MADWARP_KEY_PRECISION, "double") &&
          madwarp_settings_is(&copy->settings, MADWARP_KEY_SAMPLING, "stock")))
        return command_fail(error, "events are stock's only in double precision with stock sampling: set "
                                   "MADWARP_PRECISION=double and MADWARP_SAMPLING=stock");
    for (guint i = 0; i < copy->channels->len; i++) {
        progress_show(i + 1, copy->channels->len, "comparing events");
        if (!check_channel(copy, &g_array_index(copy->channels, job_channel, i), tests, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct timing {
    double seconds[SIDES], points[SIDES];
} timing;

static double points_in(const char *results)
{
    char *rest = (char *)results;
    for (int column = 0; column < POINTS_COLUMN; column++)
        g_ascii_strtod(rest, &rest);
    return g_ascii_strtod(rest, NULL);
}

/* A refine job. Short ones are repeated: the sides take turns, and the best time of each counts. */
static gboolean time_channel(const job_copy *copy, const job_channel *channel, timing *best, GError **error)
{
    *best = (timing){.seconds = {INFINITY, INFINITY}};
    for (int turn = 0; turn < TIMINGS * SIDES; turn++) {
        const int side = turn % SIDES;
        if (turn == SIDES && best->seconds[STOCK] > ENOUGH_SECONDS)
            break;
        const job_request request = {.points = 2000,
                                     .most_iterations = 9,
                                     .least_iterations = 3,
                                     .accuracy = -WANTED_EVENTS / channel->cross_section};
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
    return TRUE;
}

static double speed_up(const timing *of)
{
    return of->seconds[STOCK] / of->points[STOCK] * of->points[OURS] / of->seconds[OURS];
}

static void print_row(GString *json, const char *group, const char *channel, const char *version,
                      const timing *of)
{
    const double stock = of->seconds[STOCK] / of->points[STOCK], ours = of->seconds[OURS] / of->points[OURS];
    if (!json) {
        progress_clear();
        g_print("%-24s %8s %9.0f %14.2f %16.2f %9.2f\n", group, channel, of->points[STOCK], 1e6 * stock,
                1e6 * ours, speed_up(of));
        return;
    }
    json_append_text(json, json->len ? ",\n  {\"group\": " : "  {\"group\": ", group);
    json_append_text(json, ", \"channel\": ", channel);
    json_append_text(json, ", \"version\": ", version ? version : "");
    g_string_append_printf(json,
                           ", \"points\": %.0f, \"stock_seconds_per_point\": %g, \"seconds_per_point\": %g, "
                           "\"speed_up\": %g}",
                           of->points[STOCK], stock, ours, speed_up(of));
}

gboolean job_pairs_bench(const char *path, gboolean json, GError **error)
{
    g_autoptr(job_copy) copy = job_copy_open(path, 0, error);
    if (!copy)
        return FALSE;
    g_autoptr(GString) objects = json ? g_string_new("") : NULL;
    if (!json)
        g_print("%-24s %8s %9s %14s %16s %9s\n", "P directory", "channel", "points", "stock us/point",
                "madwarp us/point", "speed-up");
    timing total = {0};
    g_autofree char *version = NULL;
    for (guint i = 0; i < copy->channels->len; i++) {
        const job_channel *channel = &g_array_index(copy->channels, job_channel, i);
        progress_show(i + 1, copy->channels->len, "timing jobs");
        timing one;
        if (!time_channel(copy, channel, &one, error))
            return FALSE;
        g_autofree char *log = left_by(copy, channel, OURS, "log.txt");
        g_free(version);
        version = logged(log, "madwarp: version ");
        print_row(objects, channel->group, channel->name, version, &one);
        /* Each channel weighs as it does in stock, even where the two jobs took different numbers of points.
         */
        total.seconds[STOCK] += one.seconds[STOCK];
        total.seconds[OURS] += one.seconds[STOCK] / speed_up(&one);
        total.points[STOCK] = total.points[OURS] += one.points[STOCK];
    }
    print_row(objects, "all", "", version, &total);
    progress_clear();
    if (json)
        g_print("[\n%s\n]\n", objects->str);
    else
        g_print("CPU time of jobs asked for %d events; madwarp %s\n", WANTED_EVENTS, version);
    return TRUE;
}
