/* Variables: their shapes and their cells. */
#include "compiler/fortran/machine.h"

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

gint64 symbol_measure(machine *self, symbol *variable)
{
    gint64 count = 1;
    for (guint i = 0; i < variable->rank; i++) {
        const expression *lower = variable->lower_bounds[i], *upper = variable->upper_bounds[i];
        if (!variable->has_shape) {
            variable->lower[i] = lower ? machine_integer(self, lower) : 1;
            gint64 last = upper->kind == EXPRESSION_RANGE ? 0 : machine_integer(self, upper);
            variable->extent[i] =
                upper->kind == EXPRESSION_RANGE ? -1 : MAX(last - variable->lower[i] + 1, 0);
        }
        if (count < 0 || (count *= variable->extent[i]) > G_MAXINT32)
            machine_refuse(self, "%s has bounds that no array can have", variable->name);
    }
    variable->has_shape = TRUE;
    return count < 0 ? -1 : count;
}

reference storage_whole(machine *self, symbol *variable)
{
    gint64 count = symbol_measure(self, variable);
    if (variable->type == TYPE_CHARACTER)
        machine_refuse(self, "%s is text, which kernels cannot use", variable->name);
    if (!variable->cells) {
        if (count < 0 || count > MOST_CELLS)
            machine_refuse(self, "%s passes the limit of %d elements", variable->name, MOST_CELLS);
        variable->cells = WORKSPACE_NEW(self->space, value, count);
        variable->cell_count = count;
        /* Saved variables start as zero. */
        for (gint64 i = 0; i < count && symbol_is_static(variable); i++)
            variable->cells[i] = (value){.type = variable->type, .single = symbol_is_single(variable)};
    }
    return (reference){variable->cells, variable->cell_count, variable};
}

typedef struct range {
    gint64 first, count;
} range;

static range range_of(machine *self, const symbol *variable, const expression *subscript, guint rank)
{
    if (rank >= variable->rank || (!subscript->to && variable->extent[rank] < 0))
        machine_refuse(self, "the subscripts of %s do not fit its declaration", variable->name);
    gint64 first = subscript->from ? machine_integer(self, subscript->from) : variable->lower[rank];
    gint64 end = subscript->to ? machine_integer(self, subscript->to) + 1
                               : variable->lower[rank] + variable->extent[rank];
    if (end - first > MOST_CELLS)
        machine_refuse(self, "%s passes the limit of %d elements", variable->name, MOST_CELLS);
    return (range){first, MAX(end - first, 0)};
}

gint64 storage_section_size(machine *self, const expression *section)
{
    symbol *variable = section->symbol;
    if (!variable || !variable->rank)
        return -1;
    gint64 whole = symbol_measure(self, variable), size = -1;
    if (section->kind == EXPRESSION_NAME && whole < 0)
        machine_refuse(self, "%s has no known size", variable->name);
    guint rank = 0;
    for (const expression *subscript = section->parts; subscript; subscript = subscript->next, rank++)
        if (subscript->kind == EXPRESSION_RANGE && size <= MOST_CELLS)
            size = (size < 0 ? 1 : size) * range_of(self, variable, subscript, rank).count;
    size = section->kind == EXPRESSION_NAME ? whole : size;
    if (size > MOST_CELLS)
        machine_refuse(self, "%s passes the limit of %d elements", variable->name, MOST_CELLS);
    return size;
}

/* Of a section, this takes the element at `place`. It adds to `event_step` how far the element moves when
 * IVEC grows by 1. */
static gint64 element_index(machine *self, const expression *element, gint64 place, gint64 *event_step)
{
    symbol *variable = element->symbol;
    gint64 index = element->kind == EXPRESSION_NAME && variable->rank ? place : 0, stride = 1;
    guint rank = 0;
    symbol_measure(self, variable);
    for (const expression *subscript = element->parts; subscript; subscript = subscript->next, rank++) {
        value position;
        if (subscript->kind == EXPRESSION_RANGE) {
            range span = range_of(self, variable, subscript, rank);
            position = value_integer(span.first + place % MAX(span.count, 1));
            place /= MAX(span.count, 1);
        } else {
            position = machine_evaluate(self, subscript);
        }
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

static reference locate(machine *self, const expression *element, gint64 place)
{
    gint64 event_step = 0, index = element_index(self, element, place, &event_step);
    if (is_set_elsewhere(element->symbol)) {
        value copy = common_load(self, element->symbol, index, event_step);
        return (reference){workspace_copy(self->space, &copy, sizeof copy), 1, NULL};
    }
    reference whole = storage_whole(self, element->symbol);
    if (index >= whole.count || event_step)
        machine_refuse(self, "a subscript of %s is out of bounds, or is IVEC", element->symbol->name);
    return (reference){whole.cells + index, whole.count - index, whole.variable};
}

/* A section is passed as its first element, so its other elements must follow that one in memory. */
reference storage_locate(machine *self, const expression *element)
{
    for (const expression *subscript = element->parts; subscript; subscript = subscript->next)
        if (subscript->kind == EXPRESSION_RANGE && subscript != element->parts)
            machine_refuse(self, "a section of %s that has gaps is passed on", element->symbol->name);
    return locate(self, element, 0);
}

/* Which element of a section is meant, or 0 if this is no section. */
static gint64 place_in(machine *self, const expression *element)
{
    gint64 size = storage_section_size(self, element);
    if (size >= 0 && (self->element < 0 || self->element >= size))
        machine_refuse(self, "the array %s is used where its shape does not fit", element->symbol->name);
    return size < 0 ? 0 : self->element;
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
    const value *cell = locate(self, element, place_in(self, element)).cells;
    if (cell->type == TYPE_NONE)
        machine_refuse(self, "%s is used before it is set", variable->name);
    /* ALOHA hands form factors a complex argument, and some declare it real. */
    if (cell->type == TYPE_COMPLEX && variable->type == TYPE_REAL && !variable->rank && !cell->is_form &&
        cell->single == symbol_is_single(variable))
        return value_convert(self, *cell, TYPE_REAL, cell->single);
    if (cell->type != variable->type ||
        (cell->type >= TYPE_REAL && cell->single != symbol_is_single(variable)))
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

void storage_assign(machine *self, const expression *target, value assigned)
{
    symbol *variable = target->symbol;
    check_unsealed(self, variable);
    if (assigned.is_event_index)
        machine_refuse(self, "cannot follow this assignment to %s", variable->name);
    assigned = value_convert(self, assigned, variable->type, symbol_is_single(variable));
    gint64 place = place_in(self, target), event_step = 0;
    if (is_set_elsewhere(variable)) {
        common_store(self, variable, element_index(self, target, place, &event_step), assigned);
        return;
    }
    if (variable->constant || (variable->common && !variable->is_bound))
        machine_refuse(self, "%s is set here, but is a constant or belongs to a COMMON block",
                       variable->name);
    value *cell = locate(self, target, place).cells;
    if (symbol_is_static(variable))
        check_lasting(self, variable, *cell, assigned);
    machine_overwrite(self, cell, assigned);
}
