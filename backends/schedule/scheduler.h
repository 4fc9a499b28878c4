/* The state of a schedule in the making.
 *
 * The plan is walked twice in the same way. The first walk counts how often each value is used; the second
 * gives each a slot when it is made and takes the slot back at its last use, so that few slots serve and stay
 * in cache. */
#ifndef MADWARP_BACKENDS_SCHEDULE_SCHEDULER_H
#define MADWARP_BACKENDS_SCHEDULE_SCHEDULER_H

#include "backends/schedule/schedule.h"

#include <setjmp.h>

/* A growing array. */
typedef struct list {
    void *items;
    uint32_t count, capacity;
} list;

/* One for each of the plan's values, and then one for each Gram matrix. */
typedef struct slot {
    uint32_t offset, size; /* in bytes */
    uint32_t uses, next_free;
    uint32_t level; /* within the values that are being made together */
    bool made, wanted;
} slot;

/* A helicity for which a pairing is not zero. */
typedef struct contact {
    uint32_t position; /* among the live helicities */
    uint32_t left_number, right_number;
    const plan_state *left, *right;
    plan_range components;
} contact;

typedef struct scheduler {
    const plan *plan;
    const request *request;
    schedule_format format;
    schedule *result;
    bool counting;
    jmp_buf out_of_memory;

    list steps, words, inputs, channels;
    list slots, free_slots, released, wanted;
    list contacts, grams;
    uint32_t *newest_grams; /* of each current: an index into `grams`, plus 1 */
    uint64_t scratch_size;
} scheduler;

/* memory.c */
void *list_append(scheduler *self, list *to, size_t item_size);
#define LIST_APPEND(self, to, type) ((type *)list_append(self, &(self)->to, sizeof(type)))
uint32_t reserve_region(scheduler *self, uint64_t size);
uint32_t add_slot(scheduler *self, uint32_t size);
uint32_t occupy_slot(scheduler *self, uint32_t number);
/* Returns the slot's offset. It stays taken until the step ends. */
uint32_t use_slot(scheduler *self, uint32_t number);
void begin_step(scheduler *self, step_kind kind, uint32_t detail);
/* Returns the word's index, so that a count can be filled in later. */
uint32_t put_word(scheduler *self, uint32_t word);
void put_coefficient(scheduler *self, double value, bool single);
void end_row(scheduler *self, long flops);

static inline coefficient coefficient_of(double value, bool single)
{
    coefficient stored = {.as_double = single ? 0 : value};
    if (single)
        stored.as_float = (float)value;
    return stored;
}

static inline slot *slot_at(const scheduler *self, uint32_t number)
{
    return (slot *)self->slots.items + number;
}

static inline uint32_t *word_at(const scheduler *self, uint32_t index)
{
    return (uint32_t *)self->words.items + index;
}

/* values.c */
void want_value(scheduler *self, uint32_t value);
void make_wanted_values(scheduler *self);
/* Puts a term for each part of the constant that is not zero, and returns how many. */
uint32_t put_terms(scheduler *self, uint32_t offset, uint32_t constant);

/* pairings.c. Lists the contacts by number of components, then by left state. */
const contact *find_contacts(scheduler *self, uint32_t pairing, uint32_t *count);
uint32_t use_state(scheduler *self, const plan_state *state, uint32_t component);
/* Adds the pairing to the targets, and to `square` unless that is NULL. It must be the square's one term. */
void schedule_pairing(scheduler *self, uint32_t pairing, const plan_square *square, plan_range targets);
/* The weight of a square with one term, with that term's coefficient taken into it. */
double single_term_weight(const plan *of, const plan_square *square);
uint32_t amp2_offset(const scheduler *self, const plan_square *square);

/* squares.c */
void schedule_square(scheduler *self, const plan_square *square);

/* colour.c */
void schedule_colour_sum(scheduler *self);

#endif
