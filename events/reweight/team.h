/* The copies of one theory's module, which share out a list of events among as many threads. */
#ifndef MADWARP_EVENTS_REWEIGHT_TEAM_H
#define MADWARP_EVENTS_REWEIGHT_TEAM_H

#include "events/reweight/module.h"

/* All zeros is an empty one. */
typedef struct madwarp_team {
    madwarp_module **modules;
    size_t count;
} madwarp_team;

/* It makes do with the copies that load, and fails only without the first. Close it after a failure too. */
int madwarp_team_open(madwarp_team *self, const madwarp_theory *theory, const char *backend,
                      madwarp_error *error);
void madwarp_team_close(madwarp_team *self);

/* Each batch should be sorted by helicity. */
int madwarp_team_evaluate(const madwarp_team *self, const madwarp_point *point,
                          const madwarp_module_batch *batches, size_t batch_count, madwarp_error *error);

#endif
