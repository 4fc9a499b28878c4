/* Complex arithmetic and the dot products of currents, for every backend. A function that is given a constant
 * number of components keeps its currents in registers. */
#ifndef MADWARP_BACKENDS_KERNEL_PRODUCTS_H
#define MADWARP_BACKENDS_KERNEL_PRODUCTS_H

#include "backends/lanes.h"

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

LANES_FUNCTION void add_component(narrow_complex *product, narrow_complex left, narrow_complex right,
                                  int is_first)
{
    *product = is_first ? multiple(right.re, left, 0) : add_multiple(*product, right.re, left, 0);
    *product = add_multiple(*product, right.im, left, 1);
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
        for (uint32_t i = 0; i < side; i++)
            add_component(&products[side * i + j], left[i], right, is_first);
    }
}

/* `offsets` are those of `side` left states, and then of as many right ones. */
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

LANES_FUNCTION narrow_complex conjugate_of(narrow_complex a, narrow sign)
{
    const narrow_complex made = {sign * a.re, -sign * a.im};
    return made;
}

/* Adds one component's share to a dot product that is made *by parts*: with the real part of `own`, and with
 * its imaginary part. The four sums of reals are the same whichever side that is. */
LANES_FUNCTION void add_parts(narrow_complex *parts, narrow_complex other, narrow_complex own, int is_first)
{
    parts[0] = is_first ? multiple(own.re, other, 0) : add_multiple(parts[0], own.re, other, 0);
    parts[1] = is_first ? multiple(own.im, other, 0) : add_multiple(parts[1], own.im, other, 0);
}

LANES_FUNCTION narrow_complex join_parts(const narrow_complex *parts)
{
    const narrow_complex product = {parts[0].re - parts[1].im, parts[0].im + parts[1].re};
    return product;
}

LANES_FUNCTION void multiply_parts(const char *const *states, uint32_t index, int is_first,
                                   narrow_complex *sums)
{
    const narrow_complex own = component_at(states[2], index);
    add_parts(sums, component_at(states[0], index), own, is_first);
    add_parts(sums + 2, component_at(states[1], index), own, is_first);
}

/* `offsets` are a conjugate_block_row's three states. */
LANES_FUNCTION void multiply_conjugates(char *scratch, const uint32_t *offsets, uint32_t second,
                                        uint32_t count, narrow_complex *products)
{
    const char *states[] = {value_at(scratch, offsets[0]), value_at(scratch, offsets[1]),
                            value_at(scratch, offsets[2])};
    narrow_complex sums[4];
    multiply_parts(states, 0, 1, sums);
    if (count == 4) {
        UNROLLED
        for (uint32_t index = 1; index < 4; index++)
            multiply_parts(states, index, 0, sums);
    } else {
        ROLLED
        for (uint32_t index = 1; index < count; index++)
            multiply_parts(states, index, 0, sums);
    }
    UNROLLED
    for (uint32_t i = 0; i < 4; i += 2) {
        const narrow_complex a = sums[i], b = sums[i + 1];
        products[i] = products[i + 1] = join_parts(sums + i);
        if (second == SECOND_IS_CONJUGATE) {
            products[i + 1].re = a.re + b.im;
            products[i + 1].im = a.im - b.re;
        } else if (second == SECOND_IS_NEGATED_CONJUGATE) {
            products[i + 1].re = -a.re - b.im;
            products[i + 1].im = b.re - a.im;
        }
    }
}

LANES_FUNCTION narrow norm_of_products(const narrow_complex *products, uint32_t side)
{
    narrow norm = norm_of(products[0]);
    return side == 2 ? (norm + norm_of(products[1])) + (norm_of(products[2]) + norm_of(products[3])) : norm;
}

#endif
