/* A routine that is not known may run out of order, more often or less often if it is pure: with all that it
 * calls, it writes only its result and its unsaved variables. Which COMMON blocks it may read is for each
 * speed-up to say. */
#include "cli/trust/judge.h"

/* They remember values, which never changes what they return. */
#define REMEMBERING_HELPERS "alphas pdg2pdf"

gboolean judge_is_strange(const judge *self, const routine *of)
{
    return !of->is_known && !g_hash_table_contains(self->understood, of);
}

gboolean routine_is_model(const routine *self)
{
    return g_str_has_prefix(self->outline->file, "Source/MODEL/") ||
           g_str_has_prefix(self->outline->file, "Source/RUNNING/");
}

char *judge_known(const GPtrArray *routines)
{
    for (guint i = 0; i < routines->len; i++)
        if (!((const routine *)routines->pdata[i])->is_known)
            return routine_not_known(routines->pdata[i]);
    return NULL;
}

/* The model's routines set its couplings, and may set themselves up in their first call, which comes before
 * any batch. */
static const char *first_write(const routine *self, gboolean as_model)
{
    GHashTableIter each;
    const char *access, *first = NULL;
    for (g_hash_table_iter_init(&each, self->writes);
         g_hash_table_iter_next(&each, (void **)&access, NULL);) {
        g_autofree char *block = access_block(access);
        if (!(as_model && forms_is_model_block(block)) && (!first || g_strcmp0(access, first) < 0))
            first = access;
    }
    return first;
}

/* The rest of a sentence about the routine's own statements, or NULL. What a known helper prints is only a
 * warning about its arguments. */
static char *effect_of(const routine *self, gboolean as_model)
{
    const guint traits = self->traits;
    g_autofree char *written =
        first_write(self, as_model) ? access_describe(first_write(self, as_model)) : NULL;
    g_autofree char *outside = self->outside && !self->is_known ? g_ascii_strup(self->outside, -1) : NULL;
    if (traits & (TRAIT_OPAQUE | TRAIT_CALLS_UNNAMED) && !(self->is_known && as_model))
        return g_strdup("cannot be read in full");
    if (traits & TRAIT_USES_FILES || (traits & TRAIT_PRINTS && !self->is_known))
        return g_strdup("does input or output");
    if (traits & TRAIT_KEEPS_STATE || (traits & TRAIT_KEEPS_FIRST && !as_model && !self->is_known) ||
        (traits & TRAIT_FEEDS_BACK && !written))
        return g_strdup("keeps a value from one call to the next");
    if (traits & TRAIT_LARGE_ARRAY && !self->is_known && !as_model)
        return g_strdup("sets a local array of over 32 kB, which lasts from one call to the next");
    return written   ? g_strconcat("sets ", written, NULL)
           : outside ? g_strconcat("calls ", outside, NULL)
                     : NULL;
}

static char *impurity_of(const judge *self, const routine *stranger)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, (routine *)stranger);
    program_extend(reached, REMEMBERING_HELPERS);
    for (guint i = 0; i < reached->len; i++) {
        const routine *next = reached->pdata[i];
        g_autofree char *effect = effect_of(next, routine_is_model(stranger));
        g_autofree char *name = g_ascii_strup(next->outline->name, -1);
        if (effect && !next->is_known)
            return routine_sentence(next, "%s, and %s", next->doubt ? next->doubt : "is not a known routine",
                                    effect);
        if (effect && judge_is_strange(self, stranger))
            return routine_sentence(stranger, "is not a known routine, and calls %s, which %s", name, effect);
    }
    return NULL;
}

/* MadGraph's subroutines return their result in the last argument. */
static gboolean writes_only_result(const routine *self)
{
    const guint count = self->outline->argument_count;
    const guint64 result =
        self->traits & TRAIT_FUNCTION || count < 1 || count > 63 ? 0 : (guint64)1 << (count - 1);
    return (self->written_arguments & ~result) == 0;
}

char *judge_pure(const judge *self, const GPtrArray *routines)
{
    char *reason = NULL;
    for (guint i = 0; !reason && i < routines->len; i++)
        if (judge_is_strange(self, routines->pdata[i]))
            reason = impurity_of(self, routines->pdata[i]);
    for (guint i = 0; !reason && i < routines->len; i++) {
        const routine *caller = routines->pdata[i];
        for (guint k = 0; !reason && caller->is_known && k < caller->callees->len; k++) {
            const routine *callee = caller->callees->pdata[k];
            if (judge_is_strange(self, callee) && !writes_only_result(callee) &&
                g_ptr_array_find((GPtrArray *)routines, callee, NULL))
                reason = routine_sentence(callee, "is not a known routine, and changes an argument");
        }
    }
    return reason;
}

GPtrArray *judge_strangers(const judge *self, const GPtrArray *routines)
{
    GPtrArray *strangers = g_ptr_array_new();
    for (guint i = 0; i < routines->len; i++)
        if (judge_is_strange(self, routines->pdata[i]))
            g_ptr_array_add(strangers, routines->pdata[i]);
    program_extend(strangers, REMEMBERING_HELPERS);
    return strangers;
}
