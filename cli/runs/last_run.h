/* What the jobs of a directory's last run did, from the lines that they logged. */
#ifndef MADWARP_CLI_RUNS_LAST_RUN_H
#define MADWARP_CLI_RUNS_LAST_RUN_H

#include "cli/directory/attachment.h"
#include "cli/runs/phases.h"

typedef struct last_run {
    GPtrArray *logs; /* the paths of the files that were read, the record first; none before the first run */
    long jobs, on_kernels, in_fortran;
    GPtrArray *remarks; /* each distinct line that names a backend, a fallback or a failure */
    phase_totals phases;
} last_run;

last_run last_run_read(const attachment *place);
void last_run_clear(last_run *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(last_run, last_run_clear)

#endif
