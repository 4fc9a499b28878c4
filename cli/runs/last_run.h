/* What the jobs of a directory's last run did. */
#ifndef MADWARP_CLI_RUNS_LAST_RUN_H
#define MADWARP_CLI_RUNS_LAST_RUN_H

#include "cli/directory/attachment.h"
#include "cli/runs/totals.h"

typedef struct last_run {
    char *log; /* the path of the run's log; NULL before the first run */
    totals totals;
} last_run;

last_run last_run_read(const attachment *place);
void last_run_clear(last_run *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(last_run, last_run_clear)

#endif
