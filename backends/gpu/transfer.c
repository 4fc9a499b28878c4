/* Sends a part of a batch, and unpacks its results. */
#include "backends/gpu/transfer.h"

#include <string.h>

/* The inputs come first, and of those the lockable ones. The outputs have their reals before their integers,
 * and no gaps, so that only what the kernels wrote is copied back. */
enum { INPUT_COUNT = 7, ARRAY_COUNT = 12 };

enum {
    ALIGNMENT = 128,
    /* This many bytes are worth a copy of their own, which runs while the next arrays are packed. */
    LEAST_COPY_SIZE = 128 << 10,
    /* A lock has a fixed cost as well. */
    LEAST_LOCKED_SIZE = 4 << 20,
    /* The device is idle while pages are locked, whereas slower kernels than these hide the packing. */
    MOST_FLOPS_A_BYTE = 400
};

typedef struct array {
    size_t member; /* of gpu_work: the pointer to its place on the device */
    char *host;
    size_t size, stride; /* of an event's part, in bytes; the stride is 0 if all share one */
    size_t offset;       /* in the packed memory */
} array;

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t packed_size(const transfer *self, const array *measured)
{
    return measured->host ? measured->size * (measured->stride ? self->count : 1) : 0;
}

static transfer_size list_arrays(const transfer *self, array *arrays)
{
    const madwarp_batch *batch = self->events->batch;
#define ARRAY(name, count, stride)                                                                           \
    {offsetof(gpu_work, batch.name), (char *)batch->name, (count) * sizeof *batch->name,                     \
     (stride) * sizeof *batch->name, 0}
    size_t momenta = 4 * (size_t)self->header->leg_count, colours = self->header->colour_count;
    const array all[ARRAY_COUNT] = {ARRAY(momenta, momenta, momenta),
                                    ARRAY(parameters, self->header->parameter_count, batch->parameter_stride),
                                    ARRAY(channels, 1, 1),
                                    ARRAY(configs, 1, 1),
                                    ARRAY(helicity_randoms, 1, 1),
                                    ARRAY(colour_randoms, 1, 1),
                                    {offsetof(gpu_work, helicity_weights),
                                     (char *)self->events->helicity_weights,
                                     self->header->helicity_count * sizeof(double), 0, 0},
                                    ARRAY(matrix_elements, 1, 1),
                                    ARRAY(channel_weights, 1, 1),
                                    ARRAY(colour_weights, colours, colours),
                                    ARRAY(helicities, 1, 1),
                                    ARRAY(colours, 1, 1)};
    size_t end = 0;
    for (int i = 0; i < ARRAY_COUNT; i++) {
        arrays[i] = all[i];
        arrays[i].offset = end;
        end += packed_size(self, &all[i]);
        end = i < INPUT_COUNT ? aligned(end) : end;
    }
    return (transfer_size){arrays[INPUT_COUNT].offset, end - arrays[INPUT_COUNT].offset};
}

transfer_size transfer_measure(const transfer *self)
{
    array arrays[ARRAY_COUNT];
    return list_arrays(self, arrays);
}

/* Whether the host's array is laid out as the packed one. */
static bool is_dense(const transfer *self, const array *tested)
{
    return !self->events->events && tested->stride == tested->size;
}

void transfer_keep(host_range *kept, const host_range *wanted, device *card)
{
    for (int i = 0; i < LOCKABLE_COUNT; i++)
        if (kept[i].size)
            card->unlock(card, kept[i].start);
    for (int i = 0; i < LOCKABLE_COUNT; i++)
        kept[i] = wanted[i].size >= LEAST_COPY_SIZE && card->lock(card, wanted[i], LOCK_WRITABLE)
                      ? wanted[i]
                      : (host_range){NULL, 0};
}

static bool contains(host_range outer, host_range inner)
{
    return inner.size <= outer.size &&
           (uintptr_t)inner.start - (uintptr_t)outer.start <= outer.size - inner.size;
}

void transfer_lock(transfer *whole, device *card, const host_range *kept, long flops)
{
    array arrays[ARRAY_COUNT];
    const size_t event_size = list_arrays(whole, arrays).inputs / whole->count;
    const bool hides_packing = (size_t)flops > MOST_FLOPS_A_BYTE * event_size;
    for (int i = 0; i < LOCKABLE_COUNT; i++) {
        const host_range memory = {arrays[i].host, packed_size(whole, &arrays[i])};
        whole->routes[i] = ROUTE_PACKED;
        if (memory.size < LEAST_COPY_SIZE || !is_dense(whole, &arrays[i]))
            continue;
        if (contains(kept[i], memory))
            whole->routes[i] = ROUTE_KEPT;
        else if (memory.size >= LEAST_LOCKED_SIZE && !hides_packing &&
                 card->lock(card, memory, LOCK_CONSTANT))
            whole->routes[i] = ROUTE_LOCKED;
    }
}

void transfer_unlock(const transfer *whole, device *card)
{
    array arrays[ARRAY_COUNT];
    list_arrays(whole, arrays);
    for (int i = 0; i < LOCKABLE_COUNT; i++)
        if (whole->routes[i] == ROUTE_LOCKED)
            card->unlock(card, arrays[i].host);
}

void transfer_describe(const transfer *self, char *on_device, gpu_work *work)
{
    array arrays[ARRAY_COUNT];
    list_arrays(self, arrays);
    work->batch = (madwarp_batch){
        .event_count = self->count,
        .parameter_stride = self->events->batch->parameter_stride ? self->header->parameter_count : 0};
    for (int i = 0; i < ARRAY_COUNT; i++) {
        char *there = arrays[i].host ? on_device + arrays[i].offset : NULL;
        memcpy((char *)work + arrays[i].member, &there, sizeof there);
    }
}

static void move(const transfer *self, const array *moved, char *pinned, bool is_input)
{
    bool at_once = is_dense(self, moved);
    size_t size = at_once ? moved->size * self->count : moved->size;
    for (size_t i = 0; i < (at_once || !moved->stride ? 1 : self->count); i++) {
        char *host = moved->host + selection_event(self->events, self->first + i) * moved->stride;
        char *packed = pinned + moved->offset + i * size;
        memcpy(is_input ? packed : host, is_input ? host : packed, size);
    }
}

static bool goes_directly(const transfer *self, int number)
{
    return number < LOCKABLE_COUNT && self->routes[number] != ROUTE_PACKED;
}

int transfer_send(const transfer *self, device *card, int stream, char *pinned, char *on_device,
                  madwarp_error *error)
{
    array arrays[ARRAY_COUNT];
    list_arrays(self, arrays);
    size_t sent = 0;
    for (int i = 0; i < INPUT_COUNT; i++) {
        const array *input = &arrays[i];
        const size_t end = arrays[i + 1].offset;
        const char *from = pinned + sent;
        size_t size = end - sent;
        if (goes_directly(self, i)) {
            from = input->host + self->first * input->stride;
            size = packed_size(self, input);
        } else {
            if (input->host)
                move(self, input, pinned, true);
            if (size < LEAST_COPY_SIZE && i + 1 < INPUT_COUNT && !goes_directly(self, i + 1))
                continue;
        }
        if (card->copy(card, stream, MEMORY_DEVICE, on_device + sent, from, size, error) != 0)
            return -1;
        sent = end;
    }
    return 0;
}

void transfer_unpack(const transfer *self, const char *pinned)
{
    array arrays[ARRAY_COUNT];
    list_arrays(self, arrays);
    for (int i = INPUT_COUNT; i < ARRAY_COUNT; i++)
        if (arrays[i].host)
            move(self, &arrays[i], (char *)pinned, false);
}
