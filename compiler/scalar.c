/* Builds real-valued expressions, simplifying them on the way. */
#include "compiler/scalar.h"

#include <string.h>

static scalar intern(scalar_graph *graph, plan_operation operation, scalar a, scalar b, scalar c,
                     double constant)
{
    guint32 key[6] = {operation, a, b, c};
    memcpy(&key[4], &constant, sizeof constant);
    void **slot = memo_slot(graph->known, key, sizeof key);
    if (!*slot) {
        scalar_node node = {operation, {a, b, c}, constant, operation == PLAN_LOAD ? DEPENDS_ON(a) : 0, 0};
        for (int i = 0; i < plan_arity(operation); i++) {
            node.dependence |= scalar_look(graph, node.arguments[i])->dependence;
            node.depth = MAX(node.depth, scalar_look(graph, node.arguments[i])->depth + 1);
        }
        guint watched =
            DEPENDS_ON(INPUT_LEG_MOMENTUM) | (operation == PLAN_EQUAL ? 0 : DEPENDS_ON(INPUT_MASS));
        if (operation >= PLAN_SQRT && operation <= PLAN_EQUAL && node.dependence & watched)
            node.dependence |= DEPENDS_ON_BRANCH;
        g_ptr_array_add(graph->nodes, workspace_copy(graph->space, &node, sizeof node));
        *slot = GUINT_TO_POINTER(graph->nodes->len);
    }
    return 2 * (GPOINTER_TO_UINT(*slot) - 1);
}

scalar_graph *scalar_graph_new(workspace *space)
{
    scalar_graph *graph = WORKSPACE_NEW(space, scalar_graph, 1);
    *graph = (scalar_graph){space, workspace_list(space), memo_new(space)};
    scalar_constant(graph, 0);
    scalar_constant(graph, 1);
    return graph;
}

static scalar unsigned_part(scalar a)
{
    return a & ~1u;
}

scalar scalar_constant(scalar_graph *graph, double value)
{
    return scalar_signed(intern(graph, PLAN_CONSTANT, 0, 0, 0, fabs(value)), value < 0);
}

gboolean scalar_is_constant(const scalar_graph *graph, scalar a, double *value)
{
    const scalar_node *node = scalar_look(graph, a);
    *value = a & 1 ? -node->constant : node->constant;
    return node->operation == PLAN_CONSTANT;
}

scalar scalar_input(scalar_graph *graph, input_kind kind, guint item, guint real)
{
    return intern(graph, PLAN_LOAD, kind, item, real, 0);
}

scalar scalar_add(scalar_graph *graph, scalar a, scalar b)
{
    double x, y;
    if (a == SCALAR_ZERO || b == SCALAR_ZERO)
        return a | b;
    if (scalar_is_constant(graph, a, &x) && scalar_is_constant(graph, b, &y))
        return scalar_constant(graph, x + y);
    if (a == scalar_negate(b))
        return SCALAR_ZERO;
    /* The older node comes first and carries no sign, so a - b and b - a share a node. */
    scalar first = MIN(a, b), second = MAX(a, b);
    return scalar_signed(intern(graph, PLAN_ADD, unsigned_part(first), scalar_signed(second, first), 0, 0),
                         first);
}

scalar scalar_multiply(scalar_graph *graph, scalar a, scalar b)
{
    double x, y;
    scalar first = unsigned_part(MIN(a, b)), second = unsigned_part(MAX(a, b));
    if (first == SCALAR_ZERO)
        return SCALAR_ZERO;
    if (first == SCALAR_ONE)
        return scalar_signed(second, a ^ b);
    if (scalar_is_constant(graph, a, &x) && scalar_is_constant(graph, b, &y))
        return scalar_constant(graph, x * y);
    return scalar_signed(intern(graph, PLAN_MULTIPLY, first, second, 0, 0), a ^ b);
}

scalar scalar_select(scalar_graph *graph, scalar condition, scalar then, scalar otherwise)
{
    double known;
    if (scalar_is_constant(graph, condition, &known))
        return known != 0 ? then : otherwise;
    const scalar_node *test = scalar_look(graph, condition);
    if (test->operation == PLAN_SELECT && test->arguments[1] == SCALAR_ZERO &&
        test->arguments[2] == SCALAR_ONE)
        return scalar_select(graph, test->arguments[0], otherwise, then);
    if (then == otherwise)
        return then;
    guint negated = (then ? then : otherwise) & 1;
    return scalar_signed(intern(graph, PLAN_SELECT, condition, scalar_signed(then, negated),
                                scalar_signed(otherwise, negated), 0),
                         negated);
}

