/* The two levels of a slice's colour sum. All currents are used up by then, so their place takes a *copy* of
 * the flows, for the colour matrix to read. It lies behind the prologue's values, which the next tile makes
 * meanwhile. Where slices overlap, it lies behind all values.
 *
 * With the plan's own codelets, the first level makes that copy from the stored products. With tables it
 * transforms the flows, and in shared memory puts the matrix behind them. */
#include "backends/gpu/table.h"

enum { QUAD_BYTES = QUAD_WORDS * sizeof(uint32_t) };

static uint32_t parts_of(uint32_t count, uint32_t part)
{
    return (count + part - 1) / part;
}

static uint32_t matrix_words(const schedule *slice)
{
    return slice->colour.helicity_count && !slice->in_line.is_used
               ? slice->word_count - slice->colour.groups[0]
               : 0;
}

/* How many stage_task it takes to copy the matrix. */
static uint32_t matrix_parts(const schedule *slice)
{
    return parts_of(matrix_words(slice), STAGED_QUADS * QUAD_WORDS);
}

size_t gpu_colour_size(const schedule *slice, bool in_shared_memory)
{
    return slice->prologue_size + slice->flows_size +
           (in_shared_memory ? (size_t)matrix_parts(slice) * STAGED_QUADS * QUAD_BYTES : 0);
}

static const uint32_t *positions_of(const schedule *slice)
{
    return slice->words + slice->colour.positions;
}

/* Returns the first quad of its terms. */
static uint32_t put_mixture(table_maker *self, const schedule *slice, plan_range mixture)
{
    const plan *of = self->request->plan;
    const uint32_t first_quad = self->words.count / QUAD_WORDS;
    for (uint32_t i = mixture.first; i < mixture.first + mixture.count; i++) {
        const mixture_term term = {
            coefficient_of(of->constants[of->mixtures[i].coefficient], self->pair_bytes < 2 * sizeof(double)),
            of->mixtures[i].flow * slice->colour.flow_stride, 0};
        for (uint32_t word = 0; word < WORDS_IN(mixture_term); word++)
            *LIST_APPEND(self, words, uint32_t) = ((const uint32_t *)&term)[word];
    }
    return first_quad;
}

static void encode_products(table_maker *self, const schedule *slice, size_t first_flow)
{
    const plan *of = self->request->plan;
    const uint32_t count = slice->colour.helicity_count;
    const uint32_t positions = find_coefficients(self, positions_of(slice), parts_of(count, QUAD_WORDS));
    for (uint32_t i = 0; i < self->accumulators->product_count; i++) {
        const plan_colour_product *product = &of->colour_products[i];
        if (product->mixture.count) {
            begin_task(self, TASK_MIXTURE, 30 * count * product->mixture.count);
            PUT_FIELDS(self, mixture_task, .entry = self->accumulators->products + i,
                       .flows = place_of(self, first_flow), .positions = positions, .helicity_count = count,
                       .adds = slice->colour.first_position > 0,
                       .first_quad = put_mixture(self, slice, product->mixture),
                       .term_count = product->mixture.count);
            continue;
        }
        begin_task(self, TASK_PRODUCT, 30 * count);
        PUT_FIELDS(self, product_task, .entry = self->accumulators->products + i,
                   .a = place_of(self, first_flow + (uint64_t)product->a * slice->colour.flow_stride),
                   .b = place_of(self, first_flow + (uint64_t)product->b * slice->colour.flow_stride),
                   .positions = positions, .helicity_count = count, .adds = slice->colour.first_position > 0);
    }
}

static uint32_t first_square(const table_maker *self, const schedule *slice, uint32_t position)
{
    return self->accumulators->squares +
           (slice->colour.first_position + position) * self->accumulators->group_count;
}

static void encode_flow_codelet(table_maker *self, const schedule *slice)
{
    const plan_header *header = self->request->plan->header;
    for (uint32_t first = 0; first < header->flow_count; first += FLOWS_AT_ONCE)
        for (uint32_t i = 0; i < slice->colour.helicity_count; i++) {
            const uint32_t position = positions_of(slice)[i];
            begin_task(self, TASK_CODELET + header->recipes[self->request->strategy].flow_codelet.number,
                       1000);
            PUT_FIELDS(self, flow_task, .flows = place_of(self, slice->prologue_size + position),
                       .products = place_of(self, position / GPU_LINE * slice->in_line.helicity_stride +
                                                      position % GPU_LINE),
                       .flow_stride = place_of(self, slice->colour.flow_stride), .first_flow = first);
        }
}

