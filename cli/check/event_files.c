/* Compares the files that two jobs have written. */
#include "cli/check/event_files.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const double TOLERANCE = 1e-6;

/* Reads a number with a decimal point, or returns NAN. */
static double read_real(const char **text)
{
    char *end;
    const double value = g_ascii_strtod(*text, &end);
    if (!memchr(*text, '.', (size_t)(end - *text)))
        return NAN;
    *text = end;
    return value;
}

/* Counts each `mark` up to the first difference. Returns -1 if there is none. */
static long find_difference(const char *first, const char *second, const char *mark)
{
    for (long count = 0; *first || *second;) {
        count += *first == *mark && g_str_has_prefix(first, mark);
        first += strspn(first, " ");
        second += strspn(second, " ");
        const double one = read_real(&first), other = read_real(&second);
        if (isnan(one) && isnan(other) ? !*first || *first++ != *second++
                                       : !(fabs(one - other) <= TOLERANCE * fabs(one)))
            return count;
    }
    return -1;
}

char *event_files_difference(const char *first, const char *second)
{
    if (!(first = strstr(first, "<event")) || !(second = strstr(second, "<event")))
        return g_strdup("a job wrote no events");
    const long event = find_difference(first, second, "<event");
    return event < 0 ? NULL : g_strdup_printf("event %ld differs", event);
}

static char *file_difference(const char *first_folder, const char *second_folder, const char *name)
{
    g_autofree char *first_path = g_build_filename(first_folder, name, NULL), *first = NULL;
    g_autofree char *second_path = g_build_filename(second_folder, name, NULL), *second = NULL;
    gsize first_size, second_size;
    const gboolean has_first = g_file_get_contents(first_path, &first, &first_size, NULL);
    if (has_first != g_file_get_contents(second_path, &second, &second_size, NULL))
        return g_strdup_printf("only one job wrote %s", name);
    if (g_str_equal(name, "events.lhe"))
        return event_files_difference(has_first ? first : "", has_first ? second : "");
    if (!has_first || (first_size == second_size && memcmp(first, second, first_size) == 0))
        return NULL;
    if (strlen(first) != first_size)
        return g_strdup_printf("%s differs", name);
    const long line = find_difference(first, second, "\n");
    return line < 0 ? NULL : g_strdup_printf("line %ld of %s differs", line + 1, name);
}

/* The log and the results hold times. The grid follows from the weights, but magnifies their rounding. */
char *job_files_difference(const char *first, const char *second)
{
    static const char *const left_out[] = {"events.lhe", "log.txt", "results.dat", "ftn26", NULL};
    char *difference = file_difference(first, second, "events.lhe");
    const char *const folders[] = {first, second};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autoptr(GDir) entries = g_dir_open(folders[i], 0, NULL);
        for (const char *name; !difference && entries && (name = g_dir_read_name(entries));)
            difference = g_strv_contains(left_out, name) ? NULL : file_difference(first, second, name);
    }
    return difference;
}
