/* The kernels for a schedule's steps; schedule.h lists the words that each reads. Each is inlined once for
 * every usual number of components, which keeps a current in registers. */
#ifndef MADWARP_BACKENDS_SIMD_STEPS_H
#define MADWARP_BACKENDS_SIMD_STEPS_H

#include "backends/lanes.h"
#include "backends/simd/simd.h"

#include <string.h>

#define UNROLLED _Pragma("GCC unroll 16")

enum { HELD_COMPONENTS = 4 };

typedef struct narrow_complex {
    narrow re, im;
} narrow_complex;

LANES_FUNCTION narrow splat_coefficient(const void *stored)
{
    real value;
    memcpy(&value, stored, sizeof value);
    return narrow_splat(value);
}

/* Sums `count` components, from `first` on, of each term. */
LANES_FUNCTION void sum_components(char *scratch, const uint32_t *row, const factor *factors, uint32_t first,
                                   uint32_t count)
{
    narrow sums[2 * HELD_COMPONENTS] = {0};
    for (const uint32_t *term = row + 2, *end = term + 2 * row[1]; term < end; term += 2) {
        const factor *by = &factors[term[1]];
        const char *for_re = scratch + term[0] + by->swap,
                   *for_im = scratch + term[0] + sizeof(narrow) - by->swap;
        narrow re = splat_coefficient(&by->re), im = splat_coefficient(&by->im);
        UNROLLED
        for (uint32_t i = 0; i < 2 * count; i += 2) {
            sums[i] = narrow_fma(re, *narrow_at(for_re, 2 * first + i), sums[i]);
            sums[i + 1] = narrow_fma(im, *narrow_at(for_im, 2 * first + i), sums[i + 1]);
        }
    }
    UNROLLED
    for (uint32_t i = 0; i < 2 * count; i++)
        *narrow_at(scratch + row[0], 2 * first + i) = sums[i];
}

static void run_sums(char *scratch, const step *work, const uint32_t *row, const factor *factors)
{
    for (uint32_t i = 0; i < work->row_count; i++, row += 2 + 2 * row[1]) {
        uint32_t done = 0;
        for (; done + 4 <= work->detail; done += 4)
            sum_components(scratch, row, factors, done, 4);
        for (; done + 2 <= work->detail; done += 2)
            sum_components(scratch, row, factors, done, 2);
        if (done < work->detail)
            sum_components(scratch, row, factors, done, 1);
    }
}

LANES_FUNCTION narrow_complex dot(const narrow *left, const narrow *right, uint32_t count)
{
    narrow re = left[0] * right[0], im = left[1] * right[0];
    re = narrow_fma(-left[1], right[1], re);
    im = narrow_fma(left[0], right[1], im);
    _Pragma("GCC unroll 4") for (uint32_t i = 2; i < 2 * count; i += 2)
    {
        re = narrow_fma(left[i], right[i], re);
        im = narrow_fma(left[i + 1], right[i], im);
        re = narrow_fma(-left[i + 1], right[i + 1], re);
        im = narrow_fma(left[i], right[i + 1], im);
    }
    return (narrow_complex){re, im};
}

LANES_FUNCTION void add_to_amp2(char *scratch, const uint32_t *words, narrow sum)
{
    narrow *amp2 = narrow_at(scratch + words[0], 0);
    *amp2 = narrow_fma(splat_coefficient(words + 1), sum, *amp2);
}

/* Where the two parts of a dot product go in a flow, and by what they are multiplied. */
typedef struct target {
    char *re_to, *im_to;
    const coefficient *re_by, *im_by;
} target;

LANES_FUNCTION target target_at(char *scratch, const uint32_t *words, const factor *factors)
{
    const factor *by = &factors[words[1]];
    char *flow = scratch + words[0];
    return (target){flow + by->swap, flow + sizeof(narrow) - by->swap, by->swap ? &by->im : &by->re,
                    by->swap ? &by->re : &by->im};
}

