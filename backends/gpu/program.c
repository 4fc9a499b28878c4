/* Runs batches on a GPU. A batch is split into parts, which take turns on three streams, so that one is
 * packed and another copied while the kernels run on the third. Where the device's memory is short, the parts
 * get smaller. */
#include "backends/gpu/gpu.h"
#include "backends/gpu/transfer.h"
#include "base/error.h"

#include <stdlib.h>

enum { SMALL_PART = 1 << 11, LARGEST_PART = 1 << 14, MOST_FLAT_THREADS = 1 << 30, MEMORY_ALIGNMENT = 256 };

typedef struct buffer {
    void *memory;
    size_t size;
} buffer;

/* What one stream works in, and the part that it has in hand. */
typedef struct stream {
    buffer pinned, on_device;
    transfer part;
    gpu_work work;
} stream;

typedef struct gpu_backend {
    backend base;
    device *card;
    gpu_options options;
    stream streams[STREAM_COUNT];
    host_range kept[LOCKABLE_COUNT];
} gpu_backend;

typedef struct gpu_program {
    program base;
    gpu_layout layout;
    accumulator_layout accumulators;
    uint32_t *tables; /* on the device: the layout's words, then the accumulator layout's */
    size_t largest_part;
} gpu_program;

static gpu_backend *owner_of(const gpu_program *self)
{
    return (gpu_backend *)self->base.backend;
}

static size_t parts_of(size_t count, size_t part)
{
    return (count + part - 1) / part;
}

static uint32_t first_start(const gpu_layout *layout, uint32_t launch)
{
    return layout->words[layout->launches + launch];
}

static uint32_t workers_in(const gpu_layout *layout, uint32_t launch)
{
    return first_start(layout, launch + 1) - first_start(layout, launch);
}

static void release(program *prepared)
{
    device *card = owner_of((gpu_program *)prepared)->card;
    card->release(card, MEMORY_DEVICE, ((gpu_program *)prepared)->tables);
    free(((gpu_program *)prepared)->layout.words);
    free(prepared);
}

static int upload(gpu_program *self, const uint32_t *words, uint32_t word_count, madwarp_error *error)
{
    device *card = owner_of(self)->card;
    size_t own = self->layout.word_count;
    return card->allocate(card, MEMORY_DEVICE, (own + word_count) * sizeof *words, (void **)&self->tables,
                          error) ||
           card->copy(card, 0, MEMORY_DEVICE, self->tables, self->layout.words, own * sizeof *words, error) ||
           card->copy(card, 0, MEMORY_DEVICE, self->tables + own, words, word_count * sizeof *words, error) ||
           card->wait(card, 0, error);
}

static program *prepare(const backend *base, const request *wanted, madwarp_error *error)
{
    const gpu_backend *owner = (const gpu_backend *)base;
    gpu_program *self = calloc(1, sizeof *self);
    if (!self) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    self->base = (program){.backend = base, .request = *wanted};
    self->largest_part = LARGEST_PART;
    uint32_t word_count, *words = accumulator_layout_make(&self->accumulators, wanted, &word_count, error);
    bool failed = !words ||
                  gpu_layout_make(&self->layout, owner->card, &owner->options, base->precision, wanted,
                                  &self->accumulators, error) ||
                  upload(self, words, word_count, error);
    self->base.flops = self->layout.flops;
    if (self->layout.inlines_colours)
        self->accumulators.written_groups = 1;
    for (uint32_t i = 0; !failed && self->layout.flat && i < self->layout.launch_count; i++)
        while (self->largest_part * workers_in(&self->layout, i) > MOST_FLAT_THREADS)
            self->largest_part /= 2;
    free(words);
    if (!failed)
        return &self->base;
    release(&self->base);
    return NULL;
}

/* A block goes on to further tiles, unless a later launch needs what it leaves in global memory. */
static grid grid_for(const gpu_program *self, size_t events)
{
    const gpu_layout *layout = &self->layout;
    size_t tiles = parts_of(events, layout->tile_events);
    size_t resident = (size_t)owner_of(self)->card->processor_count * layout->blocks;
    bool keeps_tiles = layout->flat || layout->launch_count > 1;
    return (grid){(uint32_t)(keeps_tiles || tiles < resident ? tiles : resident), layout->threads,
                  layout->in_shared_memory
                      ? gpu_coefficients_size(layout) + (uint32_t)gpu_tile_size(layout, layout->tile_events)
                      : 0};
}

static int reserve(device *card, memory_kind kind, buffer *held, size_t size, madwarp_error *error)
{
    if (size <= held->size)
        return 0;
    card->release(card, kind, held->memory);
    *held = (buffer){NULL, 0};
    int status = card->allocate(card, kind, size, &held->memory, error);
    *held = status == 0 ? (buffer){held->memory, size} : (buffer){NULL, 0};
    return status;
}

