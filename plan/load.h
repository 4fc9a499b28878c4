/* A plan, checked and ready to read. It points into the bytes that it was loaded from. */
#ifndef MADWARP_PLAN_LOAD_H
#define MADWARP_PLAN_LOAD_H

#include "bridge/madwarp.h"
#include "plan/format.h"

#include <stdbool.h>

typedef struct plan {
    const plan_header *header;
#define SECTION(type, name) const type *name;
    PLAN_SECTIONS(SECTION)
#undef SECTION
} plan;

/* `bytes` must be aligned to 8. After a success, no index in the plan leads outside it. */
int plan_load(plan *self, const char *bytes, size_t size, madwarp_error *error);

/* Whether a value is kinematics, which are in double precision whatever the currents are in. */
static inline bool plan_value_is_wide(const plan *self, const plan_value *value)
{
    return value->kind == PLAN_VALUE_CODELET ? self->codelets[value->which].stage == PLAN_STAGE_KINEMATICS
                                             : value->kind != PLAN_VALUE_SUM;
}

/* Which of a current's states a helicity uses. */
static inline uint32_t plan_state_number(const plan *self, uint32_t current, uint32_t helicity)
{
    return self->state_maps[self->currents[current].state_map + helicity];
}

static inline const plan_state *plan_state_at(const plan *self, uint32_t current, uint32_t helicity)
{
    return &self->states[self->currents[current].states.first + plan_state_number(self, current, helicity)];
}

/* The components that two states both store: all that their dot product needs. */
static inline plan_range plan_overlap(const plan_state *a, const plan_state *b)
{
    uint32_t first = a->components.first > b->components.first ? a->components.first : b->components.first;
    uint32_t a_end = a->components.first + a->components.count,
             b_end = b->components.first + b->components.count;
    uint32_t end = a_end < b_end ? a_end : b_end;
    return (plan_range){first, end > first ? end - first : 0};
}

/* Where in its value a state keeps a component. */
static inline uint32_t plan_component_offset(const plan_state *state, uint32_t component)
{
    return state->offset + 2 * (component - state->components.first);
}

#endif
