/* Fortran's operators and conversions, on values that may be unknown. */
#include "compiler/fortran/machine.h"

enum { MOST_POWER = 64, MOST_EXPRESSION_DEPTH = 10000 };

value value_integer(gint64 integer)
{
    return (value){.type = TYPE_INTEGER, .integer = integer};
}

value value_real(scalar real)
{
    return (value){.type = TYPE_REAL, .number = {real, SCALAR_ZERO}};
}

value value_complex(complex_scalar number)
{
    return (value){.type = TYPE_COMPLEX, .number = number};
}

value value_logical(scalar condition)
{
    return (value){.type = TYPE_LOGICAL, .number = {condition, SCALAR_ZERO}};
}

value value_form(machine *self, value_type type, const form *made)
{
    if (!made || type < TYPE_REAL || (type == TYPE_REAL && made->kind != FORM_PRODUCTS))
        machine_refuse(
            self, "amplitudes are used here other than in sums with constant coefficients and their squares");
    return (value){.type = type, .is_form = TRUE, .form = made};
}

complex_scalar value_number(machine *self, value a)
{
    if (a.is_form)
        value_form(self, a.type, NULL);
    if (a.type < TYPE_INTEGER || a.is_event_index)
        machine_refuse(self, "a number is needed here");
    if (a.type == TYPE_INTEGER)
        return complex_constant(self->graph, (double)a.integer);
    if (scalar_look(self->graph, a.number.re)->depth + scalar_look(self->graph, a.number.im)->depth >
        MOST_EXPRESSION_DEPTH)
        machine_refuse(self, "a calculation passes the limit of %d steps", MOST_EXPRESSION_DEPTH);
    return a.number;
}

scalar value_condition(machine *self, value a)
{
    if (a.type != TYPE_LOGICAL)
        machine_refuse(self, "a logical value is needed here");
    return a.number.re;
}

gboolean value_is_constant(machine *self, value a, double complex *constant)
{
    double re, im;
    if (a.is_form)
        return FALSE;
    complex_scalar number = value_number(self, a);
    if (!scalar_is_constant(self->graph, number.re, &re) || !scalar_is_constant(self->graph, number.im, &im))
        return FALSE;
    *constant = re + I * im;
    return TRUE;
}

value value_convert(machine *self, value a, value_type type, gboolean single)
{
    if (type == TYPE_LOGICAL)
        return value_logical(value_condition(self, a));
    if (a.is_form && !single)
        return value_form(self, type, a.form);
    value result = {.type = type, .single = single, .number = value_number(self, a)};
    if (type != TYPE_COMPLEX)
        result.number.im = SCALAR_ZERO;
    if (type != TYPE_INTEGER && !single)
        return result;
    double complex constant;
    if (!value_is_constant(self, a, &constant) || (!single && !(fabs(creal(constant)) <= G_MAXINT32)))
        machine_refuse(
            self, "a quantity that varies, or is too large, is made an integer or single-precision number");
    if (type == TYPE_INTEGER)
        return value_integer((gint64)creal(constant));
    result.number =
        complex_constant(self->graph, type == TYPE_REAL ? (float)creal(constant) : (float complex)constant);
    return result;
}

scalar value_guarded(machine *self, plan_operation function, scalar argument)
{
    double known;
    if (!scalar_is_constant(self->graph, argument, &known))
        argument = scalar_select(self->graph, self->guard, argument,
                                 function == PLAN_EXP ? SCALAR_ZERO : SCALAR_ONE);
    return scalar_apply(self->graph, function, argument, 0, 0);
}

static value operate_on_forms(machine *self, operator_kind operation, value a, value b)
{
    double complex constant = 0;
    const form *result = NULL;
    value_type type = MAX(a.type, b.type);
    if (operation == OPERATOR_MINUS)
        return value_operate(self, OPERATOR_PLUS, a,
                             value_operate(self, OPERATOR_TIMES, value_integer(-1), b));
    if (a.is_form && b.is_form) {
        if (operation == OPERATOR_PLUS)
            result = form_add(self->space, a.form, b.form);
        if (operation == OPERATOR_TIMES)
            result = form_multiply(self->space, a.form, b.form);
    } else if (value_is_constant(self, a.is_form ? b : a, &constant)) {
        const form *unknown = a.is_form ? a.form : b.form;
        if (operation == OPERATOR_PLUS && constant == 0)
            result = unknown;
        if (operation == OPERATOR_TIMES)
            result = form_scale(self->space, unknown, constant);
        if (operation == OPERATOR_OVER && a.is_form && constant != 0)
            result = form_scale(self->space, unknown, 1 / constant);
    }
    return value_form(self, type, result);
}

