/* Times a subprocess's kernels beside its Fortran. */
#ifndef MADWARP_CLI_CHECK_TIMINGS_H
#define MADWARP_CLI_CHECK_TIMINGS_H

#include "cli/check/harness.h"

typedef struct timing_options {
    double seconds; /* for each backend */
    int batch;      /* events a call; 0 for as many as fit the time */
    int sde_strategy;
} timing_options;

gboolean timing_options_check(const timing_options *options, GError **error);
gboolean timing_options_take_card_strategy(timing_options *options, const directory *source, GError **error);

typedef struct timing {
    char backend[96];
    char precision[16];
    double rate; /* events a second */
    gint64 flops;
    gboolean is_automatic;
} timing;

typedef struct timings {
    char *reference; /* which Fortran it is, in words */
    char *refusal;   /* why the subprocess stays in Fortran, or NULL */
    timing *of;      /* the Fortran's comes first */
    guint count;
    guint chosen; /* the one that a job would use, in the first precision */
} timings;

/* `result` starts as zeros, and is to be cleared after an error too. */
gboolean timings_measure(const harness *programs, const subprocess *of, const timing_options *options,
                         timings *result, GError **error);
void timings_clear(timings *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(timings, timings_clear)

#endif
