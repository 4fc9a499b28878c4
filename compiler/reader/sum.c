/* Kernels stand in for SMATRIXn without running it: they sum over helicities, weigh the channel and average.
 * This makes sure that it does no more. Jobs ask for a known SMATRIXn. A program's own must make its result
 * of the same ingredients as MadGraph's, and leave the momenta to the routines that kernels are read from. */
#include "compiler/outline/outline.h"
#include "compiler/reader/reader.h"

#include <stdlib.h>
#include <string.h>

static gboolean is_in_block(const term *of, const char *block)
{
    return of->label && g_str_has_prefix(of->label, block) && of->label[strlen(block)] == ' ';
}

/* A polarised beam's weight, or a part of it. Its formula has the number 2. */
static gboolean is_polarisation(const term *of)
{
    gboolean found = is_in_block(of, "to_polarization") || is_in_block(of, "nb_hel_state");
    if (of->kind == TERM_LOAD || of->kind == TERM_CARRIED || of->kind == TERM_FINAL ||
        of->kind == TERM_NEGATE || of->kind == TERM_CONVERT || of->kind == TERM_FUNCTION)
        return found || is_polarisation(of->parts[0]);
    return found || (of->kind == TERM_SELECT && is_polarisation(of->parts[1]));
}

/* A sum or a product has no number in it, and nothing twice. */
static gboolean has_plain_operands(const term *of)
{
    gboolean has_number = FALSE, has_polarisation = FALSE;
    for (guint i = 0; i < of->count; i++) {
        const term *next = of->parts[i];
        if ((i && next == of->parts[i - 1]) ||
            (next->kind == TERM_NUMBER && !term_is(next, of->kind == TERM_SUM ? 2 : 0.5)))
            return FALSE;
        has_number |= next->kind == TERM_NUMBER;
        has_polarisation |= is_polarisation(next);
    }
    return !has_number || has_polarisation;
}

/* Whether MadGraph's own result may be made of this. Sets the first of its parts that are values too, as
 * conditions and subscripts are not; and the place after the last. */
static gboolean is_ingredient(const term *of, guint *first, guint *end)
{
    *first = 0;
    *end = of->count;
    switch (of->kind) {
    case TERM_SUM:
    case TERM_PRODUCT:
        return has_plain_operands(of);
    case TERM_SELECT: /* a zero here is a veto */
        *first = 1;
        return !term_is(of->parts[1], 0) && !term_is(of->parts[2], 0);
    case TERM_NEGATE:
        return is_polarisation(of);
    case TERM_FUNCTION:
        *end = g_str_equal(of->label, "get_channel_cut") ? 0 : *end;
        return !*end || g_str_equal(of->label, "abs") || g_str_equal(of->label, "sign");
    case TERM_LOAD:
    case TERM_CARRIED:
        *end = 1;
        return !of->label || g_str_equal(of->label, "iden");
    case TERM_UNIFORM:
        *first = 1;
        return TRUE;
    case TERM_INPUT:
    case TERM_RESULT:
        *end = 0;
        return is_polarisation(of) || is_in_block(of, "to_amps") || is_in_block(of, "hel_picked") ||
               (of->kind == TERM_RESULT ? !of->label && meaning_runs_matrix(of->parts[0])
                                        : g_str_equal(of->label, "unset") || g_str_equal(of->label, "data"));
    case TERM_LIST: /* the subscripts of an assignment */
        *end = 0;
        return TRUE;
    default:
        return of->kind != TERM_COUNTER;
    }
}

static void check_ingredients(workspace *space, const term *answer, const char *name)
{
    GPtrArray *values = workspace_list(space);
    GHashTable *seen = workspace_table(space, NULL, NULL);
    gboolean has_matrix = FALSE;
    g_ptr_array_add(values, (term *)answer);
    for (guint i = 0, place, end; i < values->len; i++) {
        const term *next = values->pdata[i];
        if (!g_hash_table_add(seen, (term *)next))
            continue;
        if (!is_ingredient(next, &place, &end))
            refuse(space, next->where, "%s does more than MadGraph's own sum over helicities", name);
        has_matrix |= next->kind == TERM_RESULT && !next->label;
        for (; place < end; place++)
            g_ptr_array_add(values, (term *)next->parts[place]);
        if (next->next)
            g_ptr_array_add(values, (term *)next->next);
    }
    if (!has_matrix)
        refuse(space, answer->where, "the result of %s is not its matrix element", name);
}

