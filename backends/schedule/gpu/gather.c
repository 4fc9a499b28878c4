/* Schedules the sums by which a GPU makes flows from stored products: see schedule_format. */
#include "backends/schedule/scheduler.h"

/* Lists the flow's terms in the order in which pairings.c would add them. */
static void find_terms(scheduler *self, uint32_t flow)
{
    const plan *of = self->plan;
    const plan_range pairings = of->header->recipes[self->request->strategy].pairings;
    self->terms.count = 0;
    for (uint32_t i = pairings.first, number = 0; i < pairings.first + pairings.count; i++) {
        const plan_range targets = of->pairings[i].targets;
        for (const plan_target *next = of->targets + targets.first, *end = next + targets.count; next < end;
             next++)
            for (uint32_t part = 0; next->flow == flow && part < 2; part++) {
                const double factor = of->constants[next->coefficient + part];
                if (factor != 0)
                    *LIST_APPEND(self, terms, flow_target) =
                        (flow_target){.flow = product_offset(self, number),
                                      .flags = part ? TARGET_IMAGINARY : 0,
                                      .factor = coefficient_of(factor, self->format.single_currents)};
            }
        number += targets.count > 0;
    }
}

void gather_flows(scheduler *self)
{
    const uint32_t columns = self->format.columns, helicities = self->round.helicity_count;
    begin_step(self, STEP_GATHER, (helicities + columns - 1) / columns)->follows_all = true;
    for (uint32_t flow = 0; flow < self->plan->header->flow_count; flow++) {
        find_terms(self, flow);
        const uint32_t count = self->terms.count;
        self->result->flops += 4L * count * helicities;
        for (uint32_t column = 0; column < columns && column < helicities; column++) {
            const uint32_t shift = column * self->format.column_size;
            gather_row *row = add_row(self, sizeof *row + count * sizeof *row->terms, 0);
            *row = (gather_row){flow_offset(self, flow) + shift, count};
            for (uint32_t i = 0; i < count; i++) {
                row->terms[i] = ((const flow_target *)self->terms.items)[i];
                row->terms[i].flow += shift;
            }
        }
    }
}
