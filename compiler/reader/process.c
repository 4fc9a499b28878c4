/* Reads a matrix element's file: the tables in SMATRIXn, then the amplitudes and the channels. */
#include "compiler/outline/outline.h"
#include "compiler/reader/reader.h"

void reader_fix(reader *self, unit *owner, const char *name, value fixed)
{
    symbol *variable = unit_symbol(owner, name);
    if (variable && !variable->rank)
        symbol_bind(variable, workspace_copy(self->machine->space, &fixed, sizeof fixed), 1);
}

value *reader_momenta(reader *self)
{
    value *cells = WORKSPACE_NEW(self->machine->space, value, 4 * (gsize)self->process->leg_count);
    for (guint i = 0; i < 4 * self->process->leg_count; i++)
        cells[i] = value_real(scalar_input(self->machine->graph, INPUT_EVENT_MOMENTUM, i / 4, i % 4));
    return cells;
}

void **reader_recall(reader *self, const char *routine, const reference *arguments, const guint *marks,
                     guint count)
{
    gint64 key[2 * MOST_ARGUMENTS];
    key[0] = (gint64)(gintptr)machine_unit(self->machine, routine);
    for (guint i = 0; i + 1 < count; i++) {
        if (!marks[i] && arguments[i].cells->is_form)
            machine_refuse(self->machine, "argument %u of %s is an amplitude", i + 1, routine);
        key[2 * i + 1] = marks[i] ? -1 : arguments[i].cells->type;
        key[2 * i + 2] = marks[i] ? marks[i] : arguments[i].cells->integer;
    }
    return memo_slot(self->routines, key, (2 * (gsize)count - 1) * sizeof *key);
}

void list_sources(const machine *from, GPtrArray *sources)
{
    GHashTableIter each;
    const char *name;
    for (g_hash_table_iter_init(&each, from->units); g_hash_table_iter_next(&each, (void **)&name, NULL);)
        g_ptr_array_add(sources, outline_source(from->space, machine_routine(from, name)));
}

static guint read_count(reader *self, const unit *smatrix, const char *name, gint64 most)
{
    expression mention = {.kind = EXPRESSION_NAME, .symbol = unit_symbol(smatrix, name)};
    self->machine->where = smatrix->where;
    if (!mention.symbol)
        machine_refuse(self->machine, "%s does not define %s", smatrix->name, name);
    gint64 count = machine_integer(self->machine, &mention);
    if (count < 1 || count > most)
        machine_refuse(self->machine,
                       "%s is %" G_GINT64_FORMAT ", outside the limits of 1 and %" G_GINT64_FORMAT, name,
                       count, most);
    return (guint)count;
}

static void note_helicity(reader *self, external_leg *leg, int helicity)
{
    for (guint i = 0; i < leg->state_count; i++)
        if (leg->helicities[i] == helicity)
            return;
    if (leg->state_count == MOST_LEG_STATES)
        machine_refuse(self->machine, "a leg passes the limit of %d helicities", MOST_LEG_STATES);
    leg->helicities[leg->state_count++] = helicity;
}

static void read_helicities(reader *self, const unit *smatrix)
{
    enum { MOST_HELICITIES = 1 << 16 };
    process *result = self->process;
    result->helicity_count = read_count(self, smatrix, "ncomb", MOST_HELICITIES);
    gint64 count = (gint64)result->helicity_count * result->leg_count;
    const symbol *table = unit_symbol(smatrix, "nhel");
    if (!table || !table->has_data || table->type != TYPE_INTEGER || table->cell_count != count)
        machine_refuse(self->machine, "%s has no DATA for NHEL(NEXTERNAL,NCOMB)", smatrix->name);
    result->helicities = WORKSPACE_NEW(result->space, int, count);
    for (gint64 i = 0; i < count; i++) {
        result->helicities[i] = (int)table->cells[i].integer;
        note_helicity(self, &result->legs[i % result->leg_count], result->helicities[i]);
    }
}

process *read_process(workspace *space, const char *path, const char *number, GHashTable *model)
{
    reader self = {machine_new(space), WORKSPACE_NEW(space, process, 1),
                   workspace_adopt(space, g_path_get_dirname(path), g_free), number, memo_new(space)};
    GHashTable *own = workspace_table(space, g_str_hash, g_str_equal);
    source_index(space, path, own);
    g_ptr_array_add(self.machine->libraries, own);
    g_ptr_array_add(self.machine->libraries, model);
    self.machine->where = (location){path, 1};

    const char *name = workspace_printf(space, "smatrix%s", number);
    if (!g_hash_table_contains(own, name))
        machine_refuse(self.machine, "there is no subroutine %s", name);
    const unit *smatrix = machine_unit(self.machine, name);
    process *result = self.process;
    *result = (process){.space = space,
                        .graph = self.machine->graph,
                        .where = smatrix->where,
                        .parameters = self.machine->parameters};
    result->leg_count = read_count(&self, smatrix, "nexternal", MOST_LEGS);
    result->incoming_count =
        unit_symbol(smatrix, "nincoming") ? read_count(&self, smatrix, "nincoming", 2) : 2;
    result->average = read_count(&self, smatrix, "iden", G_MAXINT32);
    check_helicity_sum(&self, own);
    read_helicities(&self, smatrix);
    read_amplitudes(&self);
    check_cleared_sums(&self, own);
    read_channels(&self, smatrix);
    list_sources(self.machine, result->sources = workspace_list(space));
    return result;
}
