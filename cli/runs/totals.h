/* The sum of the summaries that jobs and builds have left in logs. base/summary.h gives their format. */
#ifndef MADWARP_CLI_RUNS_TOTALS_H
#define MADWARP_CLI_RUNS_TOTALS_H

#include "base/summary.h"
#include <glib.h>

/* All zeros is an empty one. */
typedef struct totals {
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
