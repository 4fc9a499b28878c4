/* Expressions of whole arrays and sections. Each is evaluated for one element after another. */
#include "compiler/fortran/machine.h"

/* Every value is found before any is stored, since the two sides may overlap. */
void array_assign(machine *self, const expression *target, const expression *source)
{
    gint64 size = storage_section_size(self, target);
    if (size < 0) {
        storage_assign(self, target, machine_evaluate(self, source));
        return;
    }
    value *values = WORKSPACE_NEW(self->space, value, size);
    for (self->element = 0; self->element < size; self->element++)
        values[self->element] = machine_evaluate(self, source);
    for (self->element = 0; self->element < size; self->element++)
        storage_assign(self, target, values[self->element]);
    self->element = -1;
}

gboolean array_is_reduction(const char *name)
{
    return g_str_equal(name, "sum") || g_str_equal(name, "dot_product");
}

/* An expression has as many elements as the first array in it, or -1 if it is a scalar. A function's result
 * is a scalar, unless the function is an elemental intrinsic. */
static gint64 size_of(machine *self, const expression *source)
{
    const symbol *named = source->symbol;
    if (named && (named->rank || named->is_external || !intrinsic_exists(named->name)))
        return storage_section_size(self, source);
    gint64 size = -1;
    for (const expression *part = source->parts; part && size < 0; part = part->next)
        size = size_of(self, part);
    return size;
}

value array_reduce(machine *self, const expression *call)
{
    const expression *first = call->parts, *second = first ? first->next : NULL;
    gint64 size = first ? size_of(self, first) : -1, outer = self->element;
    if (size < 1 || g_str_equal(call->symbol->name, "sum") != !second || (second && second->next))
        machine_refuse(self, "%s is supported only for arrays, with no further argument", call->symbol->name);
    value sum = value_integer(0);
    for (self->element = 0; self->element < size; self->element++) {
        value term = machine_evaluate(self, first);
        if (second && term.type == TYPE_COMPLEX)
            term = intrinsic_apply(self, "conjg", &term, 1);
        if (second)
            term = value_operate(self, OPERATOR_TIMES, term, machine_evaluate(self, second));
        sum = value_operate(self, OPERATOR_PLUS, sum, term);
    }
    self->element = outer;
    return sum;
}
