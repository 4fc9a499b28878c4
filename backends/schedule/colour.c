/* Lays out the colour matrix two rows at a time, so that each flow that a kernel loads serves both. */
#include "backends/schedule/scheduler.h"

/* The entries of the row that starts at `first`. */
static plan_range row_at(const plan *of, uint32_t first)
{
    uint32_t end = first;
    while (end < of->header->colour_entries.count &&
           of->colour_entries[end].row == of->colour_entries[first].row)
        end++;
    return (plan_range){first, end - first};
}

static double weight_in(const plan *of, plan_range row, uint32_t column)
{
    for (uint32_t i = row.first; i < row.first + row.count; i++)
        if (of->colour_entries[i].column == column)
            return of->constants[of->colour_entries[i].weight];
    return 0;
}

static uint32_t put_columns(scheduler *self, plan_range upper, plan_range lower, uint32_t flow_size)
{
    const plan *of = self->plan;
    uint32_t count = 0;
    for (uint32_t i = upper.first; i < lower.first + lower.count; i++) {
        uint32_t column = of->colour_entries[i].column;
        double above = weight_in(of, upper, column);
        if (i >= lower.first && above != 0)
            continue;
        put_word(self, column * flow_size);
        put_coefficient(self, above, self->format.single_colours);
        put_coefficient(self, weight_in(of, lower, column), self->format.single_colours);
        count++;
    }
    return count;
}

void schedule_colour_sum(scheduler *self)
{
    const plan *of = self->plan;
    uint32_t flow_size = COLOUR_COLUMNS * self->format.colour_size;
    long flops = 4L * of->header->butterflies.count + 5L * of->header->colour_weights.count;
    self->result->colour_word = self->words.count;
    for (uint32_t next = 0; next < of->header->colour_entries.count; self->result->row_pair_count++) {
        plan_range upper = row_at(of, next), lower = row_at(of, next + upper.count);
        /* The last row of a block would only slow down the first of the next. */
        if (upper.count == 1 && lower.count > 2)
            lower.count = 0;
        put_word(self, of->colour_entries[upper.first].row * flow_size);
        put_word(self, of->colour_entries[lower.count ? lower.first : upper.first].row * flow_size);
        uint32_t place = put_word(self, 0), count = put_columns(self, upper, lower, flow_size);
        *word_at(self, place) = count;
        flops += 8L * count + 8;
        next = lower.first + lower.count;
    }
    self->result->flops += flops * self->request->helicity_count;
}
