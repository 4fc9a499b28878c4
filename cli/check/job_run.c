/* Runs one madevent job, as MadGraph's scripts do. */
#include "cli/check/job_run.h"

#include "cli/support/failure.h"
#include "cli/support/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/resource.h>

static double seconds_of_children(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static gboolean prepare(const char *folder, const job_request *request, GError **error)
{
    g_autofree char *input_path = g_build_filename(folder, "input_app.txt", NULL);
    g_autofree char *grid_path = g_build_filename(folder, "ftn25", NULL);
    g_autofree char *input =
        g_strdup_printf("%d %d %d\n%.9g\n2\n1\n%d\n%s\n", request->points, request->most_iterations,
                        request->least_iterations, request->accuracy, request->nhel, request->channel);
    return files_remove(folder, error) &&
           (g_mkdir(folder, 0777) == 0 ||
            command_fail(error, "cannot make %s: %s", folder, g_strerror(errno))) &&
           g_file_set_contents(input_path, input, -1, error) &&
           (!request->grid || files_copy(request->grid, grid_path, FALSE, error));
}

double job_run(const char *folder, const job_request *request, GError **error)
{
    const char *const command[] = {"sh", "-c", "exec \"../$0\" <input_app.txt >log.txt 2>&1",
                                   request->program, NULL};
    if (!prepare(folder, request, error))
        return -1;
    const double before = seconds_of_children();
    int status = 0;
    if (!g_spawn_sync(folder, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                      error))
        return -1;
    if (status == 0)
        return seconds_of_children() - before;

    enum { SHOWN = 600 };
    g_autofree char *log_path = g_build_filename(folder, "log.txt", NULL), *log = NULL;
    gsize size = 0;
    g_file_get_contents(log_path, &log, &size, NULL);
    command_fail(error, "a job of channel %s failed; its log ends:\n%s", request->channel,
                 log ? log + size - MIN(size, SHOWN) : "");
    return -1;
}

/* A line is a channel and its symmetry factor, which is negative for one that another stands for. */
GStrv job_channels(const char *group_folder)
{
    g_autofree char *path = g_build_filename(group_folder, "symfact.dat", NULL), *text = NULL;
    g_autoptr(GRegex) line = g_regex_new("^\\s*([\\d.]+)\\s+[1-9]", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    GPtrArray *channels = g_ptr_array_new();
    for (g_regex_match(line, text ? text : "1 1", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(channels, g_match_info_fetch(match, 1));
    g_ptr_array_add(channels, NULL);
    return (GStrv)g_ptr_array_free(channels, FALSE);
}
