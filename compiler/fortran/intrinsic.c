/* Fortran's intrinsic functions. */
#include "compiler/fortran/machine.h"

#include <string.h>

typedef struct call {
    machine *machine;
    scalar_graph *graph;
    const value *arguments;
    guint count;
    complex_scalar z; /* the first argument */
    gboolean is_complex;
} call;

static complex_scalar only_real(scalar re)
{
    return (complex_scalar){re, SCALAR_ZERO};
}

static scalar second(const call *self)
{
    return value_number(self->machine, self->arguments[1]).re;
}

static scalar unary(const call *self, plan_operation operation, scalar a)
{
    return scalar_apply(self->graph, operation, a, 0, 0);
}

static complex_scalar same(const call *self)
{
    return self->z;
}

static complex_scalar imaginary_part(const call *self)
{
    return only_real(self->z.im);
}

static complex_scalar conjugate(const call *self)
{
    return (complex_scalar){self->z.re, scalar_negate(self->z.im)};
}

static complex_scalar make_complex(const call *self)
{
    return self->count == 1 ? self->z : (complex_scalar){self->z.re, second(self)};
}

static complex_scalar modulus(const call *self)
{
    return only_real(self->z.im == SCALAR_ZERO ? unary(self, PLAN_ABS, self->z.re)
                                               : unary(self, PLAN_SQRT, complex_norm(self->graph, self->z)));
}

static complex_scalar with_sign(const call *self)
{
    return only_real(scalar_apply(self->graph, PLAN_COPYSIGN, self->z.re, second(self), 0));
}

static complex_scalar extreme(const call *self, gboolean largest)
{
    scalar best = self->z.re;
    for (guint i = 1; i < self->count; i++) {
        scalar other = value_number(self->machine, self->arguments[i]).re;
        scalar better =
            scalar_apply(self->graph, PLAN_LESS, largest ? best : other, largest ? other : best, 0);
        best = scalar_select(self->graph, better, other, best);
    }
    return only_real(best);
}

static complex_scalar minimum(const call *self)
{
    return extreme(self, FALSE);
}

static complex_scalar maximum(const call *self)
{
    return extreme(self, TRUE);
}

static double known(const call *self, guint argument)
{
    double complex constant;
    if (!value_is_constant(self->machine, self->arguments[argument], &constant))
        machine_refuse(self->machine, "MOD and NINT are supported for constants only");
    return creal(constant);
}

static complex_scalar remainder_of(const call *self)
{
    return complex_constant(self->graph, fmod(known(self, 0), known(self, 1)));
}

static complex_scalar nearest_integer(const call *self)
{
    return complex_constant(self->graph, round(known(self, 0)));
}

/* With t = sqrt((|z| + |x|) / 2), the parts are t and y / 2t, in an order set by the sign of x. */
static complex_scalar square_root(const call *self)
{
    scalar_graph *graph = self->graph;
    if (!self->is_complex)
        return only_real(value_guarded(self->machine, PLAN_SQRT, self->z.re));
    scalar half = scalar_constant(graph, 0.5), size = modulus(self).re;
    scalar sum = scalar_add(graph, size, unary(self, PLAN_ABS, self->z.re));
    scalar large = unary(self, PLAN_SQRT, scalar_multiply(graph, half, sum));
    scalar positive = scalar_apply(graph, PLAN_LESS, SCALAR_ZERO, large, 0);
    scalar inverse = complex_reciprocal(graph, only_real(large), positive).re;
    scalar small = scalar_multiply(graph, scalar_multiply(graph, half, self->z.im), inverse);
    complex_scalar turned = {unary(self, PLAN_ABS, small), SCALAR_ZERO};
    turned.im = scalar_apply(graph, PLAN_COPYSIGN, large, self->z.im, 0);
    scalar negative = scalar_apply(graph, PLAN_LESS, self->z.re, SCALAR_ZERO, 0);
    return complex_select(graph, negative, turned, (complex_scalar){large, small});
}

static complex_scalar exponential_of(const call *self, complex_scalar z)
{
    complex_scalar phase = {unary(self, PLAN_COS, z.im), SCALAR_ZERO};
    phase.im = unary(self, PLAN_SIN, z.im);
    return complex_multiply(self->graph, only_real(value_guarded(self->machine, PLAN_EXP, z.re)), phase);
}

static complex_scalar exponential(const call *self)
{
    return exponential_of(self, self->z);
}

static complex_scalar logarithm(const call *self)
{
    scalar re = value_guarded(self->machine, PLAN_LOG, self->is_complex ? modulus(self).re : self->z.re);
    return (complex_scalar){re, self->is_complex
                                    ? scalar_apply(self->graph, PLAN_ATAN2, self->z.im, self->z.re, 0)
                                    : SCALAR_ZERO};
}

