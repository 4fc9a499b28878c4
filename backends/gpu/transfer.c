/* Packs a part of a batch, and unpacks its results. */
#include "backends/gpu/transfer.h"

#include <string.h>

enum { ARRAY_COUNT = 11, INPUT_COUNT = 6, ALIGNMENT = 128 };

typedef struct array {
    size_t member; /* of madwarp_batch */
    char *host;
    size_t size, stride; /* of an event's part, in bytes; the stride is 0 if all share one */
    size_t offset;       /* in the packed memory */
} array;

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* The helicities' weights come first. */
static transfer_size list_arrays(const transfer *self, array *arrays)
{
    const madwarp_batch *batch = self->events->batch;
#define ARRAY(name, count, stride)                                                                           \
    {offsetof(madwarp_batch, name), (char *)batch->name, (count) * sizeof *batch->name,                      \
     (stride) * sizeof *batch->name, 0}
    size_t momenta = 4 * (size_t)self->header->leg_count, colours = self->header->colour_count;
    const array all[ARRAY_COUNT] = {ARRAY(momenta, momenta, momenta),
                                    ARRAY(parameters, self->header->parameter_count, batch->parameter_stride),
                                    ARRAY(channels, 1, 1),
                                    ARRAY(configs, 1, 1),
                                    ARRAY(helicity_randoms, 1, 1),
                                    ARRAY(colour_randoms, 1, 1),
                                    ARRAY(matrix_elements, 1, 1),
                                    ARRAY(helicities, 1, 1),
                                    ARRAY(colours, 1, 1),
                                    ARRAY(colour_weights, colours, colours),
                                    ARRAY(channel_weights, 1, 1)};
    size_t end = aligned(self->header->helicity_count * sizeof(double));
    for (int i = 0; i < ARRAY_COUNT; i++) {
        arrays[i] = all[i];
        arrays[i].offset = end;
        end += all[i].host ? aligned(all[i].size * (all[i].stride ? self->count : 1)) : 0;
    }
    return (transfer_size){arrays[INPUT_COUNT].offset, end - arrays[INPUT_COUNT].offset};
}

transfer_size transfer_measure(const transfer *self)
{
    array arrays[ARRAY_COUNT];
    return list_arrays(self, arrays);
}

static void move(const transfer *self, const array *moved, char *pinned, bool is_input)
{
    bool at_once = !self->events->events && moved->stride == moved->size;
    size_t size = at_once ? moved->size * self->count : moved->size;
    for (size_t i = 0; i < (at_once || !moved->stride ? 1 : self->count); i++) {
        char *host = moved->host + selection_event(self->events, self->first + i) * moved->stride;
        char *packed = pinned + moved->offset + i * size;
        memcpy(is_input ? packed : host, is_input ? host : packed, size);
    }
}

void transfer_pack(const transfer *self, char *pinned, char *on_device, madwarp_batch *batch,
                   const double **helicity_weights)
{
    array arrays[ARRAY_COUNT];
    list_arrays(self, arrays);
    memcpy(pinned, self->events->helicity_weights, self->header->helicity_count * sizeof(double));
    *helicity_weights = (const double *)(void *)on_device;
    *batch = (madwarp_batch){.event_count = self->count,
                             .parameter_stride =
                                 self->events->batch->parameter_stride ? self->header->parameter_count : 0};
    for (int i = 0; i < ARRAY_COUNT; i++) {
        if (!arrays[i].host)
            continue;
        char *there = on_device + arrays[i].offset;
        memcpy((char *)batch + arrays[i].member, &there, sizeof there);
        if (i < INPUT_COUNT)
            move(self, &arrays[i], pinned, true);
    }
}

void transfer_unpack(const transfer *self, const char *pinned)
{
    array arrays[ARRAY_COUNT];
    list_arrays(self, arrays);
    for (int i = INPUT_COUNT; i < ARRAY_COUNT; i++)
        if (arrays[i].host)
            move(self, &arrays[i], (char *)pinned, false);
}
