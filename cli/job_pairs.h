/* `madwarp check --events` and `madwarp bench --jobs`: the same jobs with stock's madevent and with ours.
 * Both work in a copy of the directory, which they survey first if it has no trained grids. */
#ifndef MADWARP_CLI_JOB_PAIRS_H
#define MADWARP_CLI_JOB_PAIRS_H

#include "cli/harness.h"

typedef void job_verdict_function(gpointer data, gboolean passed, const char *description);

/* Puts the options' backend and precision in the environment, where the jobs find them. Call it first. */
gboolean job_pairs_prepare(const harness_options *options, GError **error);

/* Reports one verdict for each channel that is compared. */
gboolean job_pairs_check(const char *path, job_verdict_function *report, gpointer data, GError **error);

gboolean job_pairs_bench(const char *path, gboolean json, GError **error);

#endif
