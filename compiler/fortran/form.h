/* What a matrix element does with its amplitudes: linear combinations of unknowns, their conjugates, and sums
 * of products of the two. Forms never change, and share their terms. */
#ifndef MADWARP_COMPILER_FORTRAN_FORM_H
#define MADWARP_COMPILER_FORTRAN_FORM_H

#include "compiler/workspace.h"

#include <complex.h>

typedef enum form_kind { FORM_LINEAR, FORM_CONJUGATE, FORM_PRODUCTS } form_kind;

typedef struct form_term {
    const struct form_term *next;
    double complex coefficient;
    const void *unknown;                  /* unless it is a product */
    const struct form_term *left, *right; /* of a product: linear, and conjugate */
    gboolean absolute;                    /* the product stands for the size of its real part */
} form_term;

typedef struct form {
    form_kind kind;
    const form_term *terms;
    gsize length;
} form;

const form *form_unknown(workspace *space, const void *unknown);

/* These return NULL where the result would be of no kind above. */
const form *form_add(workspace *space, const form *a, const form *b);
const form *form_scale(workspace *space, const form *a, double complex factor);
const form *form_conjugate(workspace *space, const form *a);
const form *form_multiply(workspace *space, const form *a, const form *b);
const form *form_absolute(workspace *space, const form *a);

#endif
