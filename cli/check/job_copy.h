/* A scratch copy of a directory with trained grids, and with stock's madevent beside ours in each P
 * directory. */
#ifndef MADWARP_CLI_CHECK_JOB_COPY_H
#define MADWARP_CLI_CHECK_JOB_COPY_H

#include "cli/directory/attachment.h"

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
    guint options;
    GArray *channels; /* of job_channel, by falling cross-section */
} job_copy;

enum {
    JOB_COPY_ALL_CHANNELS =
        1, /* and not only the leading one of each P directory, and the next until there are four */
    JOB_COPY_TRUSTING = 2, /* every speed-up is on, whatever the sources */
};

job_copy *job_copy_open(const char *path, guint options, GError **error);
/* Whether one of the channels is in that P directory. */
gboolean job_copy_uses(const job_copy *self, const char *group);
void job_copy_close(job_copy *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_copy, job_copy_close)

#endif
