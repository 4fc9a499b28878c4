/* Chooses a layout. Rows read much more than they compute, so the scratch memory must be a block's shared
 * memory if it can: a tile has as many events as fit there. If not even one does, its helicities are taken in
 * several slices; and past that, tiles go in global memory. */
#include "backends/gpu/layout.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    PLAIN_THREADS = 256,
    RESERVED_SHARED_SIZE = 1024, /* what a driver keeps of each block's */
    USUAL_COEFFICIENTS_SIZE = 1024,
    MOST_LEVEL_ROUNDS = 3, /* tasks for each worker */
    PROLOGUE_LEVELS = 5,
    MOST_SHARED_SLICES = 8,
    GLOBAL_WINDOW = 1 << 20 /* bytes for a line of events: levels are made no wider than this */
};

typedef struct planner {
    gpu_layout *result;
    const device *card;
    const gpu_options *options;
    const request *request;
    const accumulator_layout *accumulators;
    schedule_format format;
    schedule slices[MOST_SLICES];
    uint32_t slice_count;
    value_store store;
    uint32_t threads;           /* 0 for as many as the device allows */
    uint32_t coefficients_size; /* the shared memory that is kept for them, besides that for gathers */
    madwarp_error *error;
} planner;

static uint32_t smaller(uint64_t a, uint64_t b)
{
    return (uint32_t)(a < b ? a : b);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Whole warps, and as many workers for each event. */
static uint32_t threads_for(const planner *self)
{
    uint32_t most = self->card->most_threads, warp = self->card->warp_size,
             events = self->result->tile_events;
    uint32_t unit = events > warp ? events : warp;
    uint32_t threads = smaller(self->threads ? self->threads : most / self->result->blocks, most);
    return threads > unit ? threads / unit * unit : unit;
}

static void forget_slices(planner *self)
{
    while (self->slice_count > 0)
        schedule_free(&self->slices[--self->slice_count]);
}

/* The colour sum's copy usually takes the place of the values. Slices can overlap only if it lies behind
 * them. */
static void separate_copies(planner *self)
{
    schedule *const end = self->slices + self->slice_count;
    size_t values_end = 0, colour_size = 0;
    for (const schedule *slice = self->slices; slice < end; slice++)
        if (slice->has_panels) {
            values_end = larger(values_end, slice->scratch_size);
            colour_size = larger(colour_size, gpu_colour_size(slice, true) - slice->prologue_size);
        }
    if (values_end + colour_size > self->format.level_budget)
        return;
    for (schedule *slice = self->slices; slice < end; slice++)
        slice->prologue_size = slice->has_panels ? values_end : slice->prologue_size;
    self->result->scratch_size = larger(self->result->scratch_size, values_end + colour_size);
}

/* Splits the helicities into `parts` slices. If there are several, one more comes first, for the channel
 * weights and the store. This stops at the first slice that is too large for shared memory. */
static int make_slices(planner *self, uint32_t parts, bool in_shared_memory, bool may_store)
{
    gpu_layout *result = self->result;
    const request *wanted = self->request;
    self->format.columns = result->line_events / smaller(result->tile_events, result->line_events);
    self->format.column_size = GPU_LINE / self->format.columns;
    self->format.warp_rows =
        result->tile_events < self->card->warp_size ? self->card->warp_size / result->tile_events : 1;
    self->format.level_warps =
        in_shared_memory ? MOST_LEVEL_ROUNDS * threads_for(self) / self->card->warp_size : UINT32_MAX / 2;
    forget_slices(self);
    result->scratch_size = GPU_LINE;
    result->flops = 0;
    parts = wanted->helicity_count ? smaller(parts, wanted->helicity_count) : 1;
    self->format.prologue_levels =
        in_shared_memory && parts == 1 && threads_for(self) > result->tile_events ? PROLOGUE_LEVELS : 0;
    value_store *store = may_store && parts > 1 ? &self->store : NULL;
    self->store.size = 0;
    memset(self->store.offsets, 0xff, wanted->plan->header->values.count * sizeof *self->store.offsets);
    for (uint32_t part = parts > 1 && (wanted->weighs_channels || store) ? 0 : 1; part <= parts; part++) {
        const uint32_t first = part ? wanted->helicity_count * (part - 1) / parts : 0,
                       end = wanted->helicity_count * part / parts;
        const schedule_slice slice = {first, end - first,
                                      wanted->weighs_channels && (parts == 1 || part == 0), store, NULL};
        schedule *made = &self->slices[self->slice_count++];
        if (schedule_make(made, wanted, self->accumulators, &self->format, &slice, self->error) != 0)
            return -1;
        result->scratch_size =
            larger(result->scratch_size, larger(made->scratch_size, gpu_colour_size(made, in_shared_memory)));
        result->store_size = self->store.size;
        result->flops += made->flops;
        if (in_shared_memory && result->scratch_size > self->format.level_budget)
            break;
    }
    separate_copies(self);
    return 0;
}

static uint32_t count_levels_with_grams(const schedule *slice)
{
    uint32_t count = 0, last = PLAN_NONE;
    for (const step *next = slice->steps; next < slice->steps + slice->step_count; next++)
        if (next->kind == STEP_GRAM && next->level != last) {
            last = next->level;
            count++;
        }
    return count;
}

/* The cycles that a tile takes. The constants are fitted to an H100. */
static double guess_cycles(const planner *self)
{
    enum { LEVEL_CYCLES = 900, GRAM_CYCLES = 1000, WARP_CYCLES = 100, IN_LINE_WARP_CYCLES = 70 };
    double cycles = 0;
    for (const schedule *slice = self->slices; slice < self->slices + self->slice_count; slice++)
        cycles += (double)LEVEL_CYCLES *
                      (gpu_period(slice) - (slice > self->slices ? gpu_overlap(slice - 1, slice) : 0)) +
                  (double)(slice->in_line.is_used ? IN_LINE_WARP_CYCLES : WARP_CYCLES) * slice->warp_count +
                  (double)GRAM_CYCLES * count_levels_with_grams(slice);
    return cycles;
}

/* How flows are made of dot products: see schedule_format. */
typedef enum flow_method { FLOWS_IN_LINE, FLOWS_GATHERED, FLOWS_ADDED } flow_method;

/* A way to use shared memory, and the events a cycle that it should give. */
typedef struct tiling {
    uint32_t events, parts;
    flow_method method;
    double rate;
} tiling;

/* The shared memory that is kept for the coefficients, with a word for each term of a gather_task. */
static size_t room_for_coefficients(const planner *self)
{
    const plan *of = self->request->plan;
    const plan_range pairings = of->header->recipes[self->request->strategy].pairings;
    size_t words = (QUAD_WORDS - 1) * (size_t)of->header->flow_count;
    for (uint32_t i = pairings.first; i < pairings.first + pairings.count; i++)
        words += of->pairings[i].targets.count;
    return self->coefficients_size + (self->format.gathers_flows ? words * sizeof(uint32_t) : 0);
}

/* The rate is 0 if the tile does not fit. */
static int try_shared(planner *self, tiling *tried)
{
    gpu_layout *result = self->result;
    const device *card = self->card;
    result->blocks = self->options->blocks ? self->options->blocks : 1;
    uint32_t lines = (tried->events + result->line_events - 1) / result->line_events;
    uint32_t size =
        smaller(card->block_shared_size, card->processor_shared_size / result->blocks - RESERVED_SHARED_SIZE);
    self->format.inlines_colours = tried->method == FLOWS_IN_LINE;
    self->format.gathers_flows = tried->method == FLOWS_GATHERED;
    size -= smaller(size, room_for_coefficients(self));
    const plan *of = self->request->plan;
    const uint64_t products = tried->method == FLOWS_ADDED ? 0 : schedule_count_products(self->request);
    const uint64_t flows = larger(of->header->flow_count, products) * self->request->helicity_count;
    tried->rate = 0;
    if (size < GPU_LINE * lines ||
        flows * tried->events * (GPU_LINE / result->line_events) / tried->parts > size)
        return 0;
    result->tile_events = tried->events;
    self->format.level_budget = size / lines;
    if (make_slices(self, tried->parts, true, lines == 1 && !self->options->recomputes_currents) != 0)
        return -1;
    /* A field must reach all of the store. */
    if (result->store_size * result->line_events / GPU_LINE > UINT16_MAX &&
        make_slices(self, tried->parts, true, false) != 0)
        return -1;
    if (result->scratch_size <= size / lines)
        tried->rate = tried->events / guess_cycles(self);
    return 0;
}

/* A tile that barely fits has many narrow levels, and can lose to a smaller one or to more slices. */
static int find_tiling(planner *self, uint32_t fixed_events, flow_method method, tiling *best)
{
    const uint32_t slices = self->options->slices;
    tiling next = {fixed_events ? fixed_events : self->card->warp_size, slices ? slices : 1, method, 0};
    for (double last_rate = 0; next.parts <= (slices ? slices : MOST_SHARED_SLICES); last_rate = next.rate) {
        if (try_shared(self, &next) != 0)
            return -1;
        if (last_rate > 0 && next.rate <= last_rate)
            break;
        *best = next.rate > best->rate ? next : *best;
        if (next.events > 1 && !fixed_events)
            next.events /= 2;
        else
            next.parts *= 2;
    }
    return 0;
}

/* Slices leave room for more events, which fill the warps of the narrow levels. A store serves only the
 * events of one line. */
static int widen_tiling(planner *self, tiling *best)
{
    while (2 * best->events <= self->result->line_events) {
        tiling next = {2 * best->events, best->parts > 1 ? best->parts : 2, best->method, 0};
        if (try_shared(self, &next) != 0)
            return -1;
        if (next.rate == 0 && next.parts == best->parts && next.parts < MOST_SHARED_SLICES) {
            next.parts *= 2;
            if (try_shared(self, &next) != 0)
                return -1;
        }
        if (next.rate <= best->rate)
            break;
        *best = next;
    }
    return 0;
}

/* Stored products take room. Adding them to flows needs less, but long chains of such tasks leave most
 * workers idle, so it comes last. */
static int fit_shared(planner *self, uint32_t fixed_events, bool may_inline)
{
    tiling best = {0};
    if ((may_inline && find_tiling(self, fixed_events, FLOWS_IN_LINE, &best) != 0) ||
        (!self->options->adds_to_flows && find_tiling(self, fixed_events, FLOWS_GATHERED, &best) != 0) ||
        (best.rate == 0 && find_tiling(self, fixed_events, FLOWS_ADDED, &best) != 0) ||
        (best.rate > 0 && !fixed_events && !self->options->slices && widen_tiling(self, &best) != 0))
        return -1;
    self->result->in_shared_memory = best.rate > 0;
    return best.rate > 0 ? try_shared(self, &best) : 0;
}

static bool has_colour_codelets(const request *wanted)
{
    const plan_header *header = wanted->plan->header;
    const plan_codelet *flows = &header->recipes[wanted->strategy].flow_codelet;
    return flows->number != PLAN_NONE && flows->flops <= PLAN_MOST_COLOUR_FLOPS_ON_GPU &&
           header->colour_codelet.flops <= PLAN_MOST_COLOUR_FLOPS_ON_GPU;
}

static int choose(planner *self)
{
    gpu_layout *result = self->result;
    const gpu_options *options = self->options;
    uint32_t events = options->events;
    self->threads = options->threads;
    if (options->by_helicity) {
        events = 1;
        self->threads = self->request->helicity_count + self->card->warp_size - 1;
    } else if (options->by_event || options->helicities) {
        events = PLAIN_THREADS / (options->by_event ? 1 : options->helicities);
        self->threads = PLAIN_THREADS;
    }
    result->flat = options->flat;
    bool may_share = !options->flat && !options->colour_kernel && !options->in_global_memory;
    bool may_inline = has_colour_codelets(self->request) && !options->colour_kernel &&
                      !options->colour_atomic && !options->colour_tables && !options->adds_to_flows;
    if (may_share && fit_shared(self, events, may_inline) != 0)
        return -1;
    if (!result->in_shared_memory) {
        result->tile_events = events && !options->flat ? events : result->line_events;
        result->blocks = options->blocks ? options->blocks : self->threads || options->flat ? 2 : 1;
        self->format.inlines_colours = may_inline;
        self->format.gathers_flows = false;
        self->format.level_budget =
            threads_for(self) == result->tile_events && !options->flat ? 0 : GLOBAL_WINDOW;
        if (make_slices(self, options->slices ? options->slices : 1, false, false) != 0)
            return -1;
    }
    result->threads = threads_for(self);
    result->inlines_colours = self->format.inlines_colours;
    result->warp_tasks = result->flat ? 1 : self->format.warp_rows;
    result->packet_stride = result->in_shared_memory ? SHORT_PACKET_STRIDE : result->warp_tasks;
    /* Blocks of a set size share a processor as far as their threads and memory allow. */
    if (result->in_shared_memory && self->threads && !options->blocks)
        result->blocks = self->card->most_threads / result->threads;
    return 0;
}

/* Returns TABLE_OVERFLOWS if the table does not suit shared memory after all. If there were too many
 * coefficients, the next try leaves room for them. If a field overflowed its 16 bits, it leaves them all the
 * room, which sends the tiles to global memory. */
static int try_layout(planner *self)
{
    gpu_layout *result = self->result;
    *result = (gpu_layout){
        .is_mixed = self->format.single_colours && !self->format.single_currents,
        .line_events = GPU_LINE / (2 * (self->format.single_currents ? sizeof(float) : sizeof(double)))};
    if (choose(self) != 0)
        return -1;
    int status = gpu_table_make(result, self->slices, self->slice_count, self->request, self->accumulators,
                                self->options);
    if (status < 0 || (status && !result->in_shared_memory))
        return madwarp_error_set(self->error, "out of memory for the GPU's tasks");
    if (!result->in_shared_memory ||
        (status == 0 && gpu_coefficients_size(result) <= room_for_coefficients(self)))
        return 0;
    self->coefficients_size = status ? UINT32_MAX : gpu_coefficients_size(result);
    free(result->words);
    return TABLE_OVERFLOWS;
}

int gpu_layout_make(gpu_layout *self, const device *card, const gpu_options *options, const char *precision,
                    const request *wanted, const accumulator_layout *accumulators, madwarp_error *error)
{
    bool single = strcmp(precision, "single") == 0;
    planner maker = {.result = self,
                     .card = card,
                     .options = options,
                     .request = wanted,
                     .accumulators = accumulators,
                     .format = {.pair_size = GPU_LINE,
                                .wide_pair_size = single ? 2 * GPU_LINE : GPU_LINE,
                                .single_currents = single,
                                .single_colours = strcmp(precision, "double") != 0,
                                .recomputes_momenta = options->recomputes_momenta},
                     .coefficients_size = USUAL_COEFFICIENTS_SIZE,
                     .store.offsets = calloc(wanted->plan->header->values.count + 1, sizeof(uint32_t)),
                     .error = error};
    if (!maker.store.offsets)
        return madwarp_error_set(error, "out of memory");
    int status;
    do
        status = try_layout(&maker);
    while (status == TABLE_OVERFLOWS);
    forget_slices(&maker);
    free(maker.store.offsets);
    return status;
}
