/* The arithmetic of a schedule's rows, for every backend; steps.h lists the words that each reads. A function
 * that is given a constant number of components keeps its currents in registers. One that returns words
 * returns the next row. */
#ifndef MADWARP_BACKENDS_KERNEL_ROWS_H
#define MADWARP_BACKENDS_KERNEL_ROWS_H

#include "backends/lanes.h"
#include "backends/schedule/steps.h"

enum { HELD_COMPONENTS = 4 };

LANES_FUNCTION narrow splat_coefficient(const uint32_t *words)
{
    return narrow_splat(SINGLE_CURRENTS ? (real)float_in(words) : (real)double_in(words));
}

/* sum + by * term, where `by` is real, or with `imaginary` is times i. */
LANES_FUNCTION narrow_complex add_multiple(narrow_complex sum, narrow by, narrow_complex term, int imaginary)
{
    sum.re = imaginary ? narrow_fnma(by, term.im, sum.re) : narrow_fma(by, term.re, sum.re);
    sum.im = narrow_fma(by, imaginary ? term.re : term.im, sum.im);
    return sum;
}

LANES_FUNCTION narrow_complex multiple(narrow by, narrow_complex term, int imaginary)
{
    narrow_complex product = {imaginary ? -by * term.im : by * term.re, by * (imaginary ? term.re : term.im)};
    return product;
}

LANES_FUNCTION narrow norm_of(narrow_complex a)
{
    return narrow_fma(a.re, a.re, a.im * a.im);
}

/* Sums `count` components, from `first` on. */
LANES_FUNCTION const uint32_t *sum_components(char *scratch, const uint32_t *row, uint32_t first,
                                              uint32_t count)
{
    narrow_complex sums[HELD_COMPONENTS];
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        sums[i].re = sums[i].im = narrow_splat(0);
    const quad head = quad_at(row);
    const uint32_t *next = row + QUAD_WORDS;
    UNROLLED
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        ROLLED
        for (uint32_t left = head.words[1 + imaginary]; left > 0; left--, next += QUAD_WORDS) {
            const quad term = quad_at(next);
            const char *value = value_at(scratch, term.words[0]);
            narrow by = splat_coefficient(term.words + 2);
            UNROLLED
            for (uint32_t i = 0; i < count; i++)
                sums[i] = add_multiple(sums[i], by, component_at(value, first + i), imaginary);
        }
    }
    char *result = value_at(scratch, head.words[0]);
    UNROLLED
    for (uint32_t i = 0; i < count; i++)
        set_component(result, first + i, sums[i]);
    return next;
}

LANES_FUNCTION const uint32_t *sum_row(char *scratch, const uint32_t *row, uint32_t count)
{
    if (count == 4)
        return sum_components(scratch, row, 0, 4);
    if (count == 2)
        return sum_components(scratch, row, 0, 2);
    const uint32_t *next = row;
    ROLLED
    for (uint32_t i = 0; i < count; i++)
        next = sum_components(scratch, row, i, 1);
    return next;
}

/* Adds one component's share to the products of `side` left states with `side` right ones. */
LANES_FUNCTION void multiply_component(const char *const *states, uint32_t side, uint32_t index, int is_first,
                                       narrow_complex *products)
{
    narrow_complex left[2];
    UNROLLED
    for (uint32_t i = 0; i < side; i++)
        left[i] = component_at(states[i], index);
    UNROLLED
    for (uint32_t j = 0; j < side; j++) {
        narrow_complex right = component_at(states[side + j], index);
        UNROLLED
        for (uint32_t i = 0; i < side; i++) {
            narrow_complex *sum = &products[side * i + j];
            *sum = is_first ? multiple(right.re, left[i], 0) : add_multiple(*sum, right.re, left[i], 0);
            *sum = add_multiple(*sum, right.im, left[i], 1);
        }
    }
}

LANES_FUNCTION void multiply_states(char *scratch, const uint32_t *offsets, uint32_t side, uint32_t count,
                                    narrow_complex *products)
{
    const char *states[4];
    UNROLLED
    for (uint32_t i = 0; i < 2 * side; i++)
        states[i] = value_at(scratch, offsets[i]);
    multiply_component(states, side, 0, 1, products);
    if (count == 4) {
        UNROLLED
        for (uint32_t index = 1; index < 4; index++)
            multiply_component(states, side, index, 0, products);
        return;
    }
    ROLLED
    for (uint32_t index = 1; index < count; index++)
        multiply_component(states, side, index, 0, products);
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

LANES_FUNCTION void add_to_targets(char *scratch, const uint32_t *header, uint32_t target_count,
                                   const uint32_t *positions, const narrow_complex *products, uint32_t count)
{
    ROLLED
    for (uint32_t left = target_count; left > 0; left--) {
        const quad target = quad_at(header += QUAD_WORDS);
        char *flow = value_at(scratch, target.words[0]);
        narrow by = splat_coefficient(target.words + 2);
        if (target.words[1] == 0)
            add_to_flow(flow, by, positions, products, count, 0);
        else if (target.words[1] == TARGET_IMAGINARY)
            add_to_flow(flow, by, positions, products, count, TARGET_IMAGINARY);
        else if (target.words[1] == TARGET_FIRST)
            add_to_flow(flow, by, positions, products, count, TARGET_FIRST);
        else
            add_to_flow(flow, by, positions, products, count, TARGET_FIRST | TARGET_IMAGINARY);
    }
}

LANES_FUNCTION narrow norm_of_products(const narrow_complex *products, uint32_t side)
{
    narrow norm = norm_of(products[0]);
    return side == 2 ? (norm + norm_of(products[1])) + (norm_of(products[2]) + norm_of(products[3])) : norm;
}

/* A row of STEP_BLOCK if `side` is 2, and of STEP_DOT if it is 1. With `stores`, the products go to the only
 * target as they are. */
LANES_FUNCTION void dot_row(char *scratch, const uint32_t *header, const uint32_t *row, uint32_t side,
                            uint32_t components, int stores)
{
    const quad states = quad_at(row), second = quad_at(row + (side == 2 ? QUAD_WORDS : 0));
    const uint32_t count = side * side, *positions = second.words + (side == 2 ? 0 : 2);
    const quad head = quad_at(header);
    char *place = stores ? value_at(scratch, header[QUAD_WORDS]) : scratch;
    narrow_complex products[4];
    multiply_states(scratch, states.words, side, components, products);
    if (stores) {
        UNROLLED
        for (uint32_t i = 0; i < count; i++)
            set_component(value_at(place, positions[i]), 0, products[i]);
    } else {
        add_to_targets(scratch, header, head.words[1], positions, products, count);
    }
    if (head.words[0])
        *narrow_at(value_at(scratch, row[2 * side + count]), 0) = norm_of_products(products, side);
}

LANES_FUNCTION const uint32_t *clear_row(char *scratch, const uint32_t *row)
{
    narrow_complex zero = {narrow_splat(0), narrow_splat(0)};
    set_component(value_at(scratch, row[0]), 0, zero);
    return row + 1;
}

#endif
