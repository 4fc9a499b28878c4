/* Which speed-ups a directory's next build will have. That is the forecast from its sources, with what only
 * the objects of its last build could show, such as the compiler's options. */
#ifndef MADWARP_CLI_TRUST_OUTLOOK_H
#define MADWARP_CLI_TRUST_OUTLOOK_H

#include "cli/directory/attachment.h"

typedef struct outlook {
    GHashTable *refusals; /* from a subprocess to why it stays in Fortran, or to NULL */
    GPtrArray *lines;     /* about everything else */
} outlook;

/* `kernels` is the report of kernels.h, or NULL for a directory whose sources were cleaned. */
outlook outlook_of(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings);
void outlook_clear(outlook *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outlook, outlook_clear)

#endif