static void encode_colour_codelet(table_maker *self, const schedule *slice)
{
    const plan_header *header = self->request->plan->header;
    const plan_codelet *sum =
        self->result->is_mixed ? &header->single_colour_codelet : &header->colour_codelet;
    for (uint32_t i = 0; i < slice->colour.helicity_count; i++) {
        begin_task(self, TASK_CODELET + sum->number, 5 * sum->flops);
        PUT_FIELDS(self, colour_task, .entry = first_square(self, slice, i),
                   .flows = place_of(self, slice->prologue_size + positions_of(slice)[i]),
                   .flow_stride = place_of(self, slice->colour.flow_stride));
    }
}

/* Slices that overlap share one. */
static void put_matrix(table_maker *self, const schedule *slice)
{
    const schedule *earlier = self->matrix_owner;
    self->matrix_owner = slice;
    if (earlier && gpu_overlap(earlier, slice))
        return;
    const uint32_t parts = matrix_parts(slice), source = self->words.count / QUAD_WORDS;
    for (uint32_t i = 0; i < parts * STAGED_QUADS * QUAD_WORDS; i++)
        *LIST_APPEND(self, words, uint32_t) =
            i < matrix_words(slice) ? slice->words[slice->colour.groups[0] + i] : 0;
    self->matrix = self->result->in_shared_memory ? gpu_colour_size(slice, false) / QUAD_BYTES : source;
    for (uint32_t i = 0; self->result->in_shared_memory && i < parts; i++) {
        begin_task(self, TASK_STAGE, 700);
        PUT_FIELDS(self, stage_task, .to = field_of(self, self->matrix + i), .from = source + i,
                   .stride = parts);
    }
}

static void encode_orbits(table_maker *self, const schedule *slice)
{
    const colour_orbit *orbit = (const colour_orbit *)(slice->words + slice->colour.orbits);
    for (uint32_t left = slice->colour.orbit_count; left > 0; left--, orbit++)
        for (uint32_t i = 0; i < slice->colour.helicity_count; i++) {
            const orbit_member *members = (const orbit_member *)(slice->words + orbit->members);
            begin_task(self, TASK_ORBIT, 100 * orbit->size);
            PUT_FIELDS(self, orbit_task, .size = orbit->size, .flows = place_of(self, positions_of(slice)[i]),
                       .copies = place_of(self, slice->prologue_size + positions_of(slice)[i]));
            for (uint32_t member = 0; member < orbit->size; member++)
                PUT_FIELDS(self, distance_field, place_of(self, members[member].flow));
        }
    for (uint32_t i = first_square(self, slice, 0);
         self->options->colour_atomic && i < first_square(self, slice, slice->colour.helicity_count); i++) {
        begin_task(self, TASK_ZERO, 0);
        PUT_FIELDS(self, zero_task, .entry = i);
    }
}

static void encode_groups(table_maker *self, const schedule *slice)
{
    const uint32_t *groups = slice->colour.groups;
    const bool is_atomic = self->options->colour_atomic;
    for (uint32_t group = 0; group < self->accumulators->group_count; group++)
        for (uint32_t i = 0; i < slice->colour.helicity_count; i++) {
            begin_task(self, TASK_GROUP, 16 * (groups[group + 1] - groups[group]));
            PUT_FIELDS(self, group_task, .entry = first_square(self, slice, i) + (is_atomic ? 0 : group),
                       .copies = place_of(self, slice->prologue_size + positions_of(slice)[i]),
                       .first_quad = field_of(self, self->matrix + (groups[group] - groups[0]) / QUAD_WORDS),
                       .quad_count = (groups[group + 1] - groups[group]) / QUAD_WORDS,
                       .is_atomic = is_atomic);
        }
}

void encode_colour_level(table_maker *self, const schedule *slice, uint32_t level)
{
    if (level == 0 && slice->in_line.is_used) {
        encode_flow_codelet(self, slice);
    } else if (level == 0) {
        put_matrix(self, slice);
        encode_orbits(self, slice);
        encode_products(self, slice, 0);
    } else if (slice->in_line.is_used) {
        encode_products(self, slice, slice->prologue_size);
        encode_colour_codelet(self, slice);
    } else {
        encode_groups(self, slice);
    }
}
