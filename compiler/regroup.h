/* Rewrites the sums in a rule so that they take fewer operations. */
#ifndef MADWARP_COMPILER_REGROUP_H
#define MADWARP_COMPILER_REGROUP_H

#include "compiler/scalar.h"

/* The values must be polynomials in the legs' components. What does not depend on those keeps its form. */
void regroup_sums(scalar_graph *graph, complex_scalar *values, guint count);

#endif
