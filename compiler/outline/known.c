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

/* SMATRIXn is known by what it does, and any other routine by its statements. */
char *known_form(scope *of, guint *sum_properties)
{
    g_autofree char *name = forms_name(of->name);
    const meaning sum =
        g_str_equal(name, "smatrix") || g_str_equal(name, "smatrix#") ? meaning_find(of) : (meaning){0};
    g_autofree char *text =
        sum.whole ? g_strdup(term_print(of->space, sum.whole)) : digest_text(of, TRUE, NULL);
    *sum_properties = sum.properties;
    return digest_of(text, -1);
}

gboolean known_routine(workspace *space, const source_routine *routine)
{
    guint sum_properties;
    g_autofree char *form = known_form(outline_scope(space, routine), &sum_properties);
    return known_has(form);
}
