/* Reads the channels that share out a matrix element: which diagram each configuration has, its factor from
 * GET_CHANNEL_CUT, and the colour flows that it allows. */
#include "compiler/reader/reader.h"

#include <stdlib.h>

static const char *beside(const reader *self, const char *file)
{
    return workspace_printf(self->machine->space, "%s/%s", self->folder, file);
}

/* Arrays over subprocesses are indexed by the n of SMATRIXn. */
static gint64 subprocess_index(const reader *self)
{
    return MAX(strtol(self->number, NULL, 10), 1) - 1;
}

static void add_channel(process *result, guint diagram, guint config)
{
    channel next = {diagram, config, {SCALAR_ONE, SCALAR_ONE, SCALAR_ONE}};
    g_array_append_val(result->channels, next);
    result->diagram_count = MAX(result->diagram_count, diagram + 1);
}

/* Ungrouped output has no CONFSUB. It sums over all its diagrams, and lists their colours by diagram. */
static void list_channels(reader *self, const unit *smatrix)
{
    enum { MOST_DIAGRAMS = 1 << 24 };
    process *result = self->process;
    const symbol *diagrams = unit_symbol(smatrix, "confsub");
    if (!diagrams || !diagrams->has_data) {
        for (guint diagram = 0, count = result->diagram_count; diagram < count; diagram++)
            add_channel(result, diagram, diagram < result->config_count ? diagram : PLAN_NONE);
        return;
    }
    if (diagrams->rank != 2 || diagrams->type != TYPE_INTEGER ||
        subprocess_index(self) >= diagrams->extent[0])
        refuse(result->space, smatrix->where, "CONFSUB has no entries for this subprocess");
    for (gint64 config = 0; config < diagrams->extent[1]; config++) {
        gint64 diagram = diagrams->cells[config * diagrams->extent[0] + subprocess_index(self)].integer;
        if (diagram < 0 || diagram > MOST_DIAGRAMS)
            refuse(result->space, smatrix->where, "CONFSUB holds a number that is no diagram");
        if (diagram)
            add_channel(result, diagram - 1, config);
    }
}

static void read_allowed_colours(reader *self)
{
    process *result = self->process;
    location where = {beside(self, "coloramps.inc"), 1};
    if (!g_file_test(where.file, G_FILE_TEST_EXISTS))
        return;
    const source_statement wrapper[] = {{"subroutinecolours", 0, where},
                                        {"include'coloramps.inc'", 0, where}};
    unit *table = parse_unit(result->graph, &(source_routine){"colours", wrapper, G_N_ELEMENTS(wrapper)});
    machine_apply_data(self->machine, table);
    const symbol *allowed = unit_symbol(table, "icolamp");
    if (!allowed || !allowed->has_data)
        return;
    if (allowed->rank != 3 || allowed->extent[0] < result->colour_count ||
        subprocess_index(self) >= allowed->extent[2])
        refuse(result->space, where, "ICOLAMP does not cover this subprocess");
    result->config_count = allowed->extent[1];
    result->colour_allowed =
        WORKSPACE_NEW(result->space, guint8, (gsize)result->config_count * result->colour_count);
    const value *own = allowed->cells + subprocess_index(self) * allowed->extent[0] * allowed->extent[1];
    for (gsize config = 0; config < result->config_count; config++)
        for (gsize colour = 0; colour < result->colour_count; colour++)
            result->colour_allowed[config * result->colour_count + colour] =
                own[config * allowed->extent[0] + colour].number.re == SCALAR_ONE;
}

typedef struct cut_run {
    reader *reader;
    plan_strategy strategy;
} cut_run;

static void run_cuts(void *data)
{
    const cut_run *run = data;
    reader *self = run->reader;
    machine *running = self->machine;
    unit *function = machine_unit(running, "get_channel_cut");
    reader_fix(self, function, "sde_strat",
               value_integer(run->strategy == PLAN_STRATEGY_PROPAGATORS ? 2 : 1));
    reader_fix(self, function, "tmin_for_channel",
               value_real(run->strategy == PLAN_STRATEGY_DIAGRAMS
                              ? scalar_negate(SCALAR_ONE)
                              : scalar_input(running->graph, INPUT_TMIN, 0, 0)));
    /* A process with one product has no propagator, so no DATA sets this table and it stays zero. */
    symbol *forest = unit_symbol(function, "iforest");
    if (forest && self->process->leg_count == 3)
        forest->has_data = forest->is_saved = TRUE;
    /* The first call that gets as far as the propagators' masses saves them. */
    function->call_count = 0;
    value *config = WORKSPACE_NEW(running->space, value, 1);
    const reference arguments[] = {{reader_momenta(self), 4 * (gint64)self->process->leg_count, NULL},
                                   {config, 1, NULL}};
    for (guint i = 0; i < self->process->channels->len; i++) {
        channel *next = &g_array_index(self->process->channels, channel, i);
        *config = value_integer((gint64)next->config + 1);
        next->factors[run->strategy] =
            value_number(running, machine_call(running, function, arguments, 2)).re;
    }
}

static void read_cuts(reader *self)
{
    process *result = self->process;
    GHashTable *routines = workspace_table(result->space, g_str_hash, g_str_equal);
    source_index(result->space, beside(self, "genps.f"), routines);
    g_ptr_array_add(self->machine->libraries, routines);
    /* This order has the propagators' masses saved by a call that no value of tmin_for_channel cuts short. */
    const plan_strategy order[PLAN_STRATEGY_COUNT] = {PLAN_STRATEGY_DIAGRAMS, PLAN_STRATEGY_PROPAGATORS,
                                                      PLAN_STRATEGY_DAMPED_DIAGRAMS};
    for (guint i = 0; i < PLAN_STRATEGY_COUNT; i++) {
        const plan_strategy strategy = order[i];
        result->refusals[strategy] = workspace_attempt(result->space, run_cuts, &(cut_run){self, strategy});
        machine_recover(self->machine);
    }
    result->weighs_diagrams[PLAN_STRATEGY_PROPAGATORS] = FALSE;
    /* A bridge starts with this strategy. */
    if (result->refusals[PLAN_STRATEGY_DIAGRAMS])
        refuse_again(result->space, result->refusals[PLAN_STRATEGY_DIAGRAMS]);
}

void read_channels(reader *self, const unit *smatrix)
{
    process *result = self->process;
    result->channels = workspace_array(result->space, sizeof(channel));
    for (plan_strategy strategy = 0; strategy < PLAN_STRATEGY_COUNT; strategy++)
        result->weighs_diagrams[strategy] = TRUE;
    read_allowed_colours(self);
    list_channels(self, smatrix);
    if (unit_symbol(smatrix, "get_channel_cut"))
        read_cuts(self);
}
