/* Variables: their shapes, their cells, and the COMMON blocks from which parameters come. */
#include "compiler/fortran/machine.h"

#include <string.h>

enum { MOST_CELLS = 1 << 26 };

symbol *unit_symbol(const unit *owner, const char *name)
{
    return g_hash_table_lookup(owner->symbols, name);
}

void symbol_bind(symbol *variable, value *cells, gint64 count)
{
    variable->cells = cells;
    variable->cell_count = count;
    variable->is_bound = TRUE;
}

gboolean symbol_is_static(const symbol *variable)
{
    return !variable->is_bound && (variable->is_saved || variable->unit->saves_all);
}

gboolean symbol_is_single(const symbol *variable)
{
    return variable->type >= TYPE_REAL && variable->bytes == (variable->type == TYPE_COMPLEX ? 8 : 4);
}

/* Only integers and logicals that DATA sets are known; the rest of a COMMON block is set by other routines.
 */
static gboolean is_set_elsewhere(const symbol *variable)
{
    return variable->common && !variable->is_bound && !(variable->has_data && variable->type <= TYPE_INTEGER);
}

/* Works out the bounds, and returns the number of elements, or -1 if that is left open. */
static gint64 measure(machine *self, symbol *variable)
{
    gint64 count = 1;
    for (guint i = 0; i < variable->rank; i++) {
        const expression *lower = variable->lower_bounds[i], *upper = variable->upper_bounds[i];
        if (!variable->has_shape) {
            variable->lower[i] = lower ? machine_integer(self, lower) : 1;
            gint64 last = upper->kind == EXPRESSION_ALL ? 0 : machine_integer(self, upper);
            variable->extent[i] = upper->kind == EXPRESSION_ALL ? -1 : MAX(last - variable->lower[i] + 1, 0);
        }
        if (count < 0 || (count *= variable->extent[i]) > G_MAXINT32)
            machine_refuse(self, "%s has bounds that no array can have", variable->name);
    }
    variable->has_shape = TRUE;
    return count < 0 ? -1 : count;
}

reference storage_whole(machine *self, symbol *variable)
{
    gint64 count = measure(self, variable);
    if (variable->type == TYPE_CHARACTER)
        machine_refuse(self, "%s is text, which kernels cannot use", variable->name);
    if (!variable->cells) {
        if (count < 0 || count > MOST_CELLS)
            machine_refuse(self, "%s passes the limit of %d elements", variable->name, MOST_CELLS);
        variable->cells = WORKSPACE_NEW(self->space, value, count);
        variable->cell_count = count;
        /* Saved variables start as zero. */
        for (gint64 i = 0; i < count && symbol_is_static(variable); i++)
            variable->cells[i].type = variable->type;
    }
    return (reference){variable->cells, variable->cell_count, variable};
}

/* Adds to `event_step` how far the element moves when IVEC grows by 1. */
static gint64 element_index(machine *self, const expression *element, gint64 *event_step)
{
    symbol *variable = element->symbol;
    gint64 index = 0, stride = 1;
    guint rank = 0;
    measure(self, variable);
    for (const expression *subscript = element->parts; subscript; subscript = subscript->next, rank++) {
        value position = machine_evaluate(self, subscript);
        if (rank == variable->rank || position.type != TYPE_INTEGER)
            machine_refuse(self, "the subscripts of %s do not fit its declaration", variable->name);
        gint64 offset = position.integer - variable->lower[rank];
        /* Old code declares a dummy array shorter than it is. */
        gboolean open = variable->is_dummy && rank + 1 == variable->rank;
        if (offset < 0 || (!open && offset >= variable->extent[rank]))
            machine_refuse(self, "a subscript of %s is out of bounds", variable->name);
        index += offset * stride;
        if (position.is_event_index)
            *event_step += stride;
        stride *= variable->extent[rank];
    }
    if (element->kind == EXPRESSION_APPLY && (rank != variable->rank || rank == 0))
        machine_refuse(self, "the subscripts of %s do not fit its declaration", variable->name);
    return index;
}

static gint64 common_offset(machine *self, symbol *member)
{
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
        offset += i ? measure(self, earlier) * earlier->bytes : 0;
    }
    return offset;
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

reference storage_locate(machine *self, const expression *element)
{
    gint64 event_step = 0, index = element_index(self, element, &event_step);
    if (is_set_elsewhere(element->symbol)) {
        value copy = load_parameter(self, element->symbol, index, event_step);
        return (reference){workspace_copy(self->space, &copy, sizeof copy), 1, NULL};
    }
    reference whole = storage_whole(self, element->symbol);
    if (index >= whole.count || event_step)
        machine_refuse(self, "a subscript of %s is out of bounds, or is IVEC", element->symbol->name);
    return (reference){whole.cells + index, whole.count - index, whole.variable};
}

static void check_unsealed(machine *self, const symbol *variable)
{
    if (variable->is_sealed)
        machine_refuse(self, "%s is used here other than as an argument of a wavefunction routine",
                       variable->name);
}

value storage_load(machine *self, const expression *element)
{
    const symbol *variable = element->symbol;
    check_unsealed(self, variable);
    if (element->kind == EXPRESSION_NAME && variable->rank)
        machine_refuse(self, "the whole array %s is used in an expression", variable->name);
    const value *cell = storage_locate(self, element).cells;
    if (cell->type == TYPE_NONE)
        machine_refuse(self, "%s is used before it is set", variable->name);
    if (cell->type != variable->type)
        machine_refuse(self, "%s is passed an argument of another type", variable->name);
    return self->observer.load ? self->observer.load(self->observer.data, variable, cell) : *cell;
}

/* A saved variable may be worked out from the parameters in the first call. Nothing else may outlive a call.
 */
static void check_lasting(machine *self, const symbol *variable, value old, value assigned)
{
    guint dependence = scalar_look(self->graph, self->guard)->dependence;
    if (assigned.type != TYPE_INTEGER && !assigned.is_form)
        dependence |= scalar_look(self->graph, assigned.number.re)->dependence |
                      scalar_look(self->graph, assigned.number.im)->dependence;
    if (assigned.is_form || dependence & ~DEPENDS_ON(INPUT_PARAMETER) ||
        (variable->unit->call_count > 1 && old.integer != assigned.integer))
        machine_refuse(self, "%s carries a value from one event to the next", variable->name);
}

static gboolean names_all(const expression *target)
{
    for (const expression *subscript = target->parts; subscript; subscript = subscript->next)
        if (subscript->kind != EXPRESSION_ALL)
            return FALSE;
    return target->symbol->rank > 0;
}

void storage_assign(machine *self, const expression *target, value assigned)
{
    symbol *variable = target->symbol;
    check_unsealed(self, variable);
    if (variable->constant || (variable->common && !variable->is_bound))
        machine_refuse(self, "%s is set here, but is a constant or belongs to a COMMON block",
                       variable->name);
    gboolean all = names_all(target);
    reference place = all ? storage_whole(self, variable) : storage_locate(self, target);
    gint64 count = all ? MIN(measure(self, variable), place.count) : 1;
    if (count < 0 || assigned.is_event_index)
        machine_refuse(self, "cannot follow this assignment to %s", variable->name);
    assigned = value_convert(self, assigned, variable->type, symbol_is_single(variable));
    for (gint64 i = 0; i < count; i++) {
        if (symbol_is_static(variable))
            check_lasting(self, variable, place.cells[i], assigned);
        machine_overwrite(self, &place.cells[i], assigned);
    }
}
