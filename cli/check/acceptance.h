/* `madwarp attach --trust`: the user's own decision to speed up sources that the rules leave in doubt. */
#ifndef MADWARP_CLI_CHECK_ACCEPTANCE_H
#define MADWARP_CLI_CHECK_ACCEPTANCE_H

#include "cli/check/job_copy.h"

typedef struct acceptance {
    GPtrArray *foreseen; /* the verdicts on each P directory's sources, as they were copied */
    job_copy *copy;      /* with every channel, and every speed-up on; NULL after an error */
} acceptance;

/* `kernels` is the report of kernels.h. */
acceptance acceptance_open(const attachment *place, GKeyFile *kernels, GError **error);
void acceptance_clear(acceptance *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(acceptance, acceptance_clear)

/* For when the copy's jobs have all given stock's events. Puts the digests of the sources into the manifest,
 * which it does not write. */
void acceptance_grant(const acceptance *self, attachment *place);

#endif
