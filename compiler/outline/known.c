/* The routines of the MadGraph releases that madwarp knows. */
#include "compiler/outline/outline.h"

gboolean known_has(const char *form)
{
    static const char *const digests[] = {
#define KNOWN(name, digest) digest,
#include "compiler/outline/known_routines.h"
        NULL};
    return g_strv_contains(digests, form);
}

gboolean known_routine(workspace *space, const source_routine *routine)
{
    g_autofree char *text = digest_text(outline_scope(space, routine), TRUE, NULL),
                    *form = digest_of(text, -1);
    return known_has(form);
}
