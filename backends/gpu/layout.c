/* Chooses a layout. Rows read much more than they compute, so the scratch memory must be a block's shared
 * memory if it can: a tile has as many events as fit there. If not even one does, its helicities are taken in
 * several passes; and past that, tiles go in global memory. */
#include "backends/gpu/layout.h"
#include "bridge/error.h"

#include <string.h>

enum {
    PLAIN_THREADS = 256,
    RESERVED_SHARED_SIZE = 1024, /* what a driver keeps of each block's */
    MOST_SHARED_PASSES = 4,
    GLOBAL_WINDOW = 1 << 20 /* bytes for a line of events: levels are made no wider than this */
};

typedef struct planner {
    gpu_layout *result;
    const device *card;
    const gpu_options *options;
    const request *request;
    const summary *record;
    schedule_format format;
    schedule passes[MOST_PASSES];
    uint32_t pass_count;
    uint32_t threads; /* 0 for as many as the device allows */
    madwarp_error *error;
} planner;

static uint32_t smaller(uint64_t a, uint64_t b)
{
    return (uint32_t)(a < b ? a : b);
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

static void forget_passes(planner *self)
{
    while (self->pass_count > 0)
        schedule_free(&self->passes[--self->pass_count]);
}

/* With several parts, the channel weights have a pass of their own. It stops at one that is too large. */
static int make_passes(planner *self, uint32_t parts, bool in_shared_memory)
{
    gpu_layout *result = self->result;
    const request *wanted = self->request;
    uint32_t sharing = smaller(result->tile_events, result->line_events);
    self->format.columns = result->line_events / sharing;
    self->format.column_size = GPU_LINE / self->format.columns;
    self->format.warp_rows =
        result->tile_events < self->card->warp_size ? self->card->warp_size / result->tile_events : 1;
    self->format.level_warps = in_shared_memory ? threads_for(self) / self->card->warp_size : UINT32_MAX / 2;
    forget_passes(self);
    result->scratch_size = GPU_LINE;
    result->flops = 0;
    parts = wanted->helicity_count ? smaller(parts, wanted->helicity_count) : 1;
    for (uint32_t part = 0; part < parts + (parts > 1 && wanted->weighs_channels); part++) {
        uint32_t first = wanted->helicity_count * part / parts,
                 end = wanted->helicity_count * (part + 1) / parts;
        schedule_pass pass = {first, part < parts ? end - first : 0,
                              wanted->weighs_channels && (parts == 1 || part == parts)};
        schedule *made = &self->passes[self->pass_count++];
        if (schedule_make(made, wanted, self->record, &self->format, &pass, self->error) != 0)
            return -1;
        result->scratch_size =
            made->scratch_size > result->scratch_size ? made->scratch_size : result->scratch_size;
        result->flops += made->flops;
        if (in_shared_memory && result->scratch_size > self->format.level_budget)
            break;
    }
    return 0;
}

static uint32_t level_count(const planner *self)
{
    enum { COLOUR_LEVELS = 3 };
    uint32_t count = 0;
    for (const schedule *pass = self->passes; pass < self->passes + self->pass_count; pass++)
        count += COLOUR_LEVELS + (pass->step_count ? pass->steps[pass->step_count - 1].level + 1 : 0);
    return count;
}

/* Returns 1 if the tile fits. */
static int try_shared(planner *self, uint32_t events, uint32_t blocks, uint32_t parts)
{
    gpu_layout *result = self->result;
    const device *card = self->card;
    uint32_t lines = (events + result->line_events - 1) / result->line_events;
    uint32_t size =
        smaller(card->block_shared_size, card->processor_shared_size / blocks - RESERVED_SHARED_SIZE);
    uint64_t flows = (uint64_t)self->request->plan->header->flow_count * self->request->helicity_count;
    if (flows * events * (GPU_LINE / result->line_events) / parts > size)
        return 0;
    result->tile_events = events;
    result->blocks = blocks;
    self->format.level_budget = size / lines;
    if (make_passes(self, parts, true) != 0)
        return -1;
    return result->in_shared_memory = result->scratch_size <= size / lines;
}

/* A round of tasks takes about as long whatever is in it, so the best tile has the most events for each
 * level. One that barely fits has many narrow levels, and can lose to a smaller tile or to more passes. */
static int fit_shared(planner *self, uint32_t fixed_events)
{
    const gpu_options *options = self->options;
    uint32_t blocks = options->blocks ? options->blocks : 1, parts = options->passes ? options->passes : 1;
    uint32_t most_parts = options->passes ? options->passes : MOST_SHARED_PASSES;
    uint32_t events = fixed_events ? fixed_events : self->card->warp_size, best_events = 0, best_parts = 0;
    double best_rate = 0;
    while (parts <= most_parts) {
        int status = try_shared(self, events, blocks, parts);
        if (status < 0)
            return -1;
        double rate = status ? events / (double)level_count(self) : 0;
        if (status && rate <= best_rate)
            break;
        if (status) {
            best_rate = rate;
            best_events = events;
            best_parts = parts;
        }
        if (events > 1 && !fixed_events)
            events /= 2;
        else
            parts *= 2;
    }
    return best_events ? try_shared(self, best_events, blocks, best_parts) : 0;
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
    if (may_share && fit_shared(self, events) < 0)
        return -1;
    if (!result->in_shared_memory) {
        result->tile_events = events && !options->flat ? events : result->line_events;
        result->blocks = options->blocks ? options->blocks : self->threads || options->flat ? 2 : 1;
        self->format.level_budget =
            threads_for(self) == result->tile_events && !options->flat ? 0 : GLOBAL_WINDOW;
        if (make_passes(self, options->passes ? options->passes : 1, false) != 0)
            return -1;
    }
    result->threads = threads_for(self);
    /* Blocks of a set size share a processor as far as their threads and memory allow. */
    if (result->in_shared_memory && self->threads && !options->blocks)
        result->blocks = self->card->most_threads / result->threads;
    return 0;
}

int gpu_layout_make(gpu_layout *self, const device *card, const gpu_options *options, const char *precision,
                    const request *wanted, const summary *record, madwarp_error *error)
{
    bool single = strcmp(precision, "single") == 0;
    *self = (gpu_layout){.line_events = GPU_LINE / (2 * (single ? sizeof(float) : sizeof(double)))};
    planner maker = {.result = self,
                     .card = card,
                     .options = options,
                     .request = wanted,
                     .record = record,
                     .format = {.pair_size = GPU_LINE,
                                .wide_pair_size = single ? 2 * GPU_LINE : GPU_LINE,
                                .single_currents = single,
                                .single_colours = strcmp(precision, "double") != 0,
                                .recomputes_momenta = options->recomputes_momenta},
                     .error = error};
    int status = choose(&maker);
    if (status == 0 &&
        gpu_table_make(self, maker.passes, maker.pass_count, record, card->warp_size, options) != 0)
        status = madwarp_error_set(error, "out of memory for the GPU's tasks");
    forget_passes(&maker);
    return status;
}
