/* Carries out a routine's DATA statements. */
#include "compiler/fortran/machine.h"

enum { MOST_ITEMS = 1 << 24 };

/* The values between the slashes, which may have repeat counts. */
typedef struct supply {
    parser at;
    value current;
    gint64 repeats;
} supply;

static value parse_constant(machine *self, parser *at)
{
    gboolean negative = parser_accept(at, "-");
    parser_accept(at, "+");
    value constant = machine_evaluate(self, parse_primary(at));
    return negative ? value_operate(self, OPERATOR_MINUS, value_integer(0), constant) : constant;
}

static value take(machine *self, supply *values)
{
    if (values->repeats <= 0) {
        parser_accept(&values->at, ",");
        values->current = parse_constant(self, &values->at);
        values->repeats = 1;
        if (values->current.type == TYPE_INTEGER && parser_accept(&values->at, "*")) {
            values->repeats = values->current.integer;
            values->current = parse_constant(self, &values->at);
        }
    }
    values->repeats--;
    return values->current;
}

static void fill(machine *self, const expression *item, supply *values)
{
    symbol *variable = item->symbol;
    if (!variable || variable->is_dummy || variable->constant)
        machine_refuse(self, "DATA sets something that is not a variable");
    variable->has_data = variable->is_saved = TRUE;
    reference place = storage_locate(self, item);

    for (gint64 i = 0; i < (item->kind == EXPRESSION_NAME ? place.count : 1); i++)
        place.cells[i] = value_convert(self, take(self, values), variable->type, symbol_is_single(variable));
}

/* (item, counter = first, last) */
static void fill_loop(machine *self, parser *at, supply *values)
{
    const expression *item = parse_primary(at);
    parser_expect(at, ",");
    symbol *counter = parse_symbol(at);
    parser_expect(at, "=");
    gint64 first = machine_integer(self, parse_expression(at));
    parser_expect(at, ",");
    gint64 last = machine_integer(self, parse_expression(at));
    parser_expect(at, ")");
    if (last - first > MOST_ITEMS)
        machine_refuse(self, "DATA passes the limit of %d items", MOST_ITEMS);

    symbol outside = *counter;
    value *count = WORKSPACE_NEW(self->space, value, 1);
    symbol_bind(counter, count, 1);
    for (gint64 i = first; i <= last; i++) {
        *count = value_integer(i);
        fill(self, item, values);
    }
    *counter = outside;
}

static void apply_group(machine *self, parser *at)
{
    const char *slash = source_find(at->next, '/');
    if (!slash)
        parser_refuse(at);
    supply values = {.at = *at};
    values.at.next = slash + 1;
    do {
        if (parser_accept(at, "("))
            fill_loop(self, at, &values);
        else
            fill(self, parse_primary(at), &values);
    } while (parser_accept(at, ","));
    parser_expect(at, "/");
    *at = values.at;
    parser_expect(at, "/");
    parser_accept(at, ",");
}

void machine_apply_data(machine *self, unit *owner)
{
    for (guint i = 0; i < owner->data->len; i++) {
        const source_statement *source = owner->data->pdata[i];
        parser at = {self->graph, owner, source->text, source->where, 0};
        self->where = source->where;
        parser_expect(&at, "data");
        while (*at.next)
            apply_group(self, &at);
    }
}