static value compare(machine *self, operator_kind operation, value a, value b)
{
    scalar_graph *graph = self->graph;
    complex_scalar x = value_number(self, a), y = value_number(self, b);
    scalar holds;
    if (operation == OPERATOR_EQUAL || operation == OPERATOR_UNEQUAL)
        holds = complex_is_zero(graph, complex_add(graph, x, complex_negate(y)));
    else if (operation == OPERATOR_LESS || operation == OPERATOR_AT_LEAST)
        holds = scalar_apply(graph, PLAN_LESS, x.re, y.re, 0);
    else
        holds = scalar_apply(graph, PLAN_LESS, y.re, x.re, 0);
    gboolean negated =
        operation == OPERATOR_UNEQUAL || operation == OPERATOR_AT_LEAST || operation == OPERATOR_AT_MOST;
    return value_logical(negated ? scalar_not(graph, holds) : holds);
}

static complex_scalar divide(machine *self, value a, value b)
{
    double complex x, y;
    if (value_is_constant(self, b, &y) && value_is_constant(self, a, &x) && y != 0)
        return complex_constant(self->graph, cimag(y) == 0 ? x / creal(y) : x / y);
    complex_scalar inverse = complex_reciprocal(self->graph, value_number(self, b), self->guard);
    return complex_multiply(self->graph, value_number(self, a), inverse);
}

static complex_scalar power(machine *self, value base, value exponent)
{
    double complex known;
    if (!value_is_constant(self, exponent, &known) || known != rint(creal(known)) ||
        cabs(known) > MOST_POWER) {
        base = value_convert(self, base, MAX(base.type, TYPE_REAL), FALSE);
        if (value_is_constant(self, exponent, &known) && known == 0.5)
            return intrinsic_apply(self, "sqrt", &base, 1).number;
        value product = value_operate(self, OPERATOR_TIMES, exponent, intrinsic_apply(self, "log", &base, 1));
        return intrinsic_apply(self, "exp", &product, 1).number;
    }
    complex_scalar result = {SCALAR_ONE, SCALAR_ZERO};
    for (int i = 0; i < cabs(known); i++)
        result = complex_multiply(self->graph, result, value_number(self, base));
    return creal(known) < 0 ? complex_reciprocal(self->graph, result, self->guard) : result;
}

static complex_scalar calculate(machine *self, operator_kind operation, value a, value b)
{
    complex_scalar x = value_number(self, a), y = value_number(self, b);
    switch (operation) {
    case OPERATOR_PLUS:
        return complex_add(self->graph, x, y);
    case OPERATOR_MINUS:
        return complex_add(self->graph, x, complex_negate(y));
    case OPERATOR_TIMES:
        return complex_multiply(self->graph, x, y);
    case OPERATOR_OVER:
        return divide(self, a, b);
    default:
        return power(self, a, b);
    }
}

static scalar connect(scalar_graph *graph, operator_kind operation, scalar x, scalar y)
{
    switch (operation) {
    case OPERATOR_AND:
        return scalar_select(graph, x, y, SCALAR_ZERO);
    case OPERATOR_OR:
        return scalar_select(graph, x, SCALAR_ONE, y);
    case OPERATOR_EQUIVALENT:
        return scalar_select(graph, x, y, scalar_not(graph, y));
    default:
        return scalar_select(graph, x, scalar_not(graph, y), y);
    }
}

/* Integers are worked out as reals, which is exact for all that fit 32 bits, and then truncated. */
value value_operate(machine *self, operator_kind operation, value a, value b)
{
    if (operation <= OPERATOR_AND)
        return value_logical(
            connect(self->graph, operation, value_condition(self, a), value_condition(self, b)));
    if (a.is_form || b.is_form)
        return operate_on_forms(self, operation, a, b);
    if (operation < OPERATOR_PLUS)
        return compare(self, operation, a, b);
    value_type type = MAX(a.type, b.type);
    gboolean single =
        type != TYPE_INTEGER && (a.single || a.type == TYPE_INTEGER) && (b.single || b.type == TYPE_INTEGER);
    return value_convert(self, value_complex(calculate(self, operation, a, b)), type, single);
}
