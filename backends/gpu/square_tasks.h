/* The tasks that make AMP2. */
#ifndef MADWARP_BACKENDS_GPU_SQUARE_TASKS_H
#define MADWARP_BACKENDS_GPU_SQUARE_TASKS_H

#include "backends/gpu/current_tasks.h"
#include "backends/kernel/gram.h"

LANES_FUNCTION void add_states(worker *self, narrow *sums, uint32_t components, uint32_t states)
{
    UNROLLED
    for (uint32_t i = 0; i < states; i++)
        add_to_gram(sums, read_place(self, FIELD(gram_item, states) + i), components, 0, components, 0);
}

/* `states` come in each item of the list. */
LANES_FUNCTION void make_gram(worker *self, char *result, uint32_t items, uint32_t components,
                              uint32_t states)
{
    narrow sums[HELD_COMPONENTS * HELD_COMPONENTS] = {0};
    FOR_ITEMS(self, WORDS_IN(gram_task), items, gram_item, add_states(self, sums, components, states));
    store_reals(result, sums, 0, components * components);
}

LANES_FUNCTION void run_gram(worker *self, uint32_t states)
{
    look_ahead(self);
    char *result = read_place(self, FIELD(gram_task, result));
    const task_shape shape = read_shape(self, FIELD(gram_task, shape));
    if (shape.components == 4)
        make_gram(self, result, shape.item_count, 4, states);
    else if (shape.components == 2)
        make_gram(self, result, shape.item_count, 2, states);
    else if (shape.components == 3 && states == 1)
        make_gram(self, result, shape.item_count, 3, 1);
    else if (states == 1)
        make_gram(self, result, shape.item_count, 1, 1);
}

/* A diagram's AMP2, loaded ahead of the sum that is added to it. */
typedef struct loaded_share {
    wide *entry;
    wide weight, before;
} loaded_share;

LANES_FUNCTION loaded_share read_share(worker *self, uint32_t entry_at, uint32_t weight_at)
{
    wide *entry = read_entry(self, entry_at);
    const task_weight weight = read_weight(self, weight_at);
    const loaded_share made = {entry, double_in(*(const coefficient *)weight.value),
                               weight.is_first ? 0 : *entry};
    return made;
}

LANES_FUNCTION void run_trace(worker *self)
{
    const loaded_share to = read_share(self, FIELD(trace_task, entry), FIELD(trace_task, weight));
    const char *left = read_place(self, FIELD(trace_task, left));
    const char *right = read_place(self, FIELD(trace_task, right));
    const uint32_t components = read_field(self, FIELD(trace_task, components));
    const int is_real = (int)read_field(self, FIELD(trace_task, is_real));
    *to.entry = wide_fma(to.weight, (wide)trace_of_product(left, right, components, is_real), to.before);
}

LANES_FUNCTION void add_dot(worker *self, narrow_complex *sum)
{
    uint32_t states[2];
    narrow_complex product;
    states[0] = read_offset(self, FIELD(square_item, left));
    states[1] = read_offset(self, FIELD(square_item, right));
    multiply_states(self->scratch, states, 1, read_field(self, FIELD(square_item, components)), &product);
    *sum = add_scaled(*sum, read_factor(self, FIELD(square_item, factor)), product);
}

LANES_FUNCTION void run_square(worker *self)
{
    look_ahead(self);
    char *result = read_place(self, FIELD(square_task, norm));
    const uint32_t items = read_field(self, FIELD(square_task, item_count));
    narrow_complex sum = {0, 0};
    FOR_ITEMS(self, WORDS_IN(square_task), items, square_item, add_dot(self, &sum));
    *narrow_at(result, 0) = norm_of(sum);
}

/* For a norm that is missing it adds the first of the coefficients, which is zero. */
LANES_FUNCTION void add_four_norms(worker *self, narrow *sum)
{
    UNROLLED
    for (uint32_t i = 0; i < HALF_PACKET; i++) {
        const uint32_t norm = read_distance(self, FIELD(total_item, norms) + i);
        *sum += *narrow_at(norm ? value_at(self->scratch, norm - PAIR_BYTES + self->own_offset)
                                : (const char *)self->coefficients,
                           0);
    }
}

LANES_FUNCTION void run_total(worker *self)
{
    look_ahead(self);
    const loaded_share to = read_share(self, FIELD(total_task, entry), FIELD(total_task, weight));
    const uint32_t items = read_field(self, FIELD(total_task, item_count));
    narrow sum = 0;
    FOR_ITEMS(self, WORDS_IN(total_task), items, total_item, add_four_norms(self, &sum));
    *to.entry = wide_fma(to.weight, (wide)sum, to.before);
}

LANES_FUNCTION void run_export(worker *self)
{
    wide *entry = read_entry(self, FIELD(export_task, entry));
    *entry = *wide_at(read_place(self, FIELD(export_task, value)), 0, 0);
}

#endif
