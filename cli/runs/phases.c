/* Sums the phases that jobs log, and prints them. */
#include "cli/runs/phases.h"

#include <math.h>
#include <string.h>

enum { BAR_WIDTH = 40 };

static const struct {
    const char *key, *title;
} phases[] = {
#define PHASE(constant, key, title) {key, title},
    MADWARP_PHASES(PHASE)
#undef PHASE
};

static void add_entry(phase_totals *totals, const char *key, const char *numbers)
{
    char *slash;
    const double seconds = g_ascii_strtod(numbers, &slash);
    if (*slash != '/' || !(seconds >= 0 && isfinite(seconds)))
        return;
    int phase = 0;
    while (phase < MADWARP_PHASE_OTHER && !g_str_equal(phases[phase].key, key))
        phase++;
    totals->seconds[phase] += seconds;
    totals->calls[phase] += g_ascii_strtoll(slash + 1, NULL, 10);
}

void phases_add_line(phase_totals *totals, const char *line)
{
    if (!g_str_has_prefix(line, "madwarp: " MADWARP_PHASE_RECORD " "))
        return;
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    for (char **word = words; *word; word++) {
        char *numbers = *word;
        const char *key = strsep(&numbers, "=");
        if (numbers)
            add_entry(totals, key, numbers);
    }
}

void phases_print(const phase_totals *totals)
{
    double all = 0, most = 0;
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++) {
        all += totals->seconds[phase];
        most = MAX(most, totals->seconds[phase]);
    }
    if (all == 0)
        return;
    g_print("\nWhere its jobs spent %.2f s of CPU time\n  %-26s %11s %9s %6s\n", all, "", "calls", "seconds",
            "");
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++) {
        const double seconds = totals->seconds[phase];
        g_autofree char *bar = g_strnfill((gsize)lround(BAR_WIDTH * seconds / most), '#');
        g_autofree char *calls = g_strdup_printf("%" G_GINT64_FORMAT, totals->calls[phase]);
        g_print("  %-26s %11s %9.2f %5.1f%% %s\n", phases[phase].title,
                phase == MADWARP_PHASE_OTHER ? "" : calls, seconds, 100 * seconds / all, bar);
    }
}

void phases_append_json(GString *json, const phase_totals *totals)
{
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++)
        g_string_append_printf(json, "%s\n    \"%s\": {\"seconds\": %s, \"calls\": %" G_GINT64_FORMAT "}",
                               phase ? "," : "{", phases[phase].key,
                               g_ascii_formatd(seconds, sizeof seconds, "%.6f", totals->seconds[phase]),
                               totals->calls[phase]);
    g_string_append_c(json, '}');
}
