/* One madevent job: its settings, its log, and what it does when something cannot be done. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_JOB_H
#define MADWARP_FORTRAN_IFACE_HOST_JOB_H

#include "base/summary.h"
#include "vector_inc/settings.h"

/* The run_card's settings as they were when madevent was built, under the job's environment. */
const madwarp_settings *madwarp_job_settings(void);

/* Filled before main() runs. */
extern bool madwarp_job_features[MADWARP_FEATURE_COUNT];

/* False if the link step refused the feature, or the user switched it off. */
static inline bool madwarp_job_uses(madwarp_feature feature)
{
    return madwarp_job_features[feature];
}

/* Writes one line that starts with "madwarp: " to the job's log, in order with the Fortran's output. */
void madwarp_job_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* What `madwarp status` reads. It closes the log when the job exits. */
extern madwarp_summary madwarp_job_summary;

/* A line of the log, after the kind's heading, that goes into the summary too. */
void madwarp_job_remark(madwarp_remark_kind kind, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The same, and on standard error too. */
void madwarp_job_warn(madwarp_remark_kind kind, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Shows on standard error what the build has left for the console, unless another job has done so. */
void madwarp_job_show_notice(void);

/* Ends the job with status 1, and leaves the message where MadGraph looks for one. */
_Noreturn void madwarp_job_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* realloc() that ends the job when memory runs out. */
void *madwarp_job_resize(void *memory, size_t count, size_t size);

#endif
