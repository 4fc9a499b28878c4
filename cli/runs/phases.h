/* Where the jobs of a run spent their time, from the records in their logs. */
#ifndef MADWARP_CLI_RUNS_PHASES_H
#define MADWARP_CLI_RUNS_PHASES_H

#include "base/phases.h"

#include <glib.h>

typedef struct phase_totals {
    double seconds[MADWARP_PHASE_COUNT];
    gint64 calls[MADWARP_PHASE_COUNT];
} phase_totals;

/* Adds a line of a log, if it is such a record. Phases that this release does not know count as "other". */
void phases_add_line(phase_totals *totals, const char *line);

/* One bar a phase, or nothing if no job left a record. */
void phases_print(const phase_totals *totals);

/* An object with `seconds` and `calls` for each phase. */
void phases_append_json(GString *json, const phase_totals *totals);

#endif
