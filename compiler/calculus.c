/* Substitution, derivatives and numerical values of expressions. */
#include "compiler/calculus.h"

#include <float.h>

/* The nodes under some expressions, each after its arguments, with the place of each in that order. */
typedef struct walk {
    scalar_graph *graph;
    GArray *order;
    GHashTable *places;
} walk;

static void visit(walk *self, scalar a)
{
    scalar plain = a & ~1u;
    if (g_hash_table_contains(self->places, GUINT_TO_POINTER(plain)))
        return;
    const scalar_node *node = scalar_look(self->graph, plain);
    for (int i = 0; i < plan_arity(node->operation); i++)
        visit(self, node->arguments[i]);
    g_hash_table_insert(self->places, GUINT_TO_POINTER(plain), GUINT_TO_POINTER(self->order->len));
    g_array_append_val(self->order, plain);
}

static walk walk_begin(scalar_graph *graph, const complex_scalar *values, guint count)
{
    walk self = {graph, g_array_new(FALSE, FALSE, sizeof(scalar)), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < count; i++) {
        visit(&self, values[i].re);
        visit(&self, values[i].im);
    }
    return self;
}

static void walk_end(walk *self)
{
    g_array_unref(self->order);
    g_hash_table_unref(self->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(walk, walk_end)

static guint place_of(const walk *self, scalar a)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->places, GUINT_TO_POINTER(a & ~1u)));
}

static scalar image_of(const walk *self, const scalar *images, scalar a)
{
    return scalar_signed(images[place_of(self, a)], a);
}

static void take_images(const walk *self, const scalar *images, complex_scalar *values, guint count)
{
    for (guint i = 0; i < count; i++)
        values[i] =
            (complex_scalar){image_of(self, images, values[i].re), image_of(self, images, values[i].im)};
}

void calculus_substitute(scalar_graph *graph, complex_scalar *values, guint count,
                         replacement_function *replace, const void *data)
{
    g_auto(walk) nodes = walk_begin(graph, values, count);
    g_autofree scalar *images = g_new0(scalar, nodes.order->len);
    for (guint i = 0; i < nodes.order->len; i++) {
        scalar a = g_array_index(nodes.order, scalar, i), new[3] = {0};
        const scalar_node *node = scalar_look(graph, a);
        for (int j = 0; j < plan_arity(node->operation); j++)
            new[j] = image_of(&nodes, images, node->arguments[j]);
        if (node->operation == PLAN_CONSTANT)
            images[i] = a;
        else if (node->operation == PLAN_LOAD)
            images[i] = replace(graph, a, node->arguments[0], node->arguments[1], node->arguments[2], data);
        else
            images[i] = scalar_apply(graph, node->operation, new[0], new[1], new[2]);
    }
    take_images(&nodes, images, values, count);
}

gboolean calculus_differentiate(scalar_graph *graph, complex_scalar *values, guint count, scalar input)
{
    g_auto(walk) nodes = walk_begin(graph, values, count);
    g_autofree scalar *images = g_new0(scalar, nodes.order->len);
    for (guint i = 0; i < nodes.order->len; i++) {
        scalar a = g_array_index(nodes.order, scalar, i), slopes[3] = {0};
        const scalar_node *node = scalar_look(graph, a);
        for (int j = 0; j < plan_arity(node->operation); j++)
            slopes[j] = image_of(&nodes, images, node->arguments[j]);
        if (a == input) {
            images[i] = SCALAR_ONE;
        } else if (node->operation == PLAN_ADD) {
            images[i] = scalar_add(graph, slopes[0], slopes[1]);
        } else if (node->operation == PLAN_MULTIPLY) {
            scalar first = scalar_multiply(graph, slopes[0], node->arguments[1]);
            images[i] = scalar_add(graph, first, scalar_multiply(graph, node->arguments[0], slopes[1]));
        } else if (node->operation == PLAN_SELECT && slopes[0] == SCALAR_ZERO) {
            images[i] = scalar_select(graph, node->arguments[0], slopes[1], slopes[2]);
        } else if (slopes[0] || slopes[1] || slopes[2]) {
            return FALSE;
        }
    }
    take_images(&nodes, images, values, count);
    return TRUE;
}