static complex_scalar decimal_logarithm(const call *self)
{
    scalar natural = logarithm(self).re;
    return only_real(scalar_multiply(self->graph, natural, scalar_constant(self->graph, 1 / G_LN10)));
}

/* cosh z if `even`, else sinh z. */
static complex_scalar hyperbolic(const call *self, complex_scalar z, gboolean even)
{
    complex_scalar up = exponential_of(self, z), down = exponential_of(self, complex_negate(z));
    complex_scalar sum = complex_add(self->graph, up, even ? down : complex_negate(down));
    return complex_multiply(self->graph, sum, complex_constant(self->graph, 0.5));
}

static complex_scalar times_i(complex_scalar z)
{
    return (complex_scalar){scalar_negate(z.im), z.re};
}

static complex_scalar quotient(const call *self, complex_scalar a, complex_scalar b)
{
    return complex_multiply(self->graph, a, complex_reciprocal(self->graph, b, self->machine->guard));
}

static complex_scalar sine(const call *self)
{
    return self->is_complex ? complex_negate(times_i(hyperbolic(self, times_i(self->z), FALSE)))
                            : only_real(unary(self, PLAN_SIN, self->z.re));
}

static complex_scalar cosine(const call *self)
{
    return self->is_complex ? hyperbolic(self, times_i(self->z), TRUE)
                            : only_real(unary(self, PLAN_COS, self->z.re));
}

static complex_scalar tangent(const call *self)
{
    complex_scalar numerator = sine(self);
    return quotient(self, numerator, cosine(self));
}

static complex_scalar hyperbolic_sine(const call *self)
{
    return hyperbolic(self, self->z, FALSE);
}

static complex_scalar hyperbolic_cosine(const call *self)
{
    return hyperbolic(self, self->z, TRUE);
}

/* Through exp(-2z) on the right half plane, which cannot overflow. */
static complex_scalar hyperbolic_tangent(const call *self)
{
    scalar_graph *graph = self->graph;
    complex_scalar one = only_real(SCALAR_ONE);
    complex_scalar sign = only_real(scalar_apply(graph, PLAN_COPYSIGN, SCALAR_ONE, self->z.re, 0));
    complex_scalar right = complex_multiply(graph, sign, self->z);
    complex_scalar small = exponential_of(self, complex_negate(complex_add(graph, right, right)));
    complex_scalar numerator = complex_multiply(graph, sign, complex_add(graph, one, complex_negate(small)));
    return quotient(self, numerator, complex_add(graph, one, small));
}

static scalar real_argument(const call *self)
{
    if (self->is_complex)
        machine_refuse(self->machine, "inverse trigonometric functions are supported for real numbers only");
    return self->z.re;
}

/* The other side of a right triangle whose hypotenuse is 1. */
static scalar other_side(const call *self)
{
    scalar less = scalar_add(self->graph, SCALAR_ONE, scalar_negate(real_argument(self)));
    scalar more = scalar_add(self->graph, SCALAR_ONE, self->z.re);
    return value_guarded(self->machine, PLAN_SQRT, scalar_multiply(self->graph, less, more));
}

static complex_scalar arc_sine(const call *self)
{
    return only_real(scalar_apply(self->graph, PLAN_ATAN2, self->z.re, other_side(self), 0));
}

static complex_scalar arc_cosine(const call *self)
{
    return only_real(scalar_apply(self->graph, PLAN_ATAN2, other_side(self), self->z.re, 0));
}

static complex_scalar arc_tangent(const call *self)
{
    scalar x = self->count == 2 ? second(self) : SCALAR_ONE;
    return only_real(scalar_apply(self->graph, PLAN_ATAN2, real_argument(self), x, 0));
}

/* The type of the result. The last three have the precision of the arguments. */
typedef enum result_rule {
    GIVES_INTEGER,
    GIVES_DOUBLE,
    GIVES_DOUBLE_COMPLEX,
    GIVES_SINGLE_COMPLEX,
    GIVES_COMPLEX,
    GIVES_SAME,
    GIVES_PART
} result_rule;

