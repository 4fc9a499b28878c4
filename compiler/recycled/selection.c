/* Reads Hel/selection, in which a launch keeps three lists, as Python prints them: the live helicities, the
 * amplitudes that vanish, and those that vanish in one helicity. */
#include "compiler/recycled/recycled.h"

#include <string.h>

#define SET "(?:\\{[^}]*+\\}|set\\((?:\\[[^]]*+\\])?\\)|'')"

/* The first group of the pattern, in the workspace; or an empty text. */
static const char *find(workspace *space, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match)
               ? workspace_adopt(space, g_match_info_fetch(match, 1), g_free)
               : "";
}

GHashTable *recycled_read_vanishing(const comparison *self)
{
    workspace *space = self->space;
    GHashTable *vanishing = workspace_table(space, g_str_hash, g_str_equal);
    g_autofree char *folder = g_path_get_dirname(self->paths[SIDE_RECYCLED]), *text = NULL;
    if (!g_file_get_contents(workspace_printf(space, "%s/Hel/selection", folder), &text, NULL, NULL))
        return vanishing;

    /* Pairs such as ('1', '12'), of a subprocess and an amplitude. */
    const char *start = workspace_printf(space, "'%s', ", self->number);
    const char *whole = find(space, "^\\[" SET ", (" SET ")", text);
    for (; (whole = strstr(whole, start)); whole++) {
        const char *digits = whole + strlen(start) + strcspn(whole + strlen(start), G_CSET_DIGITS);
        g_hash_table_add(vanishing,
                         workspace_printf(space, "%.*s", (int)strspn(digits, G_CSET_DIGITS), digits));
    }
    /* For each subprocess a list of pairs such as (3, 12), of a helicity and an amplitude. */
    const char *partly = find(space, workspace_printf(space, "'%s': \\[([^]]*+)\\]", self->number), text);
    for (char *end; (partly = strchr(partly, '(')); partly = end) {
        const guint64 helicity = g_ascii_strtoull(partly + 1, &end, 10);
        const guint64 amplitude = g_ascii_strtoull(end + (*end == ','), &end, 10);
        g_hash_table_add(vanishing, workspace_printf(space, "%u %u", (guint)amplitude, (guint)helicity));
    }
    return vanishing;
}