LANES_FUNCTION void add_to_flow(const target *to, uint32_t helicity, narrow_complex product)
{
    narrow *re = narrow_at(to->re_to + helicity, 0), *im = narrow_at(to->im_to + helicity, 0);
    *re = narrow_fma(splat_coefficient(to->re_by), product.re, *re);
    *im = narrow_fma(splat_coefficient(to->im_by), product.im, *im);
}

/* The first `held_targets` targets are decoded once. A `count` that is `held` must be a constant. */
LANES_FUNCTION void dot_rows(char *scratch, const step *work, const uint32_t *words, const factor *factors,
                             uint32_t count, bool held, uint32_t held_targets, bool general)
{
    const uint32_t *amp2 = words + 1 + 2 * words[0], *row = amp2 + 3;
    target targets[2];
    UNROLLED
    for (uint32_t i = 0; i < held_targets; i++)
        targets[i] = target_at(scratch, words + 1 + 2 * i, factors);
    uint32_t held_reals = held ? 2 * count : 0;
    narrow norms = {0};
    for (uint32_t rows = work->row_count; rows > 0; rows--) {
        const narrow *stored = narrow_at(scratch + row[0], 0);
        narrow left[2 * HELD_COMPONENTS];
        UNROLLED
        for (uint32_t i = 0; i < held_reals; i++)
            left[i] = stored[i];
        const uint32_t *end = row + 2 + 2 * row[1];
        for (row += 2; row < end; row += 2) {
            uint32_t helicity = row[1];
            narrow_complex product = dot(held ? left : stored, narrow_at(scratch + row[0], 0), count);
            UNROLLED
            for (uint32_t i = 0; i < held_targets; i++)
                add_to_flow(&targets[i], helicity, product);
            if (!general)
                continue;
            norms += narrow_fma(product.re, product.re, product.im * product.im);
            for (const uint32_t *more = words + 1 + 2 * held_targets; more < amp2; more += 2) {
                target to = target_at(scratch, more, factors);
                add_to_flow(&to, helicity, product);
            }
        }
    }
    if (general && amp2[0] != PLAN_NONE)
        add_to_amp2(scratch, amp2, norms);
}

LANES_FUNCTION void dots_of(char *scratch, const step *work, const uint32_t *words, const factor *factors,
                            uint32_t count)
{
    bool squared = words[1 + 2 * words[0]] != PLAN_NONE;
    if (words[0] == 1 && !squared)
        dot_rows(scratch, work, words, factors, count, true, 1, false);
    else if (words[0] == 2 && !squared)
        dot_rows(scratch, work, words, factors, count, true, 2, false);
    else if (words[0] >= 2)
        dot_rows(scratch, work, words, factors, count, true, 2, true);
    else if (words[0] == 1)
        dot_rows(scratch, work, words, factors, count, true, 1, true);
    else
        dot_rows(scratch, work, words, factors, count, true, 0, true);
}

static __attribute__((noinline)) void run_dots(char *scratch, const step *work, const uint32_t *words,
                                               const factor *factors)
{
    if (work->detail == 4)
        dots_of(scratch, work, words, factors, 4);
    else if (work->detail == 2)
        dots_of(scratch, work, words, factors, 2);
    else
        dot_rows(scratch, work, words, factors, work->detail, false, 0, true);
}

static void run_square(char *scratch, const step *work, const uint32_t *words, const factor *factors)
{
    const uint32_t *row = words + 3;
    narrow norms = {0};
    for (uint32_t i = 0; i < work->row_count; i++) {
        narrow_complex sum = {0};
        for (uint32_t terms = *row++; terms > 0; terms--, row += 4) {
            const narrow *left = narrow_at(scratch + row[0], 0), *right = narrow_at(scratch + row[1], 0);
            narrow_complex term = row[2] == 4   ? dot(left, right, 4)
                                  : row[2] == 2 ? dot(left, right, 2)
                                                : dot(left, right, row[2]);
            narrow re = splat_coefficient(&factors[row[3]].im),
                   im = splat_coefficient(&factors[row[3] + 1].im);
            sum.re = narrow_fma(re, term.re, narrow_fma(-im, term.im, sum.re));
            sum.im = narrow_fma(re, term.im, narrow_fma(im, term.re, sum.im));
        }
        norms += narrow_fma(sum.re, sum.re, sum.im * sum.im);
    }
    add_to_amp2(scratch, words, norms);
}

