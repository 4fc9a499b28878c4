/* Real-valued expressions, as a graph in which equal expressions are one node. Constants fold and zeros
 * propagate as an expression is built, which is how codelets learn to skip what vanishes. */
#ifndef MADWARP_COMPILER_SCALAR_H
#define MADWARP_COMPILER_SCALAR_H

#include "compiler/workspace.h"
#include "plan/arithmetic.h"
#include "plan/complex.h"

/* Twice the number of a node, plus 1 if it is negated. */
typedef guint32 scalar;
enum { SCALAR_ZERO = 0, SCALAR_ONE = 2 };

typedef struct complex_scalar {
    scalar re, im;
} complex_scalar;

/* What an expression can depend on. An input is a kind, an item of that kind, and a real within the item. */
typedef enum input_kind {
    INPUT_PARAMETER,
    INPUT_TMIN,
    INPUT_EVENT_MOMENTUM, /* item: an external leg */
    INPUT_LEG_MOMENTUM,   /* item: a leg of a vertex */
    INPUT_COMPONENT,      /* item: a leg of a vertex; reals alternate real and imaginary parts */
    INPUT_MASS            /* stands for a propagator's mass while its routine is taken apart */
} input_kind;
#define DEPENDS_ON(kind) (1u << (kind))
#define DEPENDS_ON_BRANCH                                                                                    \
    (1u << 8) /* it holds a comparison, sign or root of momenta; or of INPUT_MASS, but for == */

typedef struct scalar_node {
    plan_operation operation; /* PLAN_LOAD for an input, whose kind, item and real are the arguments */
    scalar arguments[3];
    double constant;
    guint dependence;
    guint depth;
} scalar_node;

typedef struct scalar_graph {
    workspace *space;
    GPtrArray *nodes;
    memo *known;
} scalar_graph;

scalar_graph *scalar_graph_new(workspace *space);

static inline const scalar_node *scalar_look(const scalar_graph *graph, scalar a)
{
    return graph->nodes->pdata[a / 2];
}

static inline scalar scalar_negate(scalar a)
{
    return a == SCALAR_ZERO ? a : a ^ 1;
}

/* -a if `sign` is odd, as a negated scalar is. */
static inline scalar scalar_signed(scalar a, guint sign)
{
    return sign & 1 ? scalar_negate(a) : a;
}

scalar scalar_constant(scalar_graph *graph, double value);
gboolean scalar_is_constant(const scalar_graph *graph, scalar a, double *value);
scalar scalar_input(scalar_graph *graph, input_kind kind, guint item, guint real);
scalar scalar_add(scalar_graph *graph, scalar a, scalar b);
scalar scalar_multiply(scalar_graph *graph, scalar a, scalar b);
scalar scalar_select(scalar_graph *graph, scalar condition, scalar then, scalar otherwise);
scalar scalar_not(scalar_graph *graph, scalar condition);

/* Any operation. Arguments that it does not have are SCALAR_ZERO. */
scalar scalar_apply(scalar_graph *graph, plan_operation operation, scalar a, scalar b, scalar c);

complex_scalar complex_constant(scalar_graph *graph, double complex value);
complex_scalar complex_input(scalar_graph *graph, input_kind kind, guint item, guint component);
complex_scalar complex_negate(complex_scalar a);
complex_scalar complex_add(scalar_graph *graph, complex_scalar a, complex_scalar b);
complex_scalar complex_multiply(scalar_graph *graph, complex_scalar a, complex_scalar b);
complex_scalar complex_select(scalar_graph *graph, scalar condition, complex_scalar then,
                              complex_scalar otherwise);
scalar complex_norm(scalar_graph *graph, complex_scalar a);
scalar complex_is_zero(scalar_graph *graph, complex_scalar a);

/* 1/a. Where `guard` is 0 the result is not wanted, and no floating-point exception is raised. */
complex_scalar complex_reciprocal(scalar_graph *graph, complex_scalar a, scalar guard);

#endif
