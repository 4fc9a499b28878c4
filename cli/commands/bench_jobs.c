/* `madwarp bench --jobs`: times whole jobs with stock's madevent and with ours. */
#include "cli/check/job_pairs.h"
#include "cli/commands/command.h"
#include "cli/commands/formats/json.h"
#include "cli/support/progress.h"

/* A line of the table, unless there is a builder. */
static void add_row(JsonBuilder *json, const char *group, const char *channel, const job_timing *of)
{
    const double stock = job_timing_per_point(of, JOB_STOCK), ours = job_timing_per_point(of, JOB_OURS);
    progress_clear();
    if (!json) {
        g_print("%-24s %8s %9.0f %14.2f %16.2f %9.2f\n", group, channel, of->points[JOB_STOCK], 1e6 * stock,
                1e6 * ours, job_timing_speed_up(of));
        return;
    }
    json_builder_begin_object(json);
    put_text(json, "group", group);
    put_text(json, "channel", channel);
    put_text(json, "version", of->version);
    put_integer(json, "points", (gint64)of->points[JOB_STOCK]);
    put_real(json, "stock_seconds_per_point", stock);
    put_real(json, "seconds_per_point", ours);
    put_real(json, "speed_up", job_timing_speed_up(of));
    json_builder_end_object(json);
}

gboolean bench_print_jobs(const char *path, gboolean as_json, GError **error)
{
    g_autoptr(job_copy) copy = job_copy_open(path, 0, error);
    if (!copy)
        return FALSE;
    g_autoptr(JsonBuilder) json = as_json ? json_builder_begin_array(json_builder_new()) : NULL;
    if (!json)
        g_print("%-24s %8s %9s %14s %16s %9s\n", "P directory", "channel", "points", "stock us/point",
                "madwarp us/point", "speed-up");
    job_timing total = {.version = ""};
    for (guint i = 0; i < copy->channels->len; i++) {
        const job_channel *channel = &g_array_index(copy->channels, job_channel, i);
        progress_show(i + 1, copy->channels->len, "timing jobs");
        job_timing one;
        if (!job_pairs_time(copy, channel, &one, error))
            return FALSE;
        add_row(json, channel->group, channel->name, &one);
        job_timing_add(&total, &one);
    }
    add_row(json, "all", "", &total);
    if (json)
        print_json(json_builder_end_array(json));
    else
        g_print("CPU time of jobs asked for %d events; madwarp %s\n", JOB_TIMED_EVENTS, total.version);
    return TRUE;
}