/* Packs the stream's part and starts its copy. Accumulators and scratch memory lie behind it on the
 * device. */
static int send(gpu_program *self, int number, madwarp_error *error)
{
    device *card = owner_of(self)->card;
    stream *own = &owner_of(self)->streams[number];
    const gpu_layout *layout = &self->layout;
    transfer_size size = transfer_measure(&own->part);
    size_t events = parts_of(own->part.count, layout->tile_events) * layout->tile_events;
    size_t accumulators = parts_of(size.inputs + size.outputs, MEMORY_ALIGNMENT) * MEMORY_ALIGNMENT;
    size_t entries = parts_of(events, ACCUMULATOR_LANES) * self->accumulators.entry_count;
    size_t scratch = accumulators + entries * ACCUMULATOR_LANES * sizeof(double);
    size_t end = scratch + grid_for(self, events).blocks * (layout->in_shared_memory
                                                                ? layout->store_size
                                                                : gpu_tile_size(layout, layout->tile_events));
    int status = reserve(card, MEMORY_DEVICE, &own->on_device, end, error);
    if (status != 0 || (status = reserve(card, MEMORY_PINNED, &own->pinned, accumulators, error)) != 0)
        return status;
    char *there = own->on_device.memory;
    own->work = (gpu_work){.words = self->tables,
                           .tile_events = layout->flat ? (uint32_t)own->part.count : layout->tile_events,
                           .result_events = card->warp_size,
                           .is_flat = layout->flat,
                           .queues = self->tables + layout->queues,
                           .starts = self->tables + layout->starts,
                           .coefficients = self->tables + layout->coefficients,
                           .coefficient_count = layout->coefficient_count,
                           .packet_stride = layout->packet_stride,
                           .leg_count = own->part.header->leg_count,
                           .scratch_size = layout->scratch_size,
                           .store_size = layout->store_size,
                           .scratch = there + scratch,
                           .accumulators = (double *)(void *)(there + accumulators),
                           .tmin = own->part.events->tmin,
                           .layout = self->accumulators,
                           .layout_words = self->tables + layout->word_count};
    transfer_describe(&own->part, there, &own->work);
    return transfer_send(&own->part, card, number, own->pinned.memory, there, error);
}

/* More than the roles need, where each event has many entries to combine. */
static uint32_t result_workers(const gpu_program *self)
{
    enum { ENTRIES_EACH = 16 };
    const accumulator_layout *layout = &self->accumulators;
    const uint32_t entries =
        layout->multiplier_count + (layout->written_groups > 1 ? layout->helicity_count : 0);
    const uint32_t wanted = entries / ENTRIES_EACH,
                   most = owner_of(self)->card->most_threads / owner_of(self)->card->warp_size;
    return wanted < RESULT_ROLES ? RESULT_ROLES : wanted < most ? wanted : most;
}

static int launch_kernels(gpu_program *self, int number, madwarp_error *error)
{
    device *card = owner_of(self)->card;
    gpu_work *work = &owner_of(self)->streams[number].work;
    const gpu_layout *layout = &self->layout;
    size_t events = work->batch.event_count;
    for (uint32_t i = 0; i < layout->launch_count; i++) {
        grid shape = grid_for(self, events);
        work->first_start = first_start(layout, i);
        work->end_start = first_start(layout, i + 1);
        if (layout->flat)
            shape.blocks = (uint32_t)parts_of(events * workers_in(layout, i), shape.threads);
        if (shape.blocks &&
            card->launch(card, number, layout->in_shared_memory ? KERNEL_SHARED : KERNEL_GLOBAL, shape, work,
                         error))
            return -1;
    }
    grid shape = {(uint32_t)parts_of(events, work->result_events), result_workers(self) * work->result_events,
                  (RESULT_ROLES - 1) * work->result_events * (uint32_t)sizeof(double)};
    return card->launch(card, number, KERNEL_RESULTS, shape, work, error) ? -1 : 0;
}

static int fetch(gpu_backend *self, int number, madwarp_error *error)
{
    stream *own = &self->streams[number];
    transfer_size size = transfer_measure(&own->part);
    return self->card->copy(self->card, number, MEMORY_PINNED, (char *)own->pinned.memory + size.inputs,
                            (char *)own->on_device.memory + size.inputs, size.outputs, error)
               ? -1
               : 0;
}

/* Waits for the stream's part, and hands out its results unless something has failed. */
static int collect(gpu_backend *self, int number, int status, madwarp_error *error)
{
    stream *own = &self->streams[number];
    if (own->part.count && self->card->wait(self->card, number, status ? NULL : error) != 0)
        status = -1;
    if (own->part.count && status == 0)
        transfer_unpack(&own->part, own->pinned.memory);
    own->part.count = 0;
    return status;
}

