/* A try deals out all events, each time the next one of a file that is drawn by how many it has left, and
 * accepts each with the probability of its weight over the ceiling. The ceiling moves until about enough are
 * accepted. */
#include "events/combine/unweight.h"

#include "events/file/buffer.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRIES = 20 };
/* Of the target. With fewer events than this, a higher ceiling is not worth another try. */
static const double LARGE_SURPLUS = 1.05;

/* A binary tree of how many events are left. Node 1 is the root, the children of node n are 2n and 2n + 1,
 * and file f is node `first_leaf` + f. */
typedef struct deck {
    uint32_t *left;
    size_t first_leaf;
} deck;

static deck full_deck(const madwarp_pool *pool)
{
    deck self = {.first_leaf = 1};
    while (self.first_leaf < pool->file_count)
        self.first_leaf *= 2;
    self.left = madwarp_allocate(2 * self.first_leaf, sizeof *self.left);
    for (size_t file = 0; file < pool->file_count; file++)
        self.left[self.first_leaf + file] = (uint32_t)pool->files[file].count;
    for (size_t node = self.first_leaf - 1; node > 0; node--)
        self.left[node] = self.left[2 * node] + self.left[2 * node + 1];
    return self;
}

static madwarp_pick deal(deck *self, const madwarp_pool *pool, madwarp_twister *twister)
{
    uint32_t place = madwarp_twister_below(twister, self->left[1]);
    size_t node = 1;
    while (node < self->first_leaf) {
        self->left[node]--;
        const uint32_t in_first = self->left[2 * node];
        const bool is_in_second = place >= in_first;
        place -= is_in_second * in_first;
        node = 2 * node + is_in_second;
    }
    const size_t file = node - self->first_leaf;
    return (madwarp_pick){(uint32_t)file, (uint32_t)pool->files[file].count - self->left[node]--};
}

static void try_ceiling(madwarp_selection *self, const madwarp_pool *pool, double target,
                        madwarp_twister *twister)
{
    deck events = full_deck(pool);
    self->tries++;
    self->count = self->accepted = 0;
    self->truncated = 0;
    for (size_t dealt = 0; dealt < pool->event_count; dealt++) {
        const madwarp_pick pick = deal(&events, pool, twister);
        const double weight = pool->files[pick.file].weights[pick.event];
        if (weight < madwarp_twister_uniform(twister) * self->ceiling || weight == 0)
            continue;
        if (weight > self->ceiling)
            self->truncated += weight - self->ceiling;
        if ((double)++self->accepted <= target)
            self->picks[self->count++] = pick;
    }
    free(events.left);
}

madwarp_selection madwarp_unweight(const madwarp_pool *pool, double target, madwarp_twister *twister)
{
    const double events = (double)pool->event_count, lowest = madwarp_pool_ceiling(pool, pool->truncation);
    madwarp_selection self = {.picks = madwarp_allocate((size_t)fmin(target, events), sizeof *self.picks),
                              .ceiling = madwarp_pool_ceiling(pool, 0)};
    for (;;) {
        try_ceiling(&self, pool, target, twister);
        const double accepted = (double)self.accepted;
        const double wanted = self.ceiling * (accepted / events) / (target / events);
        const double next = fmin(fmax(lowest, wanted), pool->largest[0]);
        if ((accepted > target && accepted < target * LARGE_SURPLUS) || self.tries == MOST_TRIES ||
            next == self.ceiling)
            return self;
        self.ceiling = next;
    }
}