static const struct intrinsic {
    const char *names; /* each between blanks */
    complex_scalar (*apply)(const call *self);
    result_rule rule;
    guint fewest, most;
} intrinsics[] = {
    {" dble dreal dfloat ", same, GIVES_DOUBLE, 1, 1},
    {" real ", same, GIVES_PART, 1, 1},
    {" dimag aimag imag ", imaginary_part, GIVES_PART, 1, 1},
    {" dconjg conjg ", conjugate, GIVES_SAME, 1, 1},
    {" dcmplx ", make_complex, GIVES_DOUBLE_COMPLEX, 1, 2},
    {" complex ", make_complex, GIVES_COMPLEX, 2, 2},
    {" cmplx ", make_complex, GIVES_SINGLE_COMPLEX, 1, 2},
    {" int idint ", same, GIVES_INTEGER, 1, 1},
    {" nint idnint ", nearest_integer, GIVES_INTEGER, 1, 1},
    {" mod ", remainder_of, GIVES_SAME, 2, 2},
    {" abs dabs iabs cdabs zabs ", modulus, GIVES_PART, 1, 1},
    {" sign dsign isign ", with_sign, GIVES_SAME, 2, 2},
    {" min dmin1 min0 ", minimum, GIVES_SAME, 2, G_MAXUINT},
    {" max dmax1 max0 ", maximum, GIVES_SAME, 2, G_MAXUINT},
    {" sqrt dsqrt cdsqrt zsqrt ", square_root, GIVES_SAME, 1, 1},
    {" exp dexp cdexp zexp ", exponential, GIVES_SAME, 1, 1},
    {" log dlog cdlog zlog ", logarithm, GIVES_SAME, 1, 1},
    {" log10 dlog10 ", decimal_logarithm, GIVES_SAME, 1, 1},
    {" sin dsin cdsin zsin ", sine, GIVES_SAME, 1, 1},
    {" cos dcos cdcos zcos ", cosine, GIVES_SAME, 1, 1},
    {" tan dtan ", tangent, GIVES_SAME, 1, 1},
    {" sinh dsinh ", hyperbolic_sine, GIVES_SAME, 1, 1},
    {" cosh dcosh ", hyperbolic_cosine, GIVES_SAME, 1, 1},
    {" tanh dtanh ", hyperbolic_tangent, GIVES_SAME, 1, 1},
    {" asin dasin ", arc_sine, GIVES_SAME, 1, 1},
    {" acos dacos ", arc_cosine, GIVES_SAME, 1, 1},
    {" atan datan ", arc_tangent, GIVES_SAME, 1, 1},
    {" atan2 datan2 ", arc_tangent, GIVES_SAME, 2, 2},
};

static const struct intrinsic *find(const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(intrinsics); i++)
        if (strstr(intrinsics[i].names, word))
            return &intrinsics[i];
    return NULL;
}

gboolean intrinsic_exists(const char *name)
{
    return find(name) != NULL;
}

static value apply_to_form(machine *self, const struct intrinsic *function, value a)
{
    if (function->apply == conjugate)
        return value_form(self, TYPE_COMPLEX, form_conjugate(self->space, a.form));
    if (function->apply == modulus && a.type == TYPE_REAL)
        return value_form(self, TYPE_REAL, form_absolute(self->space, a.form));
    return value_form(self, TYPE_REAL,
                      function->apply == same && function->rule != GIVES_INTEGER ? a.form : NULL);
}

value intrinsic_apply(machine *self, const char *name, const value *arguments, guint count)
{
    const struct intrinsic *function = find(name);
    if (count < function->fewest || count > function->most)
        machine_refuse(self, "%s is not supported with %u arguments", name, count);
    if (arguments[0].is_form)
        return apply_to_form(self, function, arguments[0]);

    value_type type = TYPE_INTEGER;
    gboolean single = TRUE;
    for (guint i = 0; i < count; i++) {
        type = MAX(type, arguments[i].type);
        single &= arguments[i].single || arguments[i].type == TYPE_INTEGER;
    }
    call made = {self, self->graph, arguments, count, value_number(self, arguments[0]), type == TYPE_COMPLEX};
    value result = value_complex(function->apply(&made));
    if (g_str_equal(name, "real") && !made.is_complex)
        return value_convert(self, result, TYPE_REAL, TRUE);
    switch (function->rule) {
    case GIVES_INTEGER:
        return value_convert(self, result, TYPE_INTEGER, FALSE);
    case GIVES_DOUBLE:
        return value_convert(self, result, TYPE_REAL, FALSE);
    case GIVES_DOUBLE_COMPLEX:
    case GIVES_SINGLE_COMPLEX:
        return value_convert(self, result, TYPE_COMPLEX, function->rule == GIVES_SINGLE_COMPLEX);
    case GIVES_COMPLEX:
        return value_convert(self, result, TYPE_COMPLEX, single);
    default:
        type = function->rule == GIVES_PART ? MIN(type, TYPE_REAL) : type;
        return value_convert(self, result, type, single && type != TYPE_INTEGER);
    }
}