static void check_sum(workspace *space, const source_routine *routine)
{
    if (!routine || known_routine(space, routine))
        return;
    const meaning sum = meaning_find(outline_scope(space, routine));
    if (sum.refusal)
        refuse_again(space, sum.refusal);
    if (sum.looks_at_momenta.file)
        refuse(space, sum.looks_at_momenta,
               "%s does more than MadGraph's own sum over helicities: it uses the momenta", routine->name);
    check_ingredients(space, sum.answer, routine->name);
}

/* In the frame for recycled code, only the calls that a launch puts in may use the momenta. */
static void check_frame(workspace *space, const source_routine *matrix)
{
    const GArray *actions = outline_scope(space, matrix)->actions;
    for (guint i = 0; i < actions->len; i++) {
        const source_statement *next = g_array_index(actions, action, i).source;
        if (g_regex_match_simple("\\bp\\b", next->text, G_REGEX_RAW, 0))
            refuse(space, next->where, "%s uses the momenta, at `%.40s`", matrix->name, next->text);
    }
}

/* The reader takes the first strategy. Under the second, SMATRIXn overwrites AMP2, so only that may differ.
 */
static void check_strategy(workspace *space, const source_routine *matrix)
{
    const GArray *actions = outline_scope(space, matrix)->actions;
    for (guint i = 0, depth = 0; i < actions->len; i++) {
        const action *next = &g_array_index(actions, action, i);
        const char *text = next->source->text;
        if (g_str_equal(text, "if(sde_strat.eq.1)then"))
            depth++;
        else if (depth && g_str_equal(text, "endif"))
            depth--;
        else if (strstr(text, "sde_strat") || (depth && !g_str_has_prefix(text, "amp2(")))
            refuse(space, next->source->where, "%s depends on sde_strategy in more than AMP2", matrix->name);
    }
}

void check_cleared_sums(reader *self, GHashTable *routines)
{
    workspace *space = self->machine->space;
    const source_routine *sum =
        g_hash_table_lookup(routines, workspace_printf(space, "smatrix%s", self->number));
    scope *names = outline_scope(space, sum);
    const char *diagrams = scope_name(names, "ndiags", strlen("ndiags"))->constant;
    const char *room = scope_name(names, "maxamps", strlen("maxamps"))->constant;
    const long cleared = diagrams ? strtol(diagrams, NULL, 10) : 0;
    const guint flows = meaning_find(names).flows;
    if ((flows && flows != self->process->colour_count) ||
        (diagrams &&
         (cleared < (long)self->process->diagram_count || (room && cleared > strtol(room, NULL, 10)))))
        refuse(space, sum->statements->where, "%s does not clear just AMP2 and JAMP2", sum->name);
}

void check_helicity_sum(reader *self, GHashTable *routines)
{
    workspace *space = self->machine->space;
    const char *sum = workspace_printf(space, "smatrix%s", self->number), *matrix = sum + 1;
    check_sum(space, g_hash_table_lookup(routines, sum));
    if (g_hash_table_contains(routines, matrix))
        check_strategy(space, g_hash_table_lookup(routines, matrix));

    /* A launch puts the calls of MATRIXn into this frame, and madevent links the result. */
    const char *frame = workspace_printf(space, "%s/template_%s.f", self->folder, matrix);
    if (!g_file_test(frame, G_FILE_TEST_EXISTS))
        return;
    GHashTable *recycled = workspace_table(space, g_str_hash, g_str_equal);
    source_index(space, frame, recycled);
    check_sum(space, g_hash_table_lookup(recycled, sum));
    if (g_hash_table_contains(recycled, matrix))
        check_frame(space, g_hash_table_lookup(recycled, matrix));
}
