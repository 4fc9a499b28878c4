/* `madwarp check --events` and `madwarp bench --jobs`: the same job with stock's madevent and with ours. */
#ifndef MADWARP_CLI_CHECK_JOB_PAIRS_H
#define MADWARP_CLI_CHECK_JOB_PAIRS_H

#include "cli/check/harness.h"
#include "cli/check/job_copy.h"

/* Puts the options' backend and precision in the environment, where the jobs find them. Call it first. */
gboolean job_pairs_prepare(const harness_options *options, GError **error);

/* Fails unless the copy's settings are those under which events are stock's. */
gboolean job_pairs_check_settings(const job_copy *copy, GError **error);

typedef struct job_comparison {
    char *difference; /* between the files of the two jobs; NULL if they agree */
    char *fallback;   /* why our job says nothing about the kernels; or NULL */
} job_comparison;

/* One iteration from the same grid and seed. */
gboolean job_pairs_compare(const job_copy *copy, const job_channel *channel, job_comparison *result,
                           GError **error);
void job_comparison_clear(job_comparison *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_comparison, job_comparison_clear)

typedef enum job_side { JOB_STOCK, JOB_OURS, JOB_SIDES } job_side;
enum { JOB_TIMED_EVENTS = 1000 };

typedef struct job_timing {
    double seconds[JOB_SIDES], points[JOB_SIDES];
    const char *version; /* with the backend and settings that our job had; lasts as long as the program */
} job_timing;

/* A refine job that is asked for JOB_TIMED_EVENTS. */
gboolean job_pairs_time(const job_copy *copy, const job_channel *channel, job_timing *best, GError **error);
double job_timing_per_point(const job_timing *self, job_side side);
double job_timing_speed_up(const job_timing *self);
/* Each channel weighs as it does in stock, even where its two jobs took different numbers of points. */
void job_timing_add(job_timing *total, const job_timing *one);

#endif
