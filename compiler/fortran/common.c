/* COMMON blocks. Their reals are parameters, which kernels read at run time, unless the model's own routines
 * fill them with constants before they use them. */
#include "compiler/fortran/machine.h"

#include <string.h>

static gint64 common_offset(machine *self, symbol *member)
{
    if (member->has_offset)
        return member->offset;
    gint64 offset = 0;
    GPtrArray *members = workspace_list(self->space);
    for (symbol *earlier = member; earlier; earlier = earlier->previous_in_common)
        g_ptr_array_add(members, earlier);
    for (guint i = members->len; i-- > 0;) {
        symbol *earlier = members->pdata[i];
        if (earlier->type == TYPE_CHARACTER)
            machine_refuse(self, "%s follows text in COMMON/%s/", member->name, member->common);
        gint64 alignment = earlier->type == TYPE_COMPLEX ? earlier->bytes / 2 : earlier->bytes;
        offset = (offset + alignment - 1) / alignment * alignment;
        offset += i ? symbol_measure(self, earlier) * earlier->bytes : 0;
    }
    member->has_offset = TRUE;
    return member->offset = offset;
}

static scalar parameter_input(machine *self, model_parameter parameter)
{
    g_autofree char *key = g_strdup_printf("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, parameter.common,
                                           parameter.offset, parameter.event_stride);
    void **number = memo_slot(self->parameter_numbers, key, strlen(key));
    if (!*number) {
        g_array_append_val(self->parameters, parameter);
        *number = GUINT_TO_POINTER(self->parameters->len);
    }
    return scalar_input(self->graph, INPUT_PARAMETER, GPOINTER_TO_UINT(*number) - 1, 0);
}

static value load_parameter(machine *self, symbol *member, gint64 index, gint64 event_step)
{
    if (member->type < TYPE_REAL || member->type == TYPE_CHARACTER || symbol_is_single(member))
        machine_refuse(self, "%s, of COMMON/%s/, is not a double-precision parameter", member->name,
                       member->common);
    gint64 key[] = {(gint64)(gintptr)member, index, event_step};
    void **known = memo_slot(self->parameter_numbers, key, sizeof key);
    if (*known)
        return *(value *)*known;

    const char *name = member->name;
    if (member->rank && !event_step)
        name = workspace_printf(self->space, "%s(%" G_GINT64_FORMAT ")", name, index + member->lower[0]);
    model_parameter part = {name, member->common, common_offset(self, member) + index * member->bytes,
                            event_step * member->bytes};
    value result = {.type = member->type};
    if (member->type == TYPE_COMPLEX)
        part.name = workspace_printf(self->space, "real(%s)", name);
    result.number.re = parameter_input(self, part);
    if (member->type == TYPE_COMPLEX) {
        part.name = workspace_printf(self->space, "aimag(%s)", name);
        part.offset += sizeof(double);
        result.number.im = parameter_input(self, part);
    }
    *known = workspace_copy(self->space, &result, sizeof result);
    return result;
}

/* NULL until the element is first used; then its constant, or an unset value if it is a parameter. */
static value **use_of(machine *self, symbol *member, gint64 index)
{
    g_autofree char *key = g_strdup_printf("%s %" G_GINT64_FORMAT, member->common,
                                           common_offset(self, member) + index * member->bytes);
    return (value **)memo_slot(self->common_constants, key, strlen(key));
}

value common_load(machine *self, symbol *member, gint64 index, gint64 event_step)
{
    value **use = use_of(self, member, index);
    if (!*use)
        *use = WORKSPACE_NEW(self->space, value, 1);
    return (*use)->type == TYPE_NONE ? load_parameter(self, member, index, event_step) : **use;
}

void common_store(machine *self, symbol *member, gint64 index, value assigned)
{
    value **use = use_of(self, member, index);
    double complex constant;
    gboolean is_constant = assigned.type == TYPE_LOGICAL
                               ? assigned.number.re == SCALAR_ZERO || assigned.number.re == SCALAR_ONE
                               : value_is_constant(self, assigned, &constant);
    /* A routine of the model may store a constant here. What MATRIXn itself stores is for madevent to read,
     * and a kernel would not store it, so that is refused. */
    if (!*use && is_constant && !self->branch_depth && self->call_depth > 1)
        *use = workspace_copy(self->space, &assigned, sizeof assigned);
    if (!*use || !is_constant || (*use)->type != assigned.type || (*use)->integer != assigned.integer)
        machine_refuse(self, "%s, of COMMON/%s/, is set here, and not to a constant of the model",
                       member->name, member->common);
}
