/* Does the rows that make currents and flows on a CPU. A function that takes one row of several returns the
 * next. */
#ifndef MADWARP_BACKENDS_SIMD_CURRENT_ROWS_H
#define MADWARP_BACKENDS_SIMD_CURRENT_ROWS_H

#include "backends/kernel/products.h"

LANES_FUNCTION narrow splat_coefficient(coefficient given)
{
    return narrow_splat(real_in(given));
}

/* Sums `count` components, from `first` on. */
LANES_FUNCTION const void *sum_components(char *scratch, const sum_row *row, uint32_t first, uint32_t count)
{
    narrow_complex sums[HELD_COMPONENTS];
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        sums[i].re = sums[i].im = narrow_splat(0);
    const sum_term *term = row->terms;
    UNROLLED
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        ROLLED
        for (uint32_t left = imaginary ? row->imaginary_count : row->real_count; left > 0; left--, term++) {
            const char *value = value_at(scratch, term->value);
            narrow by = splat_coefficient(term->factor);
            UNROLLED
            for (uint32_t i = 0; i < count; i++)
                sums[i] = add_multiple(sums[i], by, component_at(value, first + i), imaginary);
        }
    }
    char *result = value_at(scratch, row->result);
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(result, first + i, sums[i]);
    return term;
}

LANES_FUNCTION const void *do_sum(char *scratch, const sum_row *row, uint32_t count)
{
    if (count == 4)
        return sum_components(scratch, row, 0, 4);
    if (count == 2)
        return sum_components(scratch, row, 0, 2);
    const void *next = row;
    ROLLED
    for (uint32_t i = 0; i < count; i++)
        next = sum_components(scratch, row, i, 1);
    return next;
}

LANES_FUNCTION const void *do_conjugate(char *scratch, const conjugate_row *row, uint32_t count)
{
    char *result = value_at(scratch, row->result);
    const char *value = value_at(scratch, row->value);
    const narrow sign = narrow_splat(row->is_negated ? -1 : 1);
    if (count == 4) {
        UNROLLED
        for (uint32_t i = 0; i < 4; i++)
            set_component(result, i, conjugate_of(component_at(value, i), sign));
        return row + 1;
    }
    ROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(result, i, conjugate_of(component_at(value, i), sign));
    return row + 1;
}

LANES_FUNCTION void add_to_flow(char *flow, narrow by, const uint32_t *positions,
                                const narrow_complex *products, uint32_t count, uint32_t flags)
{
    int imaginary = (flags & TARGET_IMAGINARY) != 0;
    narrow_complex sums[4];
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        sums[i] = flags & TARGET_FIRST ? multiple(by, products[i], imaginary)
                                       : add_multiple(component_at(value_at(flow, positions[i]), 0), by,
                                                      products[i], imaginary);
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(value_at(flow, positions[i]), 0, sums[i]);
}

LANES_FUNCTION void add_to_targets(char *scratch, const flow_target *target, uint32_t target_count,
                                   const uint32_t *positions, const narrow_complex *products, uint32_t count)
{
    ROLLED
    for (uint32_t left = target_count; left > 0; left--, target++) {
        char *flow = value_at(scratch, target->flow);
        narrow by = splat_coefficient(target->factor);
        if (target->flags == 0)
            add_to_flow(flow, by, positions, products, count, 0);
        else if (target->flags == TARGET_IMAGINARY)
            add_to_flow(flow, by, positions, products, count, TARGET_IMAGINARY);
        else if (target->flags == TARGET_FIRST)
            add_to_flow(flow, by, positions, products, count, TARGET_FIRST);
        else
            add_to_flow(flow, by, positions, products, count, TARGET_FIRST | TARGET_IMAGINARY);
    }
}

/* With `stores`, the products go to their positions as they are. That array is a copy of the row's members,
 * since a store to the scratch memory would make the compiler load those again. */
LANES_FUNCTION void put_products(char *scratch, const dots_header *header, const uint32_t *positions,
                                 const narrow_complex *products, uint32_t count, int stores)
{
    if (!stores) {
        add_to_targets(scratch, header->targets, header->target_count, positions, products, count);
        return;
    }
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(value_at(scratch, positions[i]), 0, products[i]);
}

/* The products of `side` left states with as many right ones. */
LANES_FUNCTION void do_products(char *scratch, const dots_header *header, const uint32_t *states,
                                const uint32_t *positions, const uint32_t *norm, uint32_t side,
                                uint32_t components, int stores)
{
    const uint32_t makes_norms = header->makes_norms;
    narrow_complex products[4];
    multiply_states(scratch, states, side, components, products);
    put_products(scratch, header, positions, products, side * side, stores);
    if (makes_norms)
        *narrow_at(value_at(scratch, *norm), 0) = norm_of_products(products, side);
}

LANES_FUNCTION void do_block(char *scratch, const dots_header *header, const block_row *row,
                             uint32_t components, int stores)
{
    const uint32_t states[] = {row->left[0], row->left[1], row->right[0], row->right[1]};
    const uint32_t positions[] = {row->positions[0], row->positions[1], row->positions[2], row->positions[3]};
    do_products(scratch, header, states, positions, &row->norm, 2, components, stores);
}

LANES_FUNCTION void do_conjugate_block(char *scratch, const dots_header *header,
                                       const conjugate_block_row *row, uint32_t components, int stores)
{
    const uint32_t states[] = {row->others[0], row->others[1], row->state};
    const uint32_t positions[] = {row->positions[0], row->positions[1], row->positions[2], row->positions[3]};
    narrow_complex products[4];
    multiply_conjugates(scratch, states, row->second, components, products);
    put_products(scratch, header, positions, products, 4, stores);
}

LANES_FUNCTION void do_dot(char *scratch, const dots_header *header, const dot_row *row, uint32_t components,
                           int stores)
{
    const uint32_t states[] = {row->left, row->right}, position = row->position;
    do_products(scratch, header, states, &position, &row->norm, 1, components, stores);
}

/* Rows that make no norms. They share the walk through the targets, as a block's products do. */
LANES_FUNCTION void do_four_dots(char *scratch, const dots_header *header, const dot_row *rows,
                                 uint32_t components, int stores)
{
    uint32_t positions[4];
    narrow_complex products[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const uint32_t states[] = {rows[i].left, rows[i].right};
        multiply_states(scratch, states, 1, components, &products[i]);
        positions[i] = rows[i].position;
    }
    put_products(scratch, header, positions, products, 4, stores);
}

LANES_FUNCTION const void *do_clear(char *scratch, const clear_row *row)
{
    narrow_complex zero = {narrow_splat(0), narrow_splat(0)};
    set_component(value_at(scratch, row->place), 0, zero);
    return row + 1;
}

#endif
