/* The ways to write a rule as cheaper ones, which split.c chooses from. Each is tried on any rule, and
 * accepted only if it gives the rule back. */
#ifndef MADWARP_COMPILER_PASSES_SHAPES_H
#define MADWARP_COMPILER_PASSES_SHAPES_H

#include "compiler/network.h"

/* factor * outer(..., inner(input), ...). `inner` is NULL where the shape does not fit. */
typedef struct nested_rules {
    double complex factor;
    const rule *inner, *outer;
} nested_rules;

/* The inner rule multiplies one input by the vertex's only coupling. */
nested_rules shape_coupling(network *self, const rule *whole, guint input);

/* The inner rule makes the entries of the matrix by which one input acts on the other, such as g V-slash. */
nested_rules shape_matrix(network *self, const rule *whole, guint input);

#endif