static void release_buffers(gpu_backend *self)
{
    for (stream *own = self->streams; own < self->streams + STREAM_COUNT; own++) {
        self->card->release(self->card, MEMORY_DEVICE, own->on_device.memory);
        self->card->release(self->card, MEMORY_PINNED, own->pinned.memory);
        *own = (stream){0};
    }
}

static transfer whole_of(const gpu_program *self, const selection *events)
{
    return (transfer){.events = events, .header = self->base.request.plan->header, .count = events->count};
}

/* Even a batch that could go at once is shared among the streams, as far as its parts still fill the device.
 */
static size_t part_size(const gpu_program *self, size_t events)
{
    const size_t needed = parts_of(events, self->largest_part), filled = events / SMALL_PART;
    const size_t wanted = filled < STREAM_COUNT ? filled : STREAM_COUNT;
    return parts_of(events, needed > wanted ? needed : wanted);
}

static int run_parts(gpu_program *self, const selection *events, madwarp_error *error)
{
    gpu_backend *owner = owner_of(self);
    transfer whole = whole_of(self, events);
    transfer_lock(&whole, owner->card, owner->kept, self->base.flops);
    size_t size = part_size(self, events->count), turn = 0;
    int status = 0;
    for (size_t first = 0; first < events->count && status == 0; first += size, turn++) {
        int number = (int)(turn % STREAM_COUNT);
        if ((status = collect(owner, number, 0, error)) != 0)
            break;
        transfer *part = &owner->streams[number].part;
        *part = whole;
        part->first = first;
        part->count = events->count - first < size ? events->count - first : size;
        if ((status = send(self, number, error)) == 0)
            status = launch_kernels(self, number, error) ? -1 : fetch(owner, number, error);
        if (events->errand)
            events->errand->run(events->errand, first + part->count);
    }
    /* The oldest part is done first. */
    for (size_t end = turn + STREAM_COUNT; turn < end; turn++)
        status = collect(owner, (int)(turn % STREAM_COUNT), status, error);
    transfer_unlock(&whole, owner->card);
    return status;
}

static int run(program *prepared, const selection *events, madwarp_error *error)
{
    gpu_program *self = (gpu_program *)prepared;
    for (;;) {
        int status = run_parts(self, events, error);
        size_t tried = events->count < self->largest_part ? events->count : self->largest_part;
        if (status != DEVICE_FULL || tried == 1)
            return status ? -1 : 0;
        release_buffers(owner_of(self));
        self->largest_part = parts_of(tried, 2);
    }
}

static double time_on_device(program *prepared, const selection *events, int repeats, madwarp_error *error)
{
    gpu_program *self = (gpu_program *)prepared;
    gpu_backend *owner = owner_of(self);
    owner->streams[0].part = whole_of(self, events);
    int status = send(self, 0, error);
    if (status == DEVICE_FULL)
        madwarp_error_set(error,
                          "%zu events do not fit on the GPU at once: time a smaller batch, or fewer layouts",
                          events->count);
    status = status || owner->card->wait(owner->card, 0, error);
    double start = backend_clock();
    for (int i = 0; i < repeats && status == 0; i++)
        status = launch_kernels(self, 0, error) || owner->card->wait(owner->card, 0, error);
    double seconds = backend_clock() - start;
    return collect(owner, 0, status || fetch(owner, 0, error), error) == 0 ? seconds : -1;
}

static void keep_arrays(backend *base, const host_range kept[LOCKABLE_COUNT])
{
    gpu_backend *self = (gpu_backend *)base;
    transfer_keep(self->kept, kept, self->card);
}

static void close_backend(backend *base)
{
    gpu_backend *self = (gpu_backend *)base;
    keep_arrays(base, (const host_range[LOCKABLE_COUNT]){{NULL, 0}});
    release_buffers(self);
    self->card->close(self->card);
    free(self);
}

static void emulate(const void *table, int kernel, const void *work, emulated_block block)
{
    void (*const *kernels)(gpu_work, emulated_block) = table;
    kernels[kernel](*(const gpu_work *)work, block);
}

backend *gpu_open(const gpu_choice *choice, madwarp_error *error)
{
    const device_module module = {choice->image, {GPU_KERNEL_NAMES}, emulate};
    device *card = choice->vendor ? driver_open(choice->vendor, &module, error)
                                  : emulator_open(&module, choice->options.backwards, error);
    gpu_backend *self = card ? malloc(sizeof *self) : NULL;
    if (self) {
        *self = (gpu_backend){.base = {.name = choice->vendor ? choice->vendor->name : "emulated",
                                       .precision = choice->precision,
                                       .lanes = (int)card->warp_size,
                                       .prepare = prepare,
                                       .run = run,
                                       .release = release,
                                       .close = close_backend,
                                       .keep_arrays = keep_arrays,
                                       .time_on_device = time_on_device},
                              .card = card,
                              .options = choice->options};
        return &self->base;
    }
    if (card) {
        card->close(card);
        madwarp_error_set(error, "out of memory");
    }
    return NULL;
}
