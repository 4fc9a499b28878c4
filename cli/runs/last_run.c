/* What the jobs of a directory's last run did, from the lines that they logged. */
#include "cli/runs/last_run.h"

#include "cli/support/glib_additions.h"
#include "fortran_iface/host/host.h"

#include <stdlib.h>
#include <string.h>

/* Jobs without a shared disk cannot reach the record, but MadGraph brings back some of their logs. */
static void add_job_logs(const attachment *place, const char *run, GPtrArray *paths)
{
    for (guint i = 0; i < place->source->groups->len; i++) {
        g_autoptr(GPtrArray) folders = directory_find(place->source, place->source->groups->pdata[i], "P/G*");
        for (guint k = 0; k < folders->len; k++) {
            g_autofree char *path = g_strconcat(folders->pdata[k], "/", run, "_log.txt", NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
}

static GPtrArray *find_logs(const attachment *place)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    /* A gridpack's run.sh keeps its record where it is run, which is usually its own folder. */
    g_autofree char *of_gridpack = g_canonicalize_filename("../madwarp.log", place->source->path);
    g_autofree char *script = g_build_filename(place->source->path, "..", "run.sh", NULL);
    if (g_file_test(of_gridpack, G_FILE_TEST_EXISTS) && g_file_test(script, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(paths, g_steal_pointer(&of_gridpack));
        return paths;
    }
    g_autofree char *link = g_build_filename(place->source->path, MADWARP_RECORD_LINK, NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    if (target && g_file_test(link, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, g_canonicalize_filename(target, place->home));
    g_autofree char *record = NULL;
    if (paths->len && g_file_get_contents(link, &record, NULL, NULL) && !strstr(record, "\njob ")) {
        g_autofree char *folder = g_path_get_dirname(target), *run = g_path_get_basename(folder);
        add_job_logs(place, run, paths);
    }
    return paths;
}

static void read_line(last_run *run, const char *line)
{
    const char *const remarks[] = {"madwarp: version ", "madwarp: fallback: ", "madwarp: unbatched: ",
                                   "madwarp: stock: ", "madwarp: stopped: "};
    char *end = NULL;
    const long count = g_str_has_prefix(line, "madwarp: ") ? strtol(strchr(line, ' '), &end, 10) : 0;
    if (end && g_str_has_prefix(end, " matrix elements on kernels, ")) {
        run->jobs++;
        run->on_kernels += count;
        run->in_fortran += strtol(strchr(end, ',') + 1, NULL, 10);
    }
    phases_add_line(&run->phases, line);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (g_str_has_prefix(line, remarks[i]) &&
            !g_ptr_array_find_with_equal_func(run->remarks, strchr(line, ' ') + 1, g_str_equal, NULL))
            g_ptr_array_add(run->remarks, g_strdup(strchr(line, ' ') + 1));
}

last_run last_run_read(const attachment *place)
{
    last_run run = {.logs = find_logs(place), .remarks = g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < run.logs->len; i++) {
        g_autofree char *bytes = NULL;
        gsize size;
        g_autofree char *text = g_file_get_contents(run.logs->pdata[i], &bytes, &size, NULL)
                                    ? g_utf8_make_valid(bytes, (gssize)size)
                                    : NULL;
        for (char *rest = text; rest;)
            read_line(&run, strsep(&rest, "\n"));
    }
    return run;
}

void last_run_clear(last_run *self)
{
    g_ptr_array_unref(self->logs);
    g_ptr_array_unref(self->remarks);
}
