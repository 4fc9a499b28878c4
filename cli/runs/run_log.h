/* The log that a run keeps beside its events. Failing to write it is no reason to stop a launch. */
#ifndef MADWARP_CLI_RUNS_RUN_LOG_H
#define MADWARP_CLI_RUNS_RUN_LOG_H

#include "cli/directory/attachment.h"

/* If MadGraph has just said which run it is making, points the link in lib/madwarp at that run's log. */
void run_log_follow(const attachment *place);

/* Notes a P directory's build, if a run is going on. `verdicts` are those of trust/verdicts.h. */
void run_log_note_build(const attachment *place, const char *group, const madwarp_settings *settings,
                        GKeyFile *verdicts);

/* If a run is going on, reports in DIR/error as a stopped job does. The launch then exits with status 1. */
void run_log_note_failure(const attachment *place, const GError *cause);

#endif
