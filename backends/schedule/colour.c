/* Lays out the flows and the colour sum. The matrix goes two rows at a time, so that each flow that a kernel
 * loads serves both. */
#include "backends/schedule/scheduler.h"

enum { CACHE_LINE = 64 };

void reserve_flows(scheduler *self)
{
    const schedule_format *format = &self->format;
    uint64_t count = self->plan->header->flow_count, helicities = self->pass.helicity_count;
    uint64_t stride = (helicities + format->columns - 1) / format->columns * format->pair_size;
    if (format->copy_size) {
        /* An odd number of lines apart, one helicity's flows do not compete for a set of the cache. */
        uint64_t line = format->pair_size > CACHE_LINE ? format->pair_size : CACHE_LINE;
        helicities =
            (helicities + LARGEST_HELICITY_CHUNK - 1) / LARGEST_HELICITY_CHUNK * LARGEST_HELICITY_CHUNK;
        stride = ((helicities * format->pair_size + line - 1) / line | 1) * line;
    }
    if (count * (stride + format->copy_size) >= PLAN_NONE)
        longjmp(self->out_of_memory, 1);
    self->flow_stride = (uint32_t)stride;
    self->copy = (uint32_t)(count * stride);
    self->fixed_size = (uint32_t)(count * (stride + format->copy_size));
}

uint32_t flow_offset(const scheduler *self, uint32_t flow)
{
    return flow * self->flow_stride;
}

/* Neighbouring threads differ in the helicities of a few legs, which may be any bits of the position. Folding
 * all its bits into the column spreads them over the banks. */
uint32_t position_offset(const scheduler *self, uint32_t position)
{
    uint32_t columns = self->format.columns, column = 0;
    for (uint32_t bits = position; bits && columns > 1; bits /= columns)
        column ^= bits % columns;
    return position / columns * self->format.pair_size + column * self->format.column_size;
}

static uint32_t copy_offset(const scheduler *self, uint32_t flow)
{
    return self->format.copy_size ? self->copy + flow * self->format.copy_size : flow_offset(self, flow);
}

static void put_products(scheduler *self, colour_program *result)
{
    const plan *of = self->plan;
    result->products = self->words.count;
    result->product_count = of->header->colour_weights.count;
    for (uint32_t i = 0; i < result->product_count; i++) {
        put_word(self, flow_offset(self, of->colour_weights[i].a));
        put_word(self, flow_offset(self, of->colour_weights[i].b));
        self->result->flops += 4L * result->helicity_count;
    }
}

static void put_orbits(scheduler *self, colour_program *result)
{
    const plan *of = self->plan;
    result->orbits = self->words.count;
    result->orbit_count = of->header->orbits.count;
    for (uint32_t i = 0, flows = result->orbits + 2 * result->orbit_count; i < result->orbit_count; i++) {
        uint32_t size = of->orbits[i].count;
        put_word(self, size);
        put_word(self, flows + 2 * of->orbits[i].first);
        self->result->flops += 2L * size * __builtin_ctz(size) * result->helicity_count;
    }
    for (uint32_t i = 0; i < of->header->orbit_flows.count; i++) {
        put_word(self, flow_offset(self, of->orbit_flows[i]));
        put_word(self, copy_offset(self, of->orbit_flows[i]));
    }
}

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

/* Puts the columns' coefficients or their offsets, and returns how many columns there are. */
static uint32_t put_columns(scheduler *self, plan_range upper, plan_range lower, bool offsets)
{
    const plan *of = self->plan;
    uint32_t count = 0;
    for (uint32_t i = upper.first; i < lower.first + lower.count; i++) {
        uint32_t column = of->colour_entries[i].column;
        double above = weight_in(of, upper, column);
        if (i >= lower.first && above != 0)
            continue;
        count++;
        if (offsets) {
            put_word(self, copy_offset(self, column));
            continue;
        }
        put_coefficient(self, above, self->format.single_colours);
        put_coefficient(self, weight_in(of, lower, column), self->format.single_colours);
    }
    return count;
}

static void fill_quad(scheduler *self)
{
    while ((self->words.count - self->result->colour.positions) % QUAD_WORDS)
        put_word(self, 0);
}

/* Returns the entry that follows the pair. */
static uint32_t put_row_pair(scheduler *self, uint32_t first)
{
    const plan *of = self->plan;
    plan_range upper = row_at(of, first), lower = row_at(of, first + upper.count);
    /* The last row of a block would only slow down the first of the next. */
    if (upper.count == 1 && lower.count > 2)
        lower.count = 0;
    put_word(self, copy_offset(self, of->colour_entries[upper.first].row));
    put_word(self, copy_offset(self, of->colour_entries[lower.count ? lower.first : upper.first].row));
    uint32_t place = put_word(self, 0);
    put_word(self, 0);
    put_columns(self, upper, lower, false);
    uint32_t offsets = self->words.count, count = put_columns(self, upper, lower, true);
    fill_quad(self);
    *word_at(self, place) = count;
    *word_at(self, place + 1) = self->words.count - offsets;
    self->result->flops += (8L * count + 8) * self->pass.helicity_count;
    return lower.first + lower.count;
}

void schedule_colour_sum(scheduler *self)
{
    colour_program *result = &self->result->colour;
    *result = (colour_program){.helicity_count = self->pass.helicity_count,
                               .first_position = self->pass.first_position,
                               .positions = self->words.count};
    if (result->helicity_count == 0 && self->request->helicity_count > 0)
        return;
    for (uint32_t i = 0; i < result->helicity_count; i++)
        put_word(self, position_offset(self, i));
    put_products(self, result);
    put_orbits(self, result);
    fill_quad(self);
    uint32_t group_count = self->record->group_count;
    uint64_t entry_count = self->plan->header->colour_entries.count;
    for (uint32_t group = 0, next = 0; group < group_count; group++) {
        result->groups[group] = self->words.count;
        while (next < entry_count * (group + 1) / group_count)
            next = put_row_pair(self, next);
    }
    result->groups[group_count] = self->words.count;
}
