/* Makes values ahead of the pairings that use them, in batches that fit a CPU's first cache.
 *
 * The currents on one side of a partition of the legs are sums of the same vertices. Taken a few helicity
 * states at a time, those are added up while they are still in that cache. Small partitions share a batch,
 * which makes for fewer steps. */
#include "backends/schedule/scheduler.h"

static uint32_t partition_end(const plan *of, uint32_t first, uint32_t end)
{
    uint32_t next = first, map = of->currents[of->pairings[first].left].state_map;
    while (next < end && of->currents[of->pairings[next].left].state_map == map)
        next++;
    return next;
}

static void want_side(scheduler *self, uint32_t first, uint32_t end, bool right)
{
    const plan *of = self->plan;
    for (uint32_t position = 0; position < self->slice.helicity_count; position++) {
        uint32_t helicity = self->rows[position];
        if (self->wanted_size > self->format.batch_budget)
            make_wanted_values(self);
        for (uint32_t i = first; i < end; i++) {
            const plan_state *sides[] = {plan_state_at(of, of->pairings[i].left, helicity),
                                         plan_state_at(of, of->pairings[i].right, helicity)};
            const bool is_in_flows = of->pairings[i].targets.count > 0;
            /* Gram matrices and conjugate blocks seldom need more than the originals. */
            const bool is_spared =
                (!is_in_flows || self->conjugate_sides[i] == (right ? SIDE_RIGHT : SIDE_LEFT)) &&
                sides[right]->components.count && original_of(self, sides[right]->value) != PLAN_NONE;
            if (plan_overlap(sides[0], sides[1]).count && (is_in_flows || self->slice.makes_channels) &&
                !is_spared)
                want_value(self, sides[right]->value);
        }
    }
}

uint32_t make_values_ahead(scheduler *self, uint32_t first, uint32_t end)
{
    uint32_t step_count = self->steps.count;
    do {
        uint32_t next = partition_end(self->plan, first, end);
        want_side(self, first, next, false);
        want_side(self, first, next, true);
        first = next;
    } while (first < end && self->steps.count == step_count &&
             self->wanted_size < self->format.batch_budget / 2);
    make_wanted_values(self);
    return first;
}
