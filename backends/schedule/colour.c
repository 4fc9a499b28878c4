/* Lays out the flows and the colour sum. The matrix goes two rows at a time, so that each flow that a kernel
 * loads serves both. */
#include "backends/schedule/scheduler.h"

/* With fewer helicities, a round reads a state for nearly every dot product. */
enum { SHORTEST_ROUND = 8 };

/* An odd number of lines apart, values that are used together do not compete for a set of the cache. */
static uint64_t odd_stride(const schedule_format *format, uint64_t pairs)
{
    uint64_t line = format->pair_size > CACHE_LINE ? format->pair_size : CACHE_LINE;
    return ((pairs * format->pair_size + line - 1) / line | 1) * line;
}

uint32_t schedule_count_products(const request *wanted)
{
    const plan *of = wanted->plan;
    const plan_range pairings = of->header->recipes[wanted->strategy].pairings;
    uint32_t count = 0;
    for (uint32_t i = pairings.first; i < pairings.first + pairings.count; i++)
        count += of->pairings[i].targets.count > 0;
    return count;
}

static uint64_t reserve_products(scheduler *self, const plan_recipe *recipe)
{
    const plan_header *header = self->plan->header;
    const uint64_t products = schedule_count_products(self->request), pair_size = self->format.pair_size;
    const uint32_t columns = self->format.columns;
    uint64_t stride = self->format.copy_size ? odd_stride(&self->format, products) : products * pair_size;
    uint64_t flows = stride * ((self->round.helicity_count + columns - 1) / columns);
    uint64_t flows_size = (header->flow_count + (header->colour_products.count + 1ULL) / 2) * pair_size;
    const bool keeps_flows = self->slice.lanes != NULL;
    uint64_t totals =
        flows + (LARGEST_HELICITY_CHUNK + (keeps_flows ? self->round.helicity_count : 0)) * flows_size;
    uint64_t totals_size = header->colour_groups.count * pair_size / 2;
    self->result->in_line =
        (inline_colours){true,        (uint32_t)stride, (uint32_t)flows,      (uint32_t)flows_size,
                         keeps_flows, (uint32_t)totals, (uint32_t)totals_size};
    self->result->flops +=
        (recipe->flow_codelet.flops + 2L * header->colour_codelet.flops) * self->slice.helicity_count;
    return !self->format.copy_size ? flows : totals + 2 * totals_size * LARGEST_HELICITY_CHUNK;
}

static uint64_t in_whole_pairs(const scheduler *self, uint64_t size)
{
    return (size + self->format.pair_size - 1) / self->format.pair_size * self->format.pair_size;
}

static uint64_t reserve_sums(scheduler *self)
{
    const schedule_format *format = &self->format;
    uint64_t count = self->plan->header->flow_count, helicities = self->round.helicity_count;
    uint64_t stride = (helicities + format->columns - 1) / format->columns * format->pair_size;
    if (format->copy_size) {
        helicities =
            (helicities + LARGEST_HELICITY_CHUNK - 1) / LARGEST_HELICITY_CHUNK * LARGEST_HELICITY_CHUNK;
        stride = odd_stride(format, helicities);
    }
    /* The same helicity of neighbouring flows lies in different banks. */
    stride += format->columns > 1 && helicities ? format->column_size : 0;
    uint64_t size = in_whole_pairs(self, count * stride);
    self->flow_stride = (uint32_t)stride;
    self->result->flows_size = size;
    self->copy = (uint32_t)size;
    return size + count * format->copy_size;
}

/* Neighbouring rows of NHEL differ in their last legs, so a run whose length is a power of two has whole
 * blocks. Each helicity takes `count` complex numbers. */
static uint32_t round_length(const scheduler *self, uint64_t count)
{
    const uint64_t helicity_size = count * self->format.pair_size;
    const uint32_t all = self->slice.helicity_count, budget = self->format.round_budget;
    if (!budget || self->has_conjugate_sides || (self->slice.lanes && !self->slice.lanes->is_in_order) ||
        all * helicity_size <= budget)
        return all;
    /* Tables, whose steps list their flows again in each round, gain more from long ones. */
    uint32_t length = SHORTEST_ROUND;
    while (2 * length * helicity_size <= (self->result->stores_products ? budget / 2 : budget))
        length *= 2;
    return length < all ? length : all;
}