/* Between 0.5 and 1.5, by SplitMix64's mixing function. */
static double pseudo_random(guint sample, guint kind, guint item, guint real)
{
    guint64 bits = (((guint64)sample << 56 | (guint64)kind << 48 | (guint64)real << 32 | item) + 1) *
                   0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return 0.5 + ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

/* A form factor with a scale written into it is 1, to rounding, far below that scale. So that it shows, the
 * samples go up to 10 TeV, in some with the parameters scaled too. */
static double sample_input(guint sample, const scalar *place)
{
    static const double momenta[CALCULUS_SAMPLES] = {1, 1e2, 1e4, 1e4, 1},
                        parameters[CALCULUS_SAMPLES] = {1, 1e2, 1, 1e4, 1e3};
    double scale = place[0] == INPUT_COMPONENT                                          ? 1
                   : place[0] == INPUT_EVENT_MOMENTUM || place[0] == INPUT_LEG_MOMENTUM ? momenta[sample]
                                                                                        : parameters[sample];
    return scale * pseudo_random(sample, place[0], place[1], place[2]);
}

static double number_of(const walk *self, const double *numbers, scalar a)
{
    return a & 1 ? -numbers[place_of(self, a)] : numbers[place_of(self, a)];
}

/* How to evaluate an operation that is not rational, such as a square root or a comparison: as it is, as a
 * new unknown, or by an arbitrary smooth function of its arguments. */
typedef enum reading { READ_ACTUAL, READ_GENERIC, READ_SMOOTH } reading;

/* The function for READ_SMOOTH. A selection becomes a blend, so that it stays linear in its two choices. */
static double smooth_image(plan_operation operation, const double *x)
{
    if (operation == PLAN_SELECT)
        return x[0] * x[1] + (1 - x[0]) * x[2];
    return 0.6 + 0.25 * sin(operation + asinh(x[0]) + 0.7 * asinh(x[1]) + 0.3 * asinh(x[2]));
}

/* The rounding errors of a node's arguments `x`, as they reach its result. Other operations count as exact.
 */
static double passed_error(plan_operation operation, const double *x, const double *errors, double result)
{
    switch (operation) {
    case PLAN_ADD:
        return errors[0] + errors[1];
    case PLAN_MULTIPLY:
        return fabs(x[1]) * errors[0] + fabs(x[0]) * errors[1];
    case PLAN_RECIPROCAL:
        return result * result * errors[0];
    case PLAN_SELECT:
        return fmax(errors[1], errors[2]);
    default:
        return 0;
    }
}

/* Returns a bound on the sum of the results' rounding errors. */
static double evaluate(scalar_graph *graph, const complex_scalar *values, guint count, guint sample,
                       reading how, double complex *results)
{
    enum { UNKNOWN = 0xff };
    g_auto(walk) nodes = walk_begin(graph, values, count);
    g_autofree double *numbers = g_new0(double, nodes.order->len), *errors = g_new0(double, nodes.order->len);
    for (guint i = 0; i < nodes.order->len; i++) {
        scalar a = g_array_index(nodes.order, scalar, i);
        const scalar_node *node = scalar_look(graph, a);
        double x[3] = {0}, given[3] = {0};
        for (int j = 0; j < plan_arity(node->operation); j++) {
            x[j] = number_of(&nodes, numbers, node->arguments[j]);
            given[j] = errors[place_of(&nodes, node->arguments[j])];
        }
        if (node->operation == PLAN_CONSTANT)
            numbers[i] = node->constant;
        else if (node->operation == PLAN_LOAD)
            numbers[i] = sample_input(sample, node->arguments);
        else if (how == READ_GENERIC && node->operation > PLAN_RECIPROCAL)
            numbers[i] = pseudo_random(sample, UNKNOWN, a, 0);
        else if (how == READ_SMOOTH && node->operation > PLAN_RECIPROCAL)
            numbers[i] = smooth_image(node->operation, x);
        else if (node->operation == PLAN_SQRT || node->operation == PLAN_LOG) /* the point is not physical */
            numbers[i] = plan_calculate(node->operation, fabs(x[0]), 0, 0);
        else
            numbers[i] = plan_calculate(node->operation, x[0], x[1], x[2]);
        errors[i] = passed_error(node->operation, x, given, numbers[i]) + DBL_EPSILON * fabs(numbers[i]);
    }
    double error = 0;
    for (guint i = 0; i < count; i++) {
        results[i] = number_of(&nodes, numbers, values[i].re) + I * number_of(&nodes, numbers, values[i].im);
        error += errors[place_of(&nodes, values[i].re)] + errors[place_of(&nodes, values[i].im)];
    }
    return error;
}

void calculus_sample(scalar_graph *graph, const complex_scalar *values, guint count, guint sample,
                     gboolean generic, double complex *results)
{
    evaluate(graph, values, count, sample, generic ? READ_GENERIC : READ_ACTUAL, results);
}

static gboolean agree(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b, guint count,
                      reading how)
{
    g_autofree double complex *x = g_new0(double complex, 2 * (gsize)count);
    double complex *y = x + count;
    for (guint sample = 0; sample < CALCULUS_SAMPLES; sample++) {
        const double error =
            evaluate(graph, a, count, sample, how, x) + evaluate(graph, b, count, sample, how, y);
        double difference = 0, size = 0;
        for (guint i = 0; i < count; i++) {
            difference += cabs(x[i] - y[i]);
            size += cabs(x[i]);
        }
        /* Terms may cancel. A dipole's current is conserved, so all that it leaves of a Z propagator's p p /
         * M^2 is rounding errors, which are large far above M. */
        const double tolerance = fmin(fmax(error, 1e-11 * size), 1e-3 * size);
        /* A model need not be finite at every scale. */
        if ((sample == 0 || isfinite(size)) && !(difference <= tolerance))
            return FALSE;
    }
    return TRUE;
}

gboolean calculus_agree(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b, guint count)
{
    return agree(graph, a, b, count, READ_ACTUAL);
}

gboolean calculus_identical(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b,
                            guint count)
{
    return agree(graph, a, b, count, READ_SMOOTH);
}

double complex *calculus_fingerprint(scalar_graph *graph, const complex_scalar *values, guint count)
{
    double complex *samples = WORKSPACE_NEW(graph->space, double complex, CALCULUS_SAMPLES *(gsize)count);
    for (gsize sample = 0; sample < CALCULUS_SAMPLES; sample++)
        calculus_sample(graph, values, count, sample, TRUE, samples + sample * count);
    return samples;
}

static guint largest_of(const double complex *numbers, guint count)
{
    guint largest = 0;
    for (guint i = 1; i < count; i++)
        if (cabs(numbers[i]) > cabs(numbers[largest]))
            largest = i;
    return largest;
}

double complex calculus_fingerprint_ratio(const double complex *a, const double complex *b, guint count)
{
    double complex ratio = a[largest_of(b, count)] / b[largest_of(b, count)];
    for (guint sample = 0; sample < CALCULUS_SAMPLES; sample++, a += count, b += count) {
        double size = cabs(a[largest_of(a, count)]);
        for (guint i = 0; i < count; i++)
            if (!(cabs(a[i] - ratio * b[i]) < 1e-12 * size))
                return 0;
    }
    return cabs(ratio - 1) < 1e-13 ? 1 : ratio;
}

double complex calculus_ratio(scalar_graph *graph, const complex_scalar *a, const complex_scalar *b,
                              guint count)
{
    return calculus_fingerprint_ratio(calculus_fingerprint(graph, a, count),
                                      calculus_fingerprint(graph, b, count), count);
}

guint calculus_dependence(const scalar_graph *graph, const complex_scalar *values, guint count)
{
    guint dependence = 0;
    for (guint i = 0; i < count; i++)
        dependence |=
            scalar_look(graph, values[i].re)->dependence | scalar_look(graph, values[i].im)->dependence;
    return dependence;
}

gboolean calculus_has_threshold(scalar_graph *graph, complex_scalar value)
{
    g_auto(walk) nodes = walk_begin(graph, &value, 1);
    for (guint i = 0; i < nodes.order->len; i++) {
        const scalar_node *node = scalar_look(graph, g_array_index(nodes.order, scalar, i));
        if ((node->operation == PLAN_LESS || node->operation == PLAN_COPYSIGN) &&
            node->dependence & DEPENDS_ON(INPUT_LEG_MOMENTUM))
            return TRUE;
    }
    return FALSE;
}

guint calculus_cost(scalar_graph *graph, const complex_scalar *values, guint count)
{
    g_auto(walk) nodes = walk_begin(graph, values, count);
    guint cost = 0;
    for (guint i = 0; i < nodes.order->len; i++) {
        const scalar_node *node = scalar_look(graph, g_array_index(nodes.order, scalar, i));
        cost += node->operation != PLAN_LOAD && node->dependence & DEPENDS_ON(INPUT_COMPONENT);
    }
    return cost;
}
