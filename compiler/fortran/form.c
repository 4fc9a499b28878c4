/* Arithmetic on linear and quadratic forms. Only the real part of a sum of products is ever meant. */
#include "compiler/fortran/form.h"

enum { MOST_TERMS = 1 << 22 };

static const form *single_term(workspace *space, form_kind kind, form_term term)
{
    form result = {kind, workspace_copy(space, &term, sizeof term), 1};
    return workspace_copy(space, &result, sizeof result);
}

const form *form_unknown(workspace *space, const void *unknown)
{
    return single_term(space, FORM_LINEAR, (form_term){.coefficient = 1, .unknown = unknown});
}

/* Puts a scaled, and perhaps conjugated, copy of each of `terms` in front of `result`. */
static const form *prepend(workspace *space, form result, const form_term *terms, double complex factor,
                           gboolean conjugated)
{
    for (; terms; terms = terms->next) {
        form_term *copy = workspace_copy(space, terms, sizeof *terms);
        copy->coefficient = factor * (conjugated ? conj(terms->coefficient) : terms->coefficient);
        copy->next = result.terms;
        result.terms = copy;
        result.length++;
    }
    return workspace_copy(space, &result, sizeof result);
}

const form *form_add(workspace *space, const form *a, const form *b)
{
    if (a->kind != b->kind || a->length + b->length > MOST_TERMS)
        return NULL;
    return a->length >= b->length ? prepend(space, *a, b->terms, 1, FALSE)
                                  : prepend(space, *b, a->terms, 1, FALSE);
}

const form *form_scale(workspace *space, const form *a, double complex factor)
{
    if (a->kind == FORM_PRODUCTS && cimag(factor) != 0)
        return NULL;
    return prepend(space, (form){a->kind, NULL, 0}, a->terms, factor, FALSE);
}

const form *form_conjugate(workspace *space, const form *a)
{
    if (a->kind == FORM_PRODUCTS)
        return NULL;
    return prepend(space, (form){a->kind == FORM_LINEAR ? FORM_CONJUGATE : FORM_LINEAR, NULL, 0}, a->terms, 1,
                   TRUE);
}

const form *form_multiply(workspace *space, const form *a, const form *b)
{
    const form *linear = a->kind == FORM_LINEAR ? a : b, *conjugate = a->kind == FORM_LINEAR ? b : a;
    if (linear->kind != FORM_LINEAR || conjugate->kind != FORM_CONJUGATE)
        return NULL;
    return single_term(space, FORM_PRODUCTS,
                       (form_term){.coefficient = 1, .left = linear->terms, .right = conjugate->terms});
}

const form *form_absolute(workspace *space, const form *a)
{
    if (a->kind != FORM_PRODUCTS || a->length != 1)
        return NULL;
    form_term term = *a->terms;
    term.absolute = TRUE;
    term.coefficient = cabs(term.coefficient);
    return single_term(space, FORM_PRODUCTS, term);
}