void reserve_flows(scheduler *self)
{
    const plan_recipe *recipe = &self->plan->header->recipes[self->request->strategy];
    const bool is_in_line = self->format.inlines_colours && recipe->flow_codelet.number != PLAN_NONE;
    self->result->stores_products = is_in_line || self->format.gathers_flows;
    self->round = self->slice;
    self->round.helicity_count = round_length(self, is_in_line ? schedule_count_products(self->request)
                                                               : self->plan->header->flow_count);
    uint64_t size = reserve_sums(self);
    if (is_in_line)
        size = reserve_products(self, recipe);
    else if (self->format.gathers_flows)
        size += in_whole_pairs(self, (uint64_t)schedule_count_products(self->request) * self->flow_stride);
    if (size >= PLAN_NONE)
        longjmp(self->out_of_memory, 1);
    self->fixed_size = (uint32_t)size;
}

uint32_t flow_offset(const scheduler *self, uint32_t flow)
{
    return flow * (self->result->in_line.keeps_flows ? self->format.pair_size : self->flow_stride);
}

uint32_t product_offset(const scheduler *self, uint32_t number)
{
    return self->result->in_line.is_used ? number * self->format.pair_size
                                         : (uint32_t)self->result->flows_size + number * self->flow_stride;
}

static uint32_t strided_offset(const scheduler *self, uint32_t position, uint32_t stride)
{
    const uint32_t columns = self->format.columns;
    return position / columns * stride + spread_over_columns(position, columns) * self->format.column_size;
}

uint32_t position_offset(const scheduler *self, uint32_t position)
{
    const inline_colours *in_line = &self->result->in_line;
    return strided_offset(self, position,
                          in_line->is_used ? in_line->helicity_stride : self->format.pair_size);
}

static uint32_t copy_offset(const scheduler *self, uint32_t flow)
{
    return self->format.copy_size ? self->copy + flow * self->format.copy_size : flow_offset(self, flow);
}

static void put_word(scheduler *self, uint32_t word)
{
    *LIST_APPEND(self, words, uint32_t) = word;
}

static void put_products(scheduler *self, colour_program *result)
{
    const plan *of = self->plan;
    result->products = self->words.count;
    result->product_count = of->header->colour_products.count;
    for (uint32_t i = 0; i < result->product_count; i++) {
        const plan_colour_product *source = &of->colour_products[i];
        product_row *row = add_words(self, sizeof *row + source->mixture.count * sizeof *row->mixture);
        *row =
            (product_row){flow_offset(self, source->a), flow_offset(self, source->b), source->mixture.count};
        for (uint32_t j = 0; j < row->term_count; j++) {
            const plan_target *term = &of->mixtures[source->mixture.first + j];
            row->mixture[j] =
                (sum_term){flow_offset(self, term->flow),
                           coefficient_of(of->constants[term->coefficient], self->format.single_currents)};
        }
        self->result->flops += 4L * (1 + row->term_count) * result->helicity_count;
    }
}

static void put_orbits(scheduler *self, colour_program *result)
{
    const plan *of = self->plan;
    result->orbits = self->words.count;
    result->orbit_count = of->header->orbits.count;
    const uint32_t members = result->orbits + WORDS_IN(colour_orbit) * result->orbit_count;
    for (uint32_t i = 0; i < result->orbit_count; i++) {
        uint32_t size = of->orbits[i].count;
        colour_orbit *orbit = add_words(self, sizeof *orbit);
        *orbit =
            (colour_orbit){.size = size, .members = members + WORDS_IN(orbit_member) * of->orbits[i].first};
        self->result->flops += 2L * size * __builtin_ctz(size) * result->helicity_count;
    }
    for (uint32_t i = 0; i < of->header->orbit_flows.count; i++) {
        orbit_member *member = add_words(self, sizeof *member);
        *member = (orbit_member){.flow = flow_offset(self, of->orbit_flows[i]),
                                 .copy = copy_offset(self, of->orbit_flows[i])};
    }
}

/* The entries of the row that starts at `first`. */
static plan_range row_at(const plan *of, uint32_t first, uint32_t limit)
{
    uint32_t end = first;
    while (end < limit && of->colour_entries[end].row == of->colour_entries[first].row)
        end++;
    return (plan_range){first, end - first};
}

