/* Compares the event files of two jobs. */
#include "cli/event_files.h"

#include <glib.h>
#include <math.h>
#include <string.h>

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

char *event_files_difference(const char *first, const char *second)
{
    const double tolerance = 1e-6;
    if (!(first = strstr(first, "<event")) || !(second = strstr(second, "<event")))
        return g_strdup("a job wrote no events");
    for (long event = 0; *first || *second;) {
        event += *first == '<' && strncmp(first, "<event", strlen("<event")) == 0;
        first += strspn(first, " ");
        second += strspn(second, " ");
        const double one = read_real(&first), other = read_real(&second);
        if (isnan(one) && isnan(other) ? !*first || *first++ != *second++
                                       : !(fabs(one - other) <= tolerance * fabs(one)))
            return g_strdup_printf("event %ld differs", event);
    }
    return NULL;
}
