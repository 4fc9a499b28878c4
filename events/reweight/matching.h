/* Which subprocess an event belongs to, and which of its particles is which leg. */
#ifndef MADWARP_EVENTS_REWEIGHT_MATCHING_H
#define MADWARP_EVENTS_REWEIGHT_MATCHING_H

#include "events/file/event.h"
#include "events/reweight/job.h"

enum { MADWARP_INCOMING = -1, MADWARP_OUTGOING = 1, MADWARP_RESONANCE = 2 };

/* An event's incoming particles and then its outgoing ones, each in the file's order. */
typedef struct madwarp_externals {
    int count, incoming, process;
    madwarp_particle *particles[MADWARP_MOST_LEGS];
} madwarp_externals;

/* False if it has too many. */
bool madwarp_externals_find(madwarp_externals *externals, const madwarp_event *event);

/* The leg of each external particle. */
typedef struct madwarp_ordering {
    int legs[MADWARP_MOST_LEGS];
} madwarp_ordering;

typedef struct madwarp_match {
    size_t subprocess;
    size_t rival; /* another that fits as well, or else the same */
    madwarp_ordering ordering;
} madwarp_match;

/* False if no subprocess has these particles. */
bool madwarp_match_event(const madwarp_reweight_job *job, const madwarp_theory *theory,
                         const madwarp_externals *externals, madwarp_match *match);

enum { MADWARP_MOST_ORDERINGS = 720 };

/* Lists `first`, and each other way to share out the legs of identical particles among their mothers. Returns
 * their number, or 0 if there are more than MADWARP_MOST_ORDERINGS. */
size_t madwarp_list_orderings(const madwarp_externals *externals, const madwarp_ordering *first,
                              madwarp_ordering *orderings);

#endif
