/* Evaluates expressions. */
#include "compiler/fortran/machine.h"

enum { MOST_INTRINSIC_ARGUMENTS = 8 };

gint64 machine_integer(machine *self, const expression *source)
{
    value result = machine_evaluate(self, source);
    if (result.type != TYPE_INTEGER || result.is_event_index)
        machine_refuse(self, "a known integer is needed here");
    return result.integer;
}

static gboolean is_variable(const expression *source)
{
    return (source->kind == EXPRESSION_NAME && !source->symbol->constant) ||
           (source->kind == EXPRESSION_APPLY && source->symbol->rank);
}

guint machine_arguments(machine *self, const expression *call, reference **arguments)
{
    guint count = 0;
    for (const expression *part = call->parts; part; part = part->next)
        count++;
    reference *next = *arguments = WORKSPACE_NEW(self->space, reference, count);
    for (const expression *part = call->parts; part; part = part->next, next++) {
        if (is_variable(part)) {
            *next = storage_locate(self, part);
        } else {
            /* An array argument goes to a function whole, not element by element. A temporary holds only a
             * scalar, so the element in hand must not apply to it. */
            gint64 element = self->element;
            self->element = -1;
            value temporary = machine_evaluate(self, part);
            self->element = element;
            *next = (reference){workspace_copy(self->space, &temporary, sizeof temporary), 1, NULL};
        }
    }
    return count;
}

static value call_function(machine *self, const expression *call)
{
    const symbol *function = call->symbol;
    value result;
    if (!function->is_external && array_is_reduction(function->name))
        return array_reduce(self, call);
    if (!function->is_external && intrinsic_exists(function->name)) {
        value arguments[MOST_INTRINSIC_ARGUMENTS];
        guint count = 0;
        for (const expression *part = call->parts; part; part = part->next) {
            if (count == MOST_INTRINSIC_ARGUMENTS)
                machine_refuse(self, "%s has too many arguments", function->name);
            arguments[count++] = machine_evaluate(self, part);
        }
        return intrinsic_apply(self, function->name, arguments, count);
    }
    unit *callee = machine_unit(self, function->name);
    reference *arguments;
    guint count = machine_arguments(self, call, &arguments);
    result = machine_call(self, callee, arguments, count);
    if (result.type != function->type)
        machine_refuse(self, "%s returns no value of the type that is declared here", function->name);
    return result;
}

static value named_constant(machine *self, symbol *name)
{
    if (!name->cells) {
        if (name->is_being_defined)
            machine_refuse(self, "%s is defined by itself", name->name);
        name->is_being_defined = TRUE;
        value defined =
            value_convert(self, machine_evaluate(self, name->constant), name->type, symbol_is_single(name));
        symbol_bind(name, workspace_copy(self->space, &defined, sizeof defined), 1);
    }
    return name->cells[0];
}

static value evaluate_pair(machine *self, const expression *pair)
{
    value re = machine_evaluate(self, pair->parts), im = machine_evaluate(self, pair->parts->next);
    complex_scalar number = {value_number(self, re).re, SCALAR_ZERO};
    number.im = value_number(self, im).re;
    value result = value_complex(number);
    result.single = (re.single || re.type == TYPE_INTEGER) && (im.single || im.type == TYPE_INTEGER);
    return result;
}

static value evaluate_chain(machine *self, const expression *chain)
{
    value result = machine_evaluate(self, chain->parts);
    for (const expression *part = chain->parts->next; part; part = part->next) {
        /* As in compiled code, what cannot change a condition is not looked at. */
        gboolean logical = result.type == TYPE_LOGICAL;
        if (logical && part->joined_by == OPERATOR_AND && result.number.re == SCALAR_ZERO)
            break;
        if (logical && part->joined_by == OPERATOR_OR && result.number.re == SCALAR_ONE)
            break;
        result = value_operate(self, part->joined_by, result, machine_evaluate(self, part));
    }
    return result;
}

value machine_evaluate(machine *self, const expression *source)
{
    switch (source->kind) {
    case EXPRESSION_LITERAL:
        return source->literal;
    case EXPRESSION_NAME:
        return source->symbol->constant ? named_constant(self, source->symbol) : storage_load(self, source);
    case EXPRESSION_APPLY:
        return source->symbol->rank ? storage_load(self, source) : call_function(self, source);
    case EXPRESSION_CHAIN:
        return evaluate_chain(self, source);
    case EXPRESSION_NEGATE:
        return value_operate(self, OPERATOR_MINUS, value_integer(0), machine_evaluate(self, source->parts));
    case EXPRESSION_NOT:
        return value_logical(
            scalar_not(self->graph, value_condition(self, machine_evaluate(self, source->parts))));
    case EXPRESSION_PAIR:
        return evaluate_pair(self, source);
    case EXPRESSION_TEXT:
    case EXPRESSION_COMPONENT:
        machine_refuse(self, "kernels cannot use text or derived types");
    default:
        machine_refuse(self, "a range is used other than as a subscript");
    }
}
