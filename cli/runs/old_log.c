/* Reads the logs of madwarp 0.1.0, which had lines for people alone. Its words are written out here, so that
 * today's are free to change:
 *
 *     madwarp: 9000 matrix elements on kernels, 30 in Fortran; ...
 *     madwarp: phases 1 initialisation=SECONDS/CALLS sampling=SECONDS/CALLS ...
 */
#include "cli/runs/totals.h"

#include <string.h>

static const struct {
    const char *heading;
    madwarp_remark_kind kind;
} remarks[] = {{"version ", MADWARP_REMARK_VERSION},
               {"fallback: ", MADWARP_REMARK_FALLBACK},
               {"unbatched: ", MADWARP_REMARK_UNBATCHED},
               {"stock: ", MADWARP_REMARK_STOCK},
               {"stopped: ", MADWARP_REMARK_STOPPED}};

/* What follows `start` in `text`, or NULL if it starts otherwise. */
static const char *after(const char *text, const char *start)
{
    return g_str_has_prefix(text, start) ? text + strlen(start) : NULL;
}

static void add_phases(totals *self, const char *list)
{
    g_auto(GStrv) words = g_strsplit(list, " ", -1);
    for (char **word = words; *word; word++) {
        char *numbers = *word;
        const char *key = strsep(&numbers, "=");
        const double seconds = numbers ? g_ascii_strtod(numbers, &numbers) : 0;
        if (numbers && *numbers == '/')
            totals_add_phase(self, key, seconds, g_ascii_strtoll(numbers + 1, NULL, 10));
    }
}

static void add_line(totals *self, const char *line)
{
    char *end;
    const gint64 on_kernels = g_ascii_strtoll(line, &end, 10);
    const char *rest = after(end, " matrix elements on kernels, ");
    if (rest) {
        self->jobs++;
        self->sum.on_kernels += on_kernels;
        self->sum.in_fortran += g_ascii_strtoll(rest, NULL, 10);
    }
    if ((rest = after(line, "phases 1 ")))
        add_phases(self, rest);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if ((rest = after(line, remarks[i].heading)))
            madwarp_summary_remark(&self->sum, remarks[i].kind, rest);
}

void totals_add_old_log(totals *self, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *ours = after(*line, "madwarp: ");
        if (ours)
            add_line(self, ours);
    }
}
