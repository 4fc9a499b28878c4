/* A scratch copy of a directory with trained grids, and with stock's madevent beside ours in each P
 * directory. */
#ifndef MADWARP_CLI_JOB_COPY_H
#define MADWARP_CLI_JOB_COPY_H

#include "cli/attachment.h"

#define JOB_COPY_STOCK "madevent_stock"

typedef struct job_channel {
    const char *group;
    char *name, *grid;
    double cross_section; /* of the absolute value */
} job_channel;

typedef struct job_copy {
    char *folder;
    attachment *place;
    madwarp_settings settings;
    GArray *
        channels; /* of job_channel: the leading one of each P directory, and the next until there are four */
} job_copy;

job_copy *job_copy_open(const char *path, GError **error);
void job_copy_close(job_copy *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_copy, job_copy_close)

#endif