/* Puts the coefficients or the offsets of the columns that either row has, and returns how many there are. */
static uint32_t put_columns(scheduler *self, plan_range upper, plan_range lower, bool offsets)
{
    const plan *of = self->plan;
    plan_range rows[] = {upper, lower};
    uint32_t count = 0;
    for (; rows[0].count || rows[1].count; count++) {
        uint32_t column = PLAN_NONE;
        for (const plan_range *row = rows; row < rows + 2; row++)
            if (row->count && of->colour_entries[row->first].column < column)
                column = of->colour_entries[row->first].column;
        coefficient entries[2];
        for (int i = 0; i < 2; i++) {
            const bool has = rows[i].count && of->colour_entries[rows[i].first].column == column;
            entries[i] = coefficient_of(has ? of->constants[of->colour_entries[rows[i].first].weight] : 0,
                                        self->format.single_colours);
            rows[i] = (plan_range){rows[i].first + has, rows[i].count - has};
        }
        if (offsets)
            put_word(self, copy_offset(self, column));
        else
            *(matrix_column *)add_words(self, sizeof(matrix_column)) =
                (matrix_column){.upper = entries[0], .lower = entries[1]};
    }
    return count;
}

static void fill_quad(scheduler *self)
{
    while ((self->words.count - self->result->colour.positions) % QUAD_WORDS)
        put_word(self, 0);
}

/* Returns the entry that follows the pair. */
static uint32_t put_row_pair(scheduler *self, uint32_t first, uint32_t end)
{
    const plan *of = self->plan;
    plan_range upper = row_at(of, first, end), lower = row_at(of, first + upper.count, end);
    /* A row with one entry ends a block of the matrix, and shares no column with the long row that starts the
     * next. Pairing them would save no load. */
    if (upper.count == 1 && lower.count > 2)
        lower.count = 0;
    const uint32_t first_word = self->words.count;
    add_words(self, sizeof(matrix_rows));
    put_columns(self, upper, lower, false);
    uint32_t offsets = self->words.count, count = put_columns(self, upper, lower, true);
    fill_quad(self);
    *(matrix_rows *)word_at(self, first_word) = (matrix_rows){
        .upper = copy_offset(self, of->colour_entries[upper.first].row),
        .lower = copy_offset(self, of->colour_entries[lower.count ? lower.first : upper.first].row),
        .column_count = count,
        .offset_words = self->words.count - offsets};
    self->result->flops += (8L * count + 8) * self->slice.helicity_count;
    return lower.first + lower.count;
}

void end_round(scheduler *self)
{
    put_panels(self);
    clear_unused_flows(self);
    if (self->result->stores_products && !self->result->in_line.is_used && self->round.helicity_count)
        gather_flows(self);
    self->product_count = 0;
    if (!self->format.copy_size)
        return;
    if (self->round.first_position > self->slice.first_position && !self->result->in_line.is_used)
        clear_spare_positions(self);
    begin_step(self, STEP_COLOURS, 0);
    colours_row *row = add_row(self, sizeof *row, 0);
    *row = (colours_row){self->round.first_position, self->round.helicity_count};
    if (self->slice.lanes)
        sort_out_lanes(self);
    for (uint32_t flow = 0; flow < self->plan->header->flow_count; flow++)
        slot_at(self, flow_slot(self, flow))->made = false;
}

void schedule_colour_sum(scheduler *self)
{
    colour_program *result = &self->result->colour;
    *result = (colour_program){.helicity_count = self->slice.helicity_count,
                               .first_position = self->slice.first_position,
                               .flow_stride = self->flow_stride,
                               .positions = self->words.count};
    if (result->helicity_count == 0 && self->request->helicity_count > 0)
        return;
    for (uint32_t i = 0; i < result->helicity_count; i++)
        put_word(self, strided_offset(self, i, self->format.pair_size));
    fill_quad(self);
    if (!self->result->in_line.is_used || self->slice.lanes)
        put_products(self, result);
    if (self->result->in_line.is_used)
        return;
    put_orbits(self, result);
    fill_quad(self);
    uint32_t group_count = self->accumulators->group_count;
    for (uint32_t group = 0; group < group_count; group++) {
        plan_range entries = self->plan->colour_groups[group];
        result->groups[group] = self->words.count;
        for (uint32_t next = entries.first, end = next + entries.count; next < end;)
            next = put_row_pair(self, next, end);
    }
    result->groups[group_count] = self->words.count;
}
