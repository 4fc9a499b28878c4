/* Runs one madevent job, as MadGraph's scripts do. */
#ifndef MADWARP_CLI_CHECK_JOB_RUN_H
#define MADWARP_CLI_CHECK_JOB_RUN_H

#include <glib.h>

typedef struct job_request {
    const char *program; /* its name in the P directory */
    const char *channel; /* as symfact.dat and the G directories write it */
    int points, most_iterations, least_iterations;
    double accuracy; /* or minus the luminosity that is wanted */
    gboolean nhel;
    const char *grid; /* the path of a trained grid, or NULL */
} job_request;

/* Runs it in `folder`, which lies in a P directory and is made afresh. The output goes to log.txt there.
 * Returns the CPU seconds, or -1 after an error. */
double job_run(const char *folder, const job_request *request, GError **error);

/* The channels that gensym chose in a P directory, or just 1 if it has not run. */
GStrv job_channels(const char *group_folder);

#endif
