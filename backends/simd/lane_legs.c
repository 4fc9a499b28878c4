/* Chooses the legs whose helicities share out a warp's lanes: see helicity_lanes. */
#include "backends/simd/simd.h"

#include <stdlib.h>

static bool has_like_states(const plan *of, uint32_t leg)
{
    bool is_there = false;
    for (const plan_external *next = of->externals; next < of->externals + of->header->externals.count;
         next++) {
        if (next->leg == leg && !next->state_size)
            return false;
        is_there |= next->leg == leg;
    }
    return is_there;
}

/* The row of NHEL that is `row` with the leg in its first state, which is that of row 0. Or PLAN_NONE. */
static uint32_t with_first_state(const plan *of, uint32_t row, uint32_t leg)
{
    const size_t legs = of->header->leg_count;
    const int32_t *own = of->helicities + row * legs;
    for (uint32_t other = row + 1; other-- > 0;) {
        size_t i = 0;
        while (i < legs && of->helicities[other * legs + i] == (i == leg ? of->helicities[leg] : own[i]))
            i++;
        if (i == legs)
            return other;
    }
    return PLAN_NONE;
}

/* Takes the leg if that saves a quarter of the rows or more. `spare` has room for twice the helicities. */
static void try_leg(helicity_lanes *self, const request *wanted, uint32_t leg, uint32_t *spare)
{
    uint32_t *rows = spare, *positions = spare + self->row_count, count = 0;
    for (uint32_t i = 0; i < self->row_count; i++) {
        rows[count] = with_first_state(wanted->plan, self->rows[i], leg);
        if (rows[count] == PLAN_NONE)
            return;
        for (positions[i] = 0; rows[positions[i]] != rows[count];)
            positions[i]++;
        count += positions[i] == count;
    }
    if (4 * count > 3 * self->row_count)
        return;
    for (lane_place *next = self->places; next < self->places + wanted->helicity_count; next++) {
        if (self->rows[next->position] != rows[positions[next->position]])
            next->lane += 1u << self->leg_count;
        next->position = positions[next->position];
    }
    memcpy(self->rows, rows, count * sizeof *rows);
    self->row_count = count;
    self->legs[self->leg_count++] = leg;
}

bool helicity_lanes_choose(helicity_lanes *self, const request *wanted, uint32_t lanes)
{
    const size_t count = wanted->helicity_count;
    *self = (helicity_lanes){.rows = calloc(3 * count + 1, sizeof *self->rows),
                             .row_count = (uint32_t)count,
                             .places = calloc(count + 1, sizeof *self->places)};
    if (!self->rows || !self->places)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        self->rows[i] = wanted->helicities[i];
        self->places[i].position = i;
    }
    /* The last legs change most often in NHEL, so their helicities stay neighbours. */
    for (uint32_t leg = wanted->plan->header->leg_count; leg-- > 0 && 1u << self->leg_count < lanes;)
        if (count && has_like_states(wanted->plan, leg))
            try_leg(self, wanted, leg, self->rows + count);
    self->is_in_order = true;
    for (uint32_t i = 1; i < count; i++)
        self->is_in_order &= self->places[i - 1].position <= self->places[i].position;
    return self->leg_count > 0;
}

void helicity_lanes_free(helicity_lanes *self)
{
    free(self->rows);
    free(self->places);
}
