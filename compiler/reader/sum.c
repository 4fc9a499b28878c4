/* Kernels stand in for SMATRIXn without running it: they sum over helicities, weigh the channel and average.
 * This makes sure that it does no more. Jobs ask for a known SMATRIXn. A program's own may use the momenta
 * and the sum only in the steps that MadGraph's does. */
#include "compiler/outline/outline.h"
#include "compiler/reader/reader.h"

#include <stdlib.h>
#include <string.h>

/* All that MadGraph's templates do to the result and to what goes into it. */
static const char known_steps[] =
    "^(ans=([01]d0|t|ans\\+(t|dabs\\(t\\))|ans\\*hel_jacobian|dsign\\(ans,ts\\(i\\)\\)|ans/"
    "(iden|dble\\(iden\\))"
    "|ans\\*amp2\\([\\w()]+\\)/xtot)"
    "|t=(ts\\(i\\)|matrix\\d*\\(p,nhel\\(1,i\\),jc\\(1\\)[\\w,]*\\)"
    "|t\\*(abs\\(pol\\(\\w+\\)\\)|\\(2d0-abs\\(pol\\(\\w+\\)\\)\\))(\\*nb_spin_state_in\\(jj\\)/2d0)?)"
    "|ts\\([i:]\\)=(0d0|t)|jc\\(i\\)=\\+1|xtot=(0d0|xtot\\+amp2\\([ij]\\))|amp2\\(i\\)=0d0"
    "|amp2\\(j\\)=(amp2\\(j\\)\\*)?get_channel_cut\\(p,i\\)|call(\\w+\\()?matrix\\d*[(,].*)$";

static const char sets_result[] = "(^|\\))(ans|t|xtot|(ts|amp2|jc)\\([^=]*\\))=[^=]|(^|\\))call.*\\bans\\b";

static GRegex *pattern(workspace *space, const char *text)
{
    return workspace_adopt(space, g_regex_new(text, G_REGEX_RAW, 0, NULL), (GDestroyNotify)g_regex_unref);
}

static void check_routine(workspace *space, const source_routine *routine, gboolean is_sum)
{
    if (!routine || (is_sum && known_routine(space, routine)))
        return;
    GRegex *known = pattern(space, known_steps), *sets = pattern(space, sets_result);
    GRegex *looks = pattern(space, "\\bp\\b");
    for (guint i = 1, clearings = 0; i < routine->count; i++) {
        const char *text = routine->statements[i].text;
        if (source_type_length(text) && !source_find(text, '='))
            continue;
        gboolean matters =
            g_regex_match(looks, text, 0, NULL) || (is_sum && g_regex_match(sets, text, 0, NULL));
        clearings += g_str_equal(text, "ans=0d0");
        if (clearings > 1 || (matters && !g_regex_match(known, text, 0, NULL)))
            refuse(space, routine->statements[i].where,
                   "%s does more than MadGraph's own sum over helicities, at `%.40s`", routine->name, text);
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

/* It weighs the same beams' polarisation in the sum as for a single helicity. */
static void check_polarisation(workspace *space, const source_routine *sum)
{
    const char *first = NULL;
    for (guint i = 0; i + 1 < sum->count; i++) {
        const char *next = sum->statements[i + 1].text;
        if (!g_str_has_prefix(sum->statements[i].text, "t=matrix"))
            continue;
        next = g_str_has_prefix(next, "if(pol(") || g_str_has_prefix(next, "dojj=") ? next : "";
        if (first && !g_str_equal(first, next))
            refuse(space, sum->statements[i].where, "%s treats polarised beams in two ways", sum->name);
        first = next;
    }
}

void check_cleared_sums(reader *self, GHashTable *routines)
{
    workspace *space = self->machine->space;
    const source_routine *sum =
        g_hash_table_lookup(routines, workspace_printf(space, "smatrix%s", self->number));
    const char *diagrams = scope_name(outline_scope(space, sum), "ndiags", strlen("ndiags"))->constant;
    gboolean clears = !diagrams || !g_ascii_isdigit(*diagrams) ||
                      strtoul(diagrams, NULL, 10) >= self->process->diagram_count;
    for (guint i = 0; i < sum->count; i++) {
        const char *text = sum->statements[i].text, *count = text + strlen("jamp2(0)=");
        if (g_str_has_prefix(text, "jamp2(0)=") && g_ascii_isdigit(*count))
            clears &= strtoul(count, NULL, 10) == self->process->colour_count;
    }
    if (!clears)
        refuse(space, sum->statements->where, "%s does not clear all of AMP2 and JAMP2", sum->name);
}

void check_helicity_sum(reader *self, GHashTable *routines)
{
    workspace *space = self->machine->space;
    const char *sum = workspace_printf(space, "smatrix%s", self->number), *matrix = sum + 1;
    check_routine(space, g_hash_table_lookup(routines, sum), TRUE);
    check_polarisation(space, g_hash_table_lookup(routines, sum));
    if (g_hash_table_contains(routines, matrix))
        check_strategy(space, g_hash_table_lookup(routines, matrix));

    /* A launch puts the calls of MATRIXn into this frame, and madevent links the result. */
    const char *frame = workspace_printf(space, "%s/template_%s.f", self->folder, matrix);
    if (!g_file_test(frame, G_FILE_TEST_EXISTS))
        return;
    GHashTable *recycled = workspace_table(space, g_str_hash, g_str_equal);
    source_index(space, frame, recycled);
    check_routine(space, g_hash_table_lookup(recycled, sum), TRUE);
    check_routine(space, g_hash_table_lookup(recycled, matrix), FALSE);
}
