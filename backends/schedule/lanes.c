/* Schedules what helicity lanes add: see helicity_lanes.
 *
 * A value that is made for one of the rows then holds several states side by side, and its own in the first
 * lane. AMP2 and JAMP2 are sums over helicities, whose order must be that of any other schedule. So they work
 * in the first lane alone, to which each of the other states is *fetched*. */
#include "backends/schedule/scheduler.h"

static void mix_leg(scheduler *self, uint32_t leg, uint32_t lane_bit)
{
    const plan *of = self->plan;
    for (const plan_external *next = of->externals; next < of->externals + of->header->externals.count;
         next++)
        if (next->leg == leg) {
            want_value(self, next->value);
            make_wanted_values(self);
            begin_step(self, STEP_MIX, next->state_size);
            mix_row *row = add_row(self, sizeof *row, 0);
            row->lane_bit = lane_bit;
            set_operand(self, &row->value, next->value, 0);
        }
}

static void find_origins(scheduler *self, uint32_t current)
{
    const helicity_lanes *lanes = self->slice.lanes;
    for (uint32_t i = 0; i < self->request->helicity_count; i++) {
        const plan_state *own = plan_state_at(self->plan, current, self->request->helicities[i]);
        const plan_state *made = plan_state_at(self->plan, current, lanes->rows[lanes->places[i].position]);
        if (own->components.count && made->components.count && made->value < own->value &&
            self->plan->values[made->value].size == self->plan->values[own->value].size) {
            slot_at(self, own->value)->origin = made->value;
            slot_at(self, own->value)->origin_lane = lanes->places[i].lane;
        }
    }
}

void begin_lanes(scheduler *self)
{
    const helicity_lanes *lanes = self->slice.lanes;
    for (uint32_t i = 0; i < lanes->leg_count; i++)
        mix_leg(self, lanes->legs[i], 1u << i);
    for (uint32_t i = 0; self->slice.makes_channels && i < self->plan->header->currents.count; i++)
        find_origins(self, i);
}

void put_fetch(scheduler *self, uint32_t value)
{
    fetch_row *row = add_row(self, sizeof *row, 2L * self->plan->values[value].size);
    set_result(self, &row->result, value);
    set_operand(self, &row->value, slot_at(self, value)->origin, 0);
    row->lane = slot_at(self, value)->origin_lane;
}

uint32_t holder_of(const scheduler *self, uint32_t value)
{
    return slot_at(self, value)->origin_lane ? slot_at(self, value)->origin : value;
}

void set_state_in_lane(scheduler *self, uint32_t *member, const plan_state *state, uint32_t component)
{
    set_operand(self, member, holder_of(self, state->value), plan_component_offset(state, component));
    *member += slot_at(self, state->value)->origin_lane *
               (self->format.single_currents ? sizeof(float) : sizeof(double));
}

void sort_out_lanes(scheduler *self)
{
    const inline_colours *in_line = &self->result->in_line;
    begin_step(self, STEP_SORT_OUT, 0);
    sort_out_row *row = NULL;
    for (uint32_t i = 0; i < self->request->helicity_count; i++) {
        const lane_place place = self->slice.lanes->places[i];
        const uint32_t in_round = place.position - self->round.first_position;
        if (in_round >= self->round.helicity_count)
            continue;
        const uint32_t flows = in_line->is_used ? in_line->flows + in_round * in_line->flows_size
                                                : position_offset(self, in_round);
        if (!row || row->count == SORTED_AT_ONCE) {
            row = add_row(self, sizeof *row, 0);
            row->first = i;
        }
        row->helicities[row->count++] =
            (lane_result){.position = place.position, .lane = place.lane, .flows = flows};
        self->result->flops += 4L * self->plan->header->colour_products.count;
    }
}