/* Rows `first` to `end` of a Gram matrix, which is Hermitian: entry (i, j) holds a real part on and above the
 * diagonal, and below it the imaginary part of entry (j, i). */
LANES_FUNCTION void gram_rows(char *scratch, const uint32_t *words, uint32_t count, uint32_t first,
                              uint32_t end)
{
    narrow sums[HELD_COMPONENTS * HELD_COMPONENTS] = {0};
    for (uint32_t state = 0; state < words[1]; state++) {
        const narrow *a = narrow_at(scratch + words[2 + state], 0);
        UNROLLED
        for (uint32_t entry = first * count; entry < end * count; entry++) {
            uint32_t i = entry / count, j = entry % count;
            if (i <= j)
                sums[entry] =
                    narrow_fma(a[2 * i], a[2 * j], narrow_fma(a[2 * i + 1], a[2 * j + 1], sums[entry]));
            else
                sums[entry] =
                    narrow_fma(a[2 * i], a[2 * j + 1], narrow_fma(-a[2 * i + 1], a[2 * j], sums[entry]));
        }
    }
    UNROLLED
    for (uint32_t entry = first * count; entry < end * count; entry++)
        *narrow_at(scratch + words[0], entry) = sums[entry];
}

static __attribute__((noinline)) void run_gram(char *scratch, const step *work, const uint32_t *words)
{
    if (work->detail == 4) {
        gram_rows(scratch, words, 4, 0, 2);
        gram_rows(scratch, words, 4, 2, 4);
    } else if (work->detail == 3) {
        gram_rows(scratch, words, 3, 0, 3);
    } else if (work->detail == 2) {
        gram_rows(scratch, words, 2, 0, 2);
    } else {
        gram_rows(scratch, words, 1, 0, 1);
    }
}

LANES_FUNCTION void trace(char *scratch, const uint32_t *words, uint32_t count)
{
    const narrow *a = narrow_at(scratch + words[3], 0), *b = narrow_at(scratch + words[4], 0);
    narrow diagonal = {0}, above = {0}, below = {0};
    UNROLLED
    for (uint32_t entry = 0; entry < count * count; entry++) {
        narrow *sum = entry / count == entry % count  ? &diagonal
                      : entry / count < entry % count ? &above
                                                      : &below;
        *sum = narrow_fma(a[entry], b[entry], *sum);
    }
    /* Rounding can take a sum of squares that nearly vanishes below zero. */
    add_to_amp2(scratch, words, narrow_positive_part(narrow_fma(narrow_splat(2), above - below, diagonal)));
}

static void run_trace(char *scratch, const step *work, const uint32_t *words)
{
    if (work->detail == 4)
        trace(scratch, words, 4);
    else if (work->detail == 3)
        trace(scratch, words, 3);
    else if (work->detail == 2)
        trace(scratch, words, 2);
    else
        trace(scratch, words, 1);
}

static void run_steps(const warp *self)
{
    const schedule *order = self->schedule;
    codelet_function *const *codelets = self->request->codelets;
    char *scratch = self->scratch;
    for (const step *work = order->steps, *end = work + order->step_count; work < end; work++) {
        const uint32_t *words = order->words + work->first_word;
        if (work->kind == STEP_CODELET)
            codelets[work->detail](scratch, words, work->row_count);
        else if (work->kind == STEP_DOT)
            run_dots(scratch, work, words, order->factors);
        else if (work->kind == STEP_SUM)
            run_sums(scratch, work, words, order->factors);
        else if (work->kind == STEP_TRACE)
            run_trace(scratch, work, words);
        else if (work->kind == STEP_GRAM)
            run_gram(scratch, work, words);
        else
            run_square(scratch, work, words, order->factors);
    }
}

#endif
