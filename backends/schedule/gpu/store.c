/* Saves the currents of the pairings, and restores them: see value_store. */
#include "backends/schedule/scheduler.h"

/* The rows of a step lie side by side in the store, so that neighbouring threads share its lines. */
static void save_side(scheduler *self, const state_pair *pairs, uint32_t count, bool right)
{
    value_store *store = self->slice.store;
    uint32_t components = 0, column = 0;
    uint64_t line = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = (right ? pairs[i].right : pairs[i].left)->value;
        if (store->offsets[value] != PLAN_NONE)
            continue;
        if (components != self->plan->values[value].size / 2) {
            components = self->plan->values[value].size / 2;
            begin_step(self, STEP_SAVE, components);
            column = 0;
        }
        if (column == 0) {
            line = store->size;
            store->size += slot_at(self, value)->size;
        }
        store_row *row = add_row(self, sizeof *row, 0);
        set_operand(self, &row->value, value, 0);
        row->stored = store->offsets[value] = (uint32_t)line + column * self->format.column_size;
        column = (column + 1) % self->format.columns;
    }
}

void save_currents(scheduler *self, uint32_t pairing)
{
    uint32_t count = self->request->helicity_count;
    const state_pair *pairs = find_state_pairs(self, pairing, self->request->helicities, &count);
    make_states(self, pairs, count);
    save_side(self, pairs, count, false);
    save_side(self, pairs, count, true);
}

bool is_restored(const scheduler *self, uint32_t value)
{
    return self->slice.store && self->slice.helicity_count && self->slice.store->offsets[value] != PLAN_NONE;
}

void put_restore(scheduler *self, uint32_t value)
{
    store_row *row = add_row(self, sizeof *row, 0);
    set_result(self, &row->value, value);
    row->stored = self->slice.store->offsets[value];
}
