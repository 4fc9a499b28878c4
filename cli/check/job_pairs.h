/* `madwarp check --events` and `madwarp bench --jobs`: the same jobs with stock's madevent and with ours.
 * Both work in a copy of the directory, which they survey first if it has no trained grids. */
#ifndef MADWARP_CLI_CHECK_JOB_PAIRS_H
#define MADWARP_CLI_CHECK_JOB_PAIRS_H

#include "cli/check/harness.h"
#include "cli/check/job_copy.h"
#include "cli/check/tap.h"

/* Puts the options' backend and precision in the environment, where the jobs find them. Call it first. */
gboolean job_pairs_prepare(const harness_options *options, GError **error);

/* Reports one result for each channel that is compared. */
gboolean job_pairs_check(const job_copy *copy, tap *tests, GError **error);

gboolean job_pairs_bench(const char *path, gboolean json, GError **error);

#endif
