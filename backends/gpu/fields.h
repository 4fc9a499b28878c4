/* How a GPU's thread reads the fields of a task. See work.h.
 *
 * Fields are taken in order from a packet in registers, while the next packet is on its way. The compiler
 * must know where each field lies, or else it waits for that packet at once. So loops go through
 * TAKE_LIST. */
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
    int is_short;                 /* a constant: the tile is in shared memory */
    uint32_t event, event_stride; /* to the same thread's next */
    const uint32_t *coefficients;
    char *scratch;
    uint32_t
        own_offset; /* in shared memory `scratch` is the whole tile's, and this is the event's place in it */

    packet now, ahead;
    uint32_t taken;   /* of the fields of `now` */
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

LANES_FUNCTION void turn_packet(worker *self)
{
    self->now = self->ahead;
    self->taken = 0;
    look_ahead(self);
}

/* An index into the array would keep it out of registers. */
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

LANES_FUNCTION uint32_t take_scaled(worker *self, uint32_t scale, uint32_t base)
{
    if (self->taken == PACKET_FIELDS)
        turn_packet(self);
    return scaled_field(self->now, self->is_short, self->taken++, scale, base);
}

LANES_FUNCTION uint32_t take_field(worker *self)
{
    return take_scaled(self, 1, 0);
}

/* From the start of a flow. */
LANES_FUNCTION uint32_t take_distance(worker *self)
{
    return take_scaled(self, PAIR_BYTES, 0);
}

/* From `scratch`. */
LANES_FUNCTION uint32_t take_offset(worker *self)
{
    return take_scaled(self, PAIR_BYTES, self->own_offset);
}

LANES_FUNCTION void take_offsets(worker *self, uint32_t *offsets, uint32_t count)
{
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = take_offset(self);
}

LANES_FUNCTION char *take_place(worker *self)
{
    return value_at(self->scratch, take_offset(self));
}

/* A quad of the coefficients. */
LANES_FUNCTION const uint32_t *take_words(worker *self)
{
    return (const uint32_t *)(const void *)((const char *)self->coefficients +
                                            take_scaled(self, sizeof(quad), 0));
}

LANES_FUNCTION narrow_complex take_factor(worker *self)
{
    return *(const narrow_complex *)(const void *)take_words(self);
}

LANES_FUNCTION char *accumulators_of(const gpu_work *work, uint32_t event)
{
    return (char *)(work->accumulators +
                    (size_t)(event / ACCUMULATOR_LANES) * work->layout.entry_count * ACCUMULATOR_LANES +
                    event % ACCUMULATOR_LANES);
}

LANES_FUNCTION wide *take_entry(worker *self)
{
    return accumulator_at(accumulators_of(self->work, self->event), take_field(self), 0);
}

LANES_FUNCTION void reach_list(worker *self)
{
    if (self->taken > HALF_PACKET)
        turn_packet(self);
}

#define TAKE_HALF_PACKET(self, first, left, width, action, ...)                                              \
    UNROLLED                                                                                                 \
    for (uint32_t at = (first); at < (first) + HALF_PACKET; at += (width)) {                                 \
        (self)->taken = at;                                                                                  \
        if ((left)-- > 0)                                                                                    \
            action(self, __VA_ARGS__);                                                                       \
    }

/* A task may end with a list, which starts in the middle of a packet. Its items have 1, 2 or 4 fields, and
 * `action` takes one. */
#define TAKE_LIST(self, count, ...)                                                                          \
    ROLLED                                                                                                   \
    for (int left = (int)(count), is_whole = 0; left > 0; is_whole = 1) {                                    \
        if (is_whole) {                                                                                      \
            TAKE_HALF_PACKET(self, 0, left, __VA_ARGS__)                                                     \
        }                                                                                                    \
        TAKE_HALF_PACKET(self, HALF_PACKET, left, __VA_ARGS__)                                               \
        if (left <= 0)                                                                                       \
            break;                                                                                           \
        turn_packet(self);                                                                                   \
    }

#endif
