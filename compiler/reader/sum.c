/* Kernels stand in for SMATRIXn without running it: they sum over helicities, weigh the channel and average.
 * This makes sure that nobody has edited it to do more, such as to reweight some events. */
#include "compiler/reader/reader.h"

/* All that MadGraph's templates do to the result and to what goes into it. */
static const char known_steps[] =
    "^(ans=([01]d0|t|ans\\+(t|dabs\\(t\\))|ans\\*hel_jacobian|dsign\\(ans,ts\\(i\\)\\)|ans/"
    "(iden|dble\\(iden\\))"
    "|ans\\*amp2\\([\\w()]+\\)/xtot)"
    "|t=(ts\\(i\\)|matrix\\d*\\(p,nhel\\(1,i\\),jc\\(1\\)[\\w,]*\\)"
    "|t\\*(abs\\(pol\\(\\w+\\)\\)|\\(2d0-abs\\(pol\\(\\w+\\)\\)\\))(\\*nb_spin_state_in\\(jj\\)/2d0)?)"
    "|ts\\(i\\)=(0d0|t)|jc\\(i\\)=\\+1|xtot=(0d0|xtot\\+amp2\\([ij]\\))|amp2\\(i\\)=0d0"
    "|amp2\\(j\\)=(amp2\\(j\\)\\*)?get_channel_cut\\(p,i\\)|call(\\w+\\()?matrix\\d*[(,].*)$";

static const char sets_result[] = "(^|\\))(ans|t|xtot|(ts|amp2|jc)\\([^=]*\\))=[^=]|(^|\\))call.*\\bans\\b";

static GRegex *pattern(workspace *space, const char *text)
{
    return workspace_adopt(space, g_regex_new(text, G_REGEX_RAW, 0, NULL), (GDestroyNotify)g_regex_unref);
}

static void check_routine(workspace *space, const source_routine *routine, gboolean is_sum)
{
    GRegex *known = pattern(space, known_steps), *sets = pattern(space, sets_result);
    GRegex *looks = pattern(space, "\\bp\\b");
    for (guint i = 1, clearings = 0; routine && i < routine->count; i++) {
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

void check_helicity_sum(reader *self, GHashTable *routines)
{
    workspace *space = self->machine->space;
    const char *sum = workspace_printf(space, "smatrix%s", self->number), *matrix = sum + 1;
    check_routine(space, g_hash_table_lookup(routines, sum), TRUE);

    /* A launch puts the calls of MATRIXn into this frame, and madevent links the result. */
    const char *frame = workspace_printf(space, "%s/template_%s.f", self->folder, matrix);
    if (!g_file_test(frame, G_FILE_TEST_EXISTS))
        return;
    GHashTable *recycled = workspace_table(space, g_str_hash, g_str_equal);
    source_index(space, frame, recycled);
    check_routine(space, g_hash_table_lookup(recycled, sum), TRUE);
    check_routine(space, g_hash_table_lookup(recycled, matrix), FALSE);
}
