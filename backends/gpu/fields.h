/* How a GPU's thread reads the fields of a task, which task_format.h names.
 *
 * One packet is in registers while the next is on its way, so a task must read all that it needs of a packet
 * before any field of the next. The compiler must know which packet and which register each field is in, or
 * else it waits for the next packet at once. So every FIELD is a constant, and loops go through FOR_ITEMS. */
#ifndef MADWARP_BACKENDS_GPU_FIELDS_H
#define MADWARP_BACKENDS_GPU_FIELDS_H

#include "backends/lanes.h"

/* Short fields all fit in `low`. */
typedef struct packet {
    quad low, high;
} packet;

/* A thread with a task in hand. */
typedef struct worker {
    const gpu_work *work;
    int is_short; /* a constant: the tile is in shared memory */
    uint32_t block;
    uint32_t event, event_stride; /* to the same thread's next */
    const uint32_t *coefficients;
    char *scratch;
    uint32_t
        own_offset; /* in shared memory `scratch` is the whole tile's, and this is the event's place in it */

    packet now, ahead;
    int32_t origin;   /* where the task or item in hand starts, counted from the first field of `now` */
    const quad *last; /* where the packet that was asked for last lies */
} worker;

LANES_FUNCTION const quad *packets_later(const worker *self, const quad *place, int32_t packets)
{
    return place + (ptrdiff_t)packets *
                       (self->is_short ? SHORT_PACKET_STRIDE : 2 * (int32_t)self->work->packet_stride);
}

LANES_FUNCTION packet load_packet(const worker *self, const quad *place)
{
    const packet loaded = {place[0], place[self->is_short ? 0 : 1]};
    return loaded;
}

/* A task that has a second packet starts with this. */
LANES_FUNCTION void look_ahead(worker *self)
{
    self->last = packets_later(self, self->last, 1);
    self->ahead = load_packet(self, self->last);
}

/* A packet that nothing reads would cost the load pipe as much as a complex number does. */
LANES_FUNCTION void turn_packet(worker *self, int has_more)
{
    self->now = self->ahead;
    self->origin -= PACKET_FIELDS;
    if (has_more)
        look_ahead(self);
}

/* Indexing the array with a variable would move it from registers to memory. */
LANES_FUNCTION uint32_t word_of(quad part, uint32_t index)
{
    const uint32_t a = part.words[0], b = part.words[1], c = part.words[2], d = part.words[3];
    return index == 0 ? a : index == 1 ? b : index == 2 ? c : d;
}

/* Returns the field times `scale`, plus `base`. */
LANES_FUNCTION uint32_t scaled_field(packet fields, int is_short, uint32_t index, uint32_t scale,
                                     uint32_t base)
{
    if (is_short)
        return scaled_half(word_of(fields.low, index / 2), index % 2, scale, base);
    return word_of(index < HALF_PACKET ? fields.low : fields.high, index % HALF_PACKET) * scale + base;
}

LANES_FUNCTION uint32_t read_scaled(worker *self, uint32_t field, uint32_t scale, uint32_t base)
{
    if (self->origin + (int32_t)field >= PACKET_FIELDS)
        turn_packet(self, 1);
    const uint32_t index = (uint32_t)self->origin + field;
#ifdef IS_EMULATED
    /* The field's packet is gone, or has not come. */
    if (index >= PACKET_FIELDS)
        __builtin_trap();
#endif
    return scaled_field(self->now, self->is_short, index, scale, base);
}

LANES_FUNCTION uint32_t read_field(worker *self, uint32_t field)
{
    return read_scaled(self, field, 1, 0);
}

/* In bytes. */
LANES_FUNCTION uint32_t read_distance(worker *self, uint32_t field)
{
    return read_scaled(self, field, PAIR_BYTES, 0);
}

/* A place, in bytes from `scratch`. */
LANES_FUNCTION uint32_t read_offset(worker *self, uint32_t field)
{
    return read_scaled(self, field, PAIR_BYTES, self->own_offset);
}

LANES_FUNCTION char *read_place(worker *self, uint32_t field)
{
    return value_at(self->scratch, read_offset(self, field));
}

/* The quad of the coefficients that a factor_field names. */
LANES_FUNCTION const void *read_coefficients(worker *self, uint32_t field)
{
    return (const char *)self->coefficients + read_scaled(self, field, sizeof(quad), 0);
}

LANES_FUNCTION narrow_complex read_factor(worker *self, uint32_t field)
{
    return *(const narrow_complex *)read_coefficients(self, field);
}

typedef struct task_weight {
    const void *value;
    uint32_t is_first;
} task_weight;

LANES_FUNCTION task_weight read_weight(worker *self, uint32_t field)
{
    const uint32_t both = read_field(self, field);
    const task_weight weight = {self->coefficients + (size_t)(both / 2) * QUAD_WORDS, both % 2};
    return weight;
}

typedef struct task_shape {
    uint32_t components, item_count;
} task_shape;

LANES_FUNCTION task_shape read_shape(worker *self, uint32_t field)
{
    const uint32_t both = read_field(self, field);
    const task_shape shape = {both % (1u << COMPONENT_BITS), both >> COMPONENT_BITS};
    return shape;
}

LANES_FUNCTION char *accumulators_of(const gpu_work *work, uint32_t event)
{
    return (char *)(work->accumulators +
                    (size_t)(event / ACCUMULATOR_LANES) * work->layout.entry_count * ACCUMULATOR_LANES +
                    event % ACCUMULATOR_LANES);
}

LANES_FUNCTION wide *read_entry(worker *self, uint32_t field)
{
    return accumulator_at(accumulators_of(self->work, self->event), read_field(self, field), 0);
}

/* Goes to the packet in whose middle the list starts, after a task of this many fields. */
LANES_FUNCTION void reach_list(worker *self, uint32_t task_fields, int has_more)
{
    if (self->origin + (int32_t)task_fields > HALF_PACKET)
        turn_packet(self, has_more);
}

#define FOR_HALF_PACKET(self, first, left, item_type, action)                                                \
    UNROLLED                                                                                                 \
    for (int32_t at = (first); at < (first) + HALF_PACKET; at += (int32_t)WORDS_IN(item_type)) {             \
        (self)->origin = at;                                                                                 \
        if ((left)-- > 0)                                                                                    \
            action;                                                                                          \
    }

/* Does `action` for each item of the list that follows a task of `task_fields`. */
#define FOR_ITEMS(self, task_fields, count, item_type, action)                                               \
    do {                                                                                                     \
        static_assert(HALF_PACKET % WORDS_IN(item_type) == 0, "no item may straddle half a packet");         \
        int left = (int)(count);                                                                             \
        reach_list(self, task_fields, left > HALF_PACKET / (int)WORDS_IN(item_type));                        \
        ROLLED                                                                                               \
        for (int is_whole = 0; left > 0; is_whole = 1) {                                                     \
            if (is_whole) {                                                                                  \
                FOR_HALF_PACKET(self, 0, left, item_type, action)                                            \
            }                                                                                                \
            FOR_HALF_PACKET(self, HALF_PACKET, left, item_type, action)                                      \
            if (left <= 0)                                                                                   \
                break;                                                                                       \
            turn_packet(self, left > PACKET_FIELDS / (int)WORDS_IN(item_type));                              \
        }                                                                                                    \
    } while (0)

#endif
