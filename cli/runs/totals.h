/* The sum of the summaries that jobs and builds have left in logs. base/summary.h gives their format. */
#ifndef MADWARP_CLI_RUNS_TOTALS_H
#define MADWARP_CLI_RUNS_TOTALS_H

#include "base/summary.h"
#include <glib.h>

/* A key of the plugin's summary, and a title, for each step of a launch. */
// clang-format off
#define LAUNCH_STEPS(STEP) \
    STEP("source", "cards and Source") \
    STEP("build", "P directories, helicities") \
    STEP("survey", "survey") \
    STEP("refine", "refine") \
    STEP("combine", "combining events") \
    STEP("systematics", "systematics") \
    STEP("store", "storing events") \
    STEP("reweight", "reweighting") \
    STEP("madspin", "MadSpin") \
    STEP("shower", "Pythia 8") \
    STEP("gridpack", "packing the gridpack") \
    STEP("other", "other")
// clang-format on
#define COUNT_STEP(key, title) +1 // NOLINT(bugprone-macro-parentheses)
enum { LAUNCH_STEP_COUNT = LAUNCH_STEPS(COUNT_STEP) };

typedef struct step_time {
    double cpu, wall; /* in seconds */
} step_time;

/* All zeros is an empty one. */
typedef struct totals {
    step_time steps[LAUNCH_STEP_COUNT];
    long jobs;           /* those that finished */
    madwarp_summary sum; /* with each distinct remark once */
} totals;

/* Adds the log of one job, or its part of a run's log. `text` is UTF-8. */
void totals_add_log(totals *self, const char *text);

/* A phase that this release does not know counts as "other". */
void totals_add_phase(totals *self, const char *key, double seconds, gint64 calls);

/* The text of the first remark of that kind, or NULL. */
const char *totals_remark(const totals *self, madwarp_remark_kind kind);

void totals_clear(totals *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(totals, totals_clear)

/* A file's contents as UTF-8; empty if it cannot be read. madevent prints unset names, whose bytes are zero.
 */
char *totals_load(const char *path);

/* old_log.c. The same as totals_add_log(), for a log of madwarp 0.1.0, which wrote no summaries. */
void totals_add_old_log(totals *self, const char *text);

#endif
