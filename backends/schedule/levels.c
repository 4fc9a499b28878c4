/* Sorts steps into levels, between which the workers that share them wait for each other.
 *
 * Each step goes as early as what it reads allows, in a level that has a warp to spare. Running far ahead of
 * the walk's order would keep too many values alive, so a step may overtake only a window of its
 * predecessors, measured by the bytes that they write. The widest window that fits the budget is found by
 * bisection. */
#include "backends/schedule/scheduler.h"

enum { BISECTIONS = 7 };

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint64_t bytes_written(const scheduler *self, const draft_step *writer)
{
    uint64_t bytes = 0;
    const reference *all = references_of(self, writer);
    for (uint32_t i = 0; i < writer->references.count; i++)
        bytes += all[i].role == ROLE_WRITES ? slot_at(self, all[i].slot)->size : 0;
    return bytes;
}

typedef struct level_load {
    uint32_t warps;
    uint32_t newest; /* the last step put in the level, plus 1; its level_mate is the one before */
} level_load;

/* Returns the first level from `level` on that has room. Rows fill up a warp of their own kind if there is
 * one. */
static uint32_t find_room(scheduler *self, draft_step *next, uint32_t level)
{
    draft_step *steps = self->steps.items;
    /* Levels are kept narrow so that few values are alive, and panels make none. */
    const uint32_t most_warps = self->result->has_panels ? UINT32_MAX : self->format.level_warps;
    const uint32_t warp_rows = self->format.warp_rows, rows = next->step.row_count;
    /* A Gram matrix takes longest of all rows. Where slices make many levels, only every other one has any.
     */
    const uint32_t stride = next->step.kind == STEP_GRAM && self->slice.store ? 2 : 1;
    for (level += level % stride;; level += stride) {
        while (self->levels.count <= level)
            LIST_APPEND(self, levels, level_load);
        level_load *load = (level_load *)self->levels.items + level;
        uint32_t mate = warp_rows > 1 ? load->newest : 0;
        while (mate && (steps[mate - 1].step.kind != next->step.kind ||
                        steps[mate - 1].step.detail != next->step.detail))
            mate = steps[mate - 1].level_mate;
        uint32_t spare = mate ? steps[mate - 1].spare_rows : 0;
        uint32_t warps = rows > spare ? (rows - spare + warp_rows - 1) / warp_rows : 0;
        if (warps && load->warps && load->warps + warps > most_warps)
            continue;
        self->result->warp_count += warps;
        next->spare_rows = spare + warps * warp_rows - rows;
        next->level_mate = load->newest;
        *load = (level_load){load->warps + warps, (uint32_t)(next - steps) + 1};
        return level;
    }
}

/* Gives a step its level. A slot can be read from the level after its last write. Additions to a flow or a
 * diagram go in turns, so that their order is fixed: the steps of one turn may run side by side, once the
 * turn before is done. */
static uint32_t settle(scheduler *self, draft_step *next, uint32_t level)
{
    const reference *all = references_of(self, next);
    for (const reference *use = all; use < all + next->references.count; use++) {
        slot *used = slot_at(self, use->slot);
        if (use->role == ROLE_ADDS && used->turn != use->turn) {
            used->turn = use->turn;
            used->turn_level = used->ready_level;
        }
        if (use->role != ROLE_WRITES)
            level = later(level, use->role == ROLE_ADDS ? used->turn_level : used->ready_level);
    }
    level = find_room(self, next, level);
    for (const reference *use = all; use < all + next->references.count; use++)
        if (use->role != ROLE_READS)
            slot_at(self, use->slot)->ready_level = later(slot_at(self, use->slot)->ready_level, level + 1);
    return next->step.level = level;
}

/* A counting sort, which keeps the walk's order within a level. */
static void list_by_level(scheduler *self, uint32_t level_count)
{
    const draft_step *steps = self->steps.items;
    self->result->prologue_levels = self->format.prologue_levels;
    self->result->level_count = later(level_count, self->format.prologue_levels);
    self->order.count = 0;
    for (uint32_t i = 0; i < self->steps.count + level_count + 1; i++)
        LIST_APPEND(self, order, uint32_t);
    uint32_t *order = self->order.items, *starts = order + (self->order.count = self->steps.count);
    for (uint32_t i = 0; i < self->steps.count; i++)
        starts[steps[i].step.level + 1]++;
    for (uint32_t level = 1; level < level_count; level++)
        starts[level] += starts[level - 1];
    for (uint32_t i = 0; i < self->steps.count; i++)
        order[starts[steps[i].step.level]++] = i;
}

/* The levels that run beside another tile or slice must leave its products and flows alone. */
static uint32_t first_level_for(const scheduler *self, step_kind kind)
{
    if (self->result->has_panels)
        return kind != STEP_RESTORE;
    const bool makes_value =
        kind == STEP_INPUT || kind == STEP_CODELET || kind == STEP_SUM || kind == STEP_CONJUGATE;
    return makes_value ? 0 : self->format.prologue_levels;
}

static uint64_t try_window(scheduler *self, uint64_t window)
{
    for (uint32_t i = 0; i < self->slots.count; i++) {
        slot *cleared = slot_at(self, i);
        cleared->ready_level = cleared->turn = cleared->turn_level = 0;
    }
    draft_step *steps = self->steps.items;
    self->levels.count = self->result->warp_count = 0;
    uint64_t overtaken = 0;
    uint32_t floor = 0, level_count = 0;
    for (uint32_t i = 0, oldest = 0; i < self->steps.count; i++) {
        for (; overtaken > window; oldest++) {
            overtaken -= bytes_written(self, &steps[oldest]);
            floor = later(floor, steps[oldest].step.level);
        }
        /* Steps that prepare have a row or two each, and fill warps only if they all go together. */
        floor = steps[i].follows_all ? level_count : floor;
        const uint32_t earliest =
            steps[i].prepares ? 0 : later(floor, first_level_for(self, steps[i].step.kind));
        level_count = later(level_count, 1 + settle(self, &steps[i], earliest));
        overtaken += bytes_written(self, &steps[i]);
    }
    list_by_level(self, level_count);
    return place_slots(self);
}

static uint64_t fit_levels(scheduler *self)
{
    uint64_t fits = 0, too_wide = 0, budget = self->format.level_budget;
    for (uint32_t i = 0; i < self->steps.count; i++)
        too_wide += bytes_written(self, (draft_step *)self->steps.items + i);
    uint64_t size = try_window(self, too_wide);
    if (size <= budget)
        return size;
    if (too_wide > 2 * budget * self->format.columns)
        too_wide = 2 * budget * self->format.columns;
    for (int i = 0; i < BISECTIONS; i++) {
        uint64_t window = (fits + too_wide) / 2;
        *(try_window(self, window) <= budget ? &fits : &too_wide) = window;
    }
    /* Where nothing fits, the caller has slower memory to fall back on, and wants few levels there. */
    return try_window(self, fits ? fits : budget / 2);
}

static uint64_t keep_order(scheduler *self)
{
    for (uint32_t i = 0; i < self->steps.count; i++)
        ((draft_step *)self->steps.items)[i].step.level = i;
    list_by_level(self, self->steps.count);
    return place_slots(self);
}

void order_steps(scheduler *self)
{
    uint64_t size = self->format.level_budget ? fit_levels(self) : keep_order(self);
    if (size >= PLAN_NONE)
        longjmp(self->out_of_memory, 1);
    self->result->scratch_size = size;
}