scalar scalar_not(scalar_graph *graph, scalar condition)
{
    return scalar_select(graph, condition, SCALAR_ZERO, SCALAR_ONE);
}

scalar scalar_apply(scalar_graph *graph, plan_operation operation, scalar a, scalar b, scalar c)
{
    double x, y;
    if (operation == PLAN_ADD)
        return scalar_add(graph, a, b);
    if (operation == PLAN_MULTIPLY)
        return scalar_multiply(graph, a, b);
    if (operation == PLAN_SELECT)
        return scalar_select(graph, a, b, c);
    if (scalar_is_constant(graph, a, &x) && scalar_is_constant(graph, b, &y))
        return scalar_constant(graph, plan_calculate(operation, x, y, 0));
    if (operation == PLAN_RECIPROCAL)
        return scalar_signed(intern(graph, operation, unsigned_part(a), 0, 0, 0), a);
    if (operation == PLAN_ABS || operation == PLAN_COPYSIGN)
        return a == SCALAR_ZERO ? a : intern(graph, operation, unsigned_part(a), b, 0, 0);
    return intern(graph, operation, a, b, c, 0);
}

complex_scalar complex_constant(scalar_graph *graph, double complex value)
{
    scalar re = scalar_constant(graph, creal(value));
    return (complex_scalar){re, scalar_constant(graph, cimag(value))};
}

complex_scalar complex_input(scalar_graph *graph, input_kind kind, guint item, guint component)
{
    scalar re = scalar_input(graph, kind, item, 2 * component);
    return (complex_scalar){re, scalar_input(graph, kind, item, 2 * component + 1)};
}

complex_scalar complex_negate(complex_scalar a)
{
    return (complex_scalar){scalar_negate(a.re), scalar_negate(a.im)};
}

/* Nodes are numbered as they are made and the numbers fix the order of sums, so no call below makes two nodes
 * in an order that C leaves open. */
complex_scalar complex_add(scalar_graph *graph, complex_scalar a, complex_scalar b)
{
    scalar re = scalar_add(graph, a.re, b.re);
    return (complex_scalar){re, scalar_add(graph, a.im, b.im)};
}

static scalar two_products(scalar_graph *graph, scalar a, scalar b, scalar c, scalar d)
{
    scalar first = scalar_multiply(graph, a, b);
    return scalar_add(graph, first, scalar_multiply(graph, c, d));
}

complex_scalar complex_multiply(scalar_graph *graph, complex_scalar a, complex_scalar b)
{
    scalar re = two_products(graph, a.re, b.re, scalar_negate(a.im), b.im);
    return (complex_scalar){re, two_products(graph, a.re, b.im, a.im, b.re)};
}

complex_scalar complex_select(scalar_graph *graph, scalar condition, complex_scalar then,
                              complex_scalar otherwise)
{
    scalar re = scalar_select(graph, condition, then.re, otherwise.re);
    return (complex_scalar){re, scalar_select(graph, condition, then.im, otherwise.im)};
}

scalar complex_norm(scalar_graph *graph, complex_scalar a)
{
    return two_products(graph, a.re, a.re, a.im, a.im);
}

scalar complex_is_zero(scalar_graph *graph, complex_scalar a)
{
    scalar imaginary = scalar_apply(graph, PLAN_EQUAL, unsigned_part(a.im), SCALAR_ZERO, 0);
    scalar real = scalar_apply(graph, PLAN_EQUAL, unsigned_part(a.re), SCALAR_ZERO, 0);
    return scalar_select(graph, imaginary, real, SCALAR_ZERO);
}

complex_scalar complex_reciprocal(scalar_graph *graph, complex_scalar a, scalar guard)
{
    double known;
    scalar divisor = a.im == SCALAR_ZERO ? a.re : complex_norm(graph, a);
    if (!scalar_is_constant(graph, divisor, &known))
        divisor = scalar_select(graph, guard, divisor, SCALAR_ONE);
    complex_scalar inverse = {scalar_apply(graph, PLAN_RECIPROCAL, divisor, 0, 0), SCALAR_ZERO};
    if (a.im == SCALAR_ZERO)
        return inverse;
    return complex_multiply(graph, (complex_scalar){a.re, scalar_negate(a.im)}, inverse);
}
