/* Chooses events of equal weight from a pool, with the draws and tries of MadGraph's MultiEventFile.unweight.
 */
#ifndef MADWARP_EVENTS_COMBINE_UNWEIGHT_H
#define MADWARP_EVENTS_COMBINE_UNWEIGHT_H

#include "events/combine/pool.h"
#include "events/combine/twister.h"

typedef struct madwarp_pick {
    uint32_t file, event; /* both from 0 */
} madwarp_pick;

typedef struct madwarp_selection {
    /* In the order of the output. Those of one file come in that file's order. The caller frees them. */
    madwarp_pick *picks;
    size_t count;
    size_t accepted; /* by the last try, beyond the target too */
    int tries;
    double ceiling, truncated; /* the second is the cross-section above the first */
} madwarp_selection;

/* `target` is above 0. That of a chunk of channels need not be a whole number. */
madwarp_selection madwarp_unweight(const madwarp_pool *pool, double target, madwarp_twister *twister);

#endif
