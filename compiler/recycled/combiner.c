/* Recycled code closes an open vertex with many wavefunctions at once, in a routine such as CombineAmp. This
 * runs that routine on unknowns, to see that it takes the dot product with each of them and does no more. */
#include "compiler/calculus.h"
#include "compiler/reader/reader.h"
#include "compiler/recycled/recycled.h"

#include <stdlib.h>
#include <string.h>

/* Scalars have one component and spinors four. Vectors have four, and five in the FD gauge, where the last
 * is the Goldstone boson. */
static guint components_for(const char *combiner)
{
    return g_str_equal(combiner, "combineamps") ? 1 : g_str_equal(combiner, "combineampfd") ? 5 : 4;
}

static reference integers(workspace *space, const GPtrArray *texts, gint64 *largest)
{
    value *cells = WORKSPACE_NEW(space, value, texts->len);
    for (guint i = 0; i < texts->len; i++) {
        cells[i] = value_integer(strtol(texts->pdata[i], NULL, 10));
        *largest = cells[i].integer < 1 ? G_MAXINT32 : MAX(*largest, cells[i].integer);
    }
    return (reference){cells, texts->len, NULL};
}

static void run_combiner(comparison *self, const char *name, const GPtrArray *rows, const GPtrArray *columns)
{
    enum { MOST_CELLS = 1 << 22 };
    machine *running = self->machine;
    const char *bounds = scope_name(self->matrices[SIDE_RECYCLED], "w", 1)->bounds;
    const gint64 height = bounds ? strtol(bounds + 1, NULL, 10) : 0;
    const guint count = components_for(name);
    gint64 last_row = 0, last_column = 0;
    value size = value_integer(rows->len);
    reference arguments[] = {{&size, 1, NULL},
                             integers(self->space, rows, &last_row),
                             integers(self->space, columns, &last_column),
                             unknown_wavefunction(running->graph, 0, count),
                             {NULL, height * last_column, NULL},
                             {NULL, last_row, NULL}};
    if (height < 2 + count || height > 2 + PLAN_MOST_COMPONENTS ||
        height * last_column + last_row > MOST_CELLS)
        machine_refuse(running, "the wavefunctions do not fit %s", name);
    g_array_set_size(self->columns, (guint)(height * last_column));
    value *wavefunctions = memset(self->columns->data, 0, self->columns->len * sizeof(value));
    value *amplitudes = WORKSPACE_NEW(self->space, value, (gsize)last_row);
    arguments[4].cells = wavefunctions;
    arguments[5].cells = amplitudes;
    for (guint i = 0; i < columns->len; i++) {
        const gint64 column = arguments[2].cells[i].integer;
        for (guint k = 0; k < count; k++)
            wavefunctions[(column - 1) * height + 2 + k] =
                value_complex(complex_input(running->graph, INPUT_COMPONENT, (guint)column, k));
    }
    unit *routine = machine_unit(running, name);
    machine_call(running, routine, arguments, G_N_ELEMENTS(arguments));

    complex_scalar open[PLAN_MOST_COMPONENTS];
    for (guint k = 0; k < count; k++)
        open[k] = arguments[3].cells[2 + k].number;
    for (guint i = 0; i < rows->len; i++) {
        value *amplitude = &amplitudes[arguments[1].cells[i].integer - 1];
        const complex_scalar wanted =
            close_vertex(running->graph, open, count, (guint)arguments[2].cells[i].integer);
        if (amplitude->type != TYPE_COMPLEX ||
            !calculus_identical(running->graph, &amplitude->number, &wanted, 1))
            refuse(self->space, routine->where, "%s does not close vertices as MadGraph's does", name);
        *amplitude = (value){0};
    }
    for (gint64 row = 0; row < last_row; row++)
        if (amplitudes[row].type != TYPE_NONE)
            refuse(self->space, routine->where, "%s sets more amplitudes than it is asked for", name);
}

guint recycled_check_combiner(comparison *self, const char *name, const GPtrArray *rows,
                              const GPtrArray *columns, location where)
{
    self->machine->where = where;
    machine_unit(self->machine, name);
    if (!g_hash_table_contains(self->known_combiners, name))
        g_hash_table_insert(
            self->known_combiners, (char *)name,
            GINT_TO_POINTER(known_routine(self->space, machine_routine(self->machine, name))));
    if (!g_hash_table_lookup(self->known_combiners, name))
        run_combiner(self, name, rows, columns);
    return components_for(name);
}
