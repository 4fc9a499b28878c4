/* Substitution, derivatives and numerical values of expressions. Each works in place on an array of them. */
#ifndef MADWARP_COMPILER_CALCULUS_H
#define MADWARP_COMPILER_CALCULUS_H

#include "compiler/scalar.h"

/* Says what takes the place of `input`, whose kind, item and real are given too. */
typedef scalar replacement_function(scalar_graph *graph, scalar input, input_kind kind, guint item,
                                    guint real, const void *data);

void calculus_substitute(scalar_graph *graph, complex_scalar *values, guint count,
                         replacement_function *replace, const void *data);

/* Returns FALSE unless the values are polynomials in `input`. */
gboolean calculus_differentiate(scalar_graph *graph, complex_scalar *values, guint count, scalar input);

enum { CALCULUS_SAMPLES = 5 };

/* Values at a pseudo-random point, which depends on `sample` alone. With `generic`, whatever is not rational
 * (a branch, say) is an unknown of its own, so that values which agree are equal everywhere. */
void calculus_sample(scalar_graph *graph, const complex_scalar *values, guint count, guint sample,
                     gboolean generic, double complex *results);

/* Whether the two arrays agree at a few points. */
gboolean calculus_agree(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b, guint count);

/* Whether they are equal on every side of every branch: they agree at those points, whatever functions take
 * the place of the comparisons, roots and the like. */
gboolean calculus_identical(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b,
                            guint count);

/* The constant by which `a` is a multiple of `b` everywhere, exactly 1 if they are equal, or 0 if there is
 * none. */
double complex calculus_ratio(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b,
                              guint count);

/* The same in two steps, for values that are compared often. */
double complex *calculus_fingerprint(scalar_graph *graph, const complex_scalar *values, guint count);
double complex calculus_fingerprint_ratio(const double complex *a, const double complex *b, guint count);

/* The union of the values' DEPENDS_ON bits. */
guint calculus_dependence(const scalar_graph *graph, const complex_scalar *values, guint count);

/* Whether the value holds a comparison or a sign that depends on momenta. */
gboolean calculus_has_threshold(scalar_graph *graph, complex_scalar value);

/* The operations in the values that depend on a leg's components, and so are repeated for each helicity. */
guint calculus_cost(scalar_graph *graph, const complex_scalar *values, guint count);

#endif
