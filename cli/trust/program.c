/* Joins the outlines of a program's routines into a graph, and follows arguments to where they are written.
 */
#include "cli/trust/program.h"

#include <stdlib.h>
#include <string.h>

static void routine_free(gpointer data)
{
    routine *self = data;
    g_free(self->key);
    g_free(self->doubt);
    g_ptr_array_unref(self->callees);
    g_hash_table_unref(self->writes);
    g_free(self);
}

program *program_new(void)
{
    program *self = g_new0(program, 1);
    self->routines = g_ptr_array_new_with_free_func(routine_free);
    self->named = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    self->outlines = g_ptr_array_new_with_free_func((GDestroyNotify)outline_free);
    return self;
}

void program_free(program *self)
{
    g_hash_table_unref(self->named);
    g_ptr_array_unref(self->routines);
    g_ptr_array_unref(self->outlines);
    g_free(self);
}

static void add_name(program *self, char *name, routine *of)
{
    GPtrArray *namesakes = g_hash_table_lookup(self->named, name);
    if (!namesakes)
        g_hash_table_insert(self->named, name, namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, of);
}

routine *program_add(program *self, const outline *of)
{
    routine *added = g_new(routine, 1);
    *added = (routine){.outline = of,
                       .key = forms_name(of->name),
                       .is_known = known_has(of->form),
                       .callees = g_ptr_array_new(),
                       .traits = of->traits,
                       .written_arguments = of->written_arguments,
                       .writes = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(self->routines, added);
    add_name(self, of->name, added);
    for (char **entry = of->lists[LIST_ENTRIES]; *entry; entry++)
        add_name(self, *entry, added);
    for (char **access = of->lists[LIST_WRITES]; *access; access++)
        g_hash_table_add(added->writes, *access);
    return added;
}

const routine *program_find(const program *self, const char *name)
{
    const GPtrArray *namesakes = g_hash_table_lookup(self->named, name);
    return namesakes ? namesakes->pdata[0] : NULL;
}

static void find_callees(const program *self, routine *caller)
{
    for (char **name = caller->outline->lists[LIST_CALLS]; *name; name++) {
        const GPtrArray *namesakes = g_hash_table_lookup(self->named, *name);
        for (guint i = 0; namesakes && i < namesakes->len; i++)
            g_ptr_array_add(caller->callees, namesakes->pdata[i]);
        if (!namesakes && !caller->outside)
            caller->outside = *name;
    }
    /* What a module holds goes by the module's name. */
    for (guint i = 0; i < caller->callees->len; i++)
        if (((const routine *)caller->callees->pdata[i])->traits & TRAIT_MODULE)
            caller->outside = NULL;
    for (guint i = 0; !caller->is_known && caller->traits & TRAIT_CALLS_UNNAMED && i < self->routines->len;
         i++) {
        routine *other = self->routines->pdata[i];
        if (!other->is_known && other->traits & TRAIT_OPAQUE)
            g_ptr_array_add(caller->callees, other);
    }
}

static guint64 bit_of(guint64 argument)
{
    return (guint64)1 << MIN(argument - 1, 63);
}

/* What is no routine here may write all that it is given, unless a known routine calls it: MadGraph's own
 * hand only their local variables to such code. */
static gboolean writes_argument(const program *self, const routine *caller, const char *callee,
                                guint64 argument)
{
    const GPtrArray *namesakes = g_hash_table_lookup(self->named, callee);
    gboolean writes = !namesakes && !caller->is_known;
    for (guint i = 0; namesakes && i < namesakes->len; i++)
        writes |= (((const routine *)namesakes->pdata[i])->written_arguments & bit_of(argument)) != 0;
    return writes;
}

/* Returns whether that has changed which of the caller's own arguments are written. */
static gboolean follow_passes(const program *self, routine *caller)
{
    const guint64 before = caller->written_arguments;
    for (char **pass = caller->outline->lists[LIST_PASSES]; *pass; pass++) {
        g_autofree char *callee = g_strndup(*pass, strcspn(*pass, " "));
        char *target;
        const guint64 place = g_ascii_strtoull(*pass + strlen(callee), &target, 10);
        if (!*target++ || !writes_argument(self, caller, callee, place))
            continue;
        if (g_str_has_prefix(target, "argument "))
            caller->written_arguments |= bit_of(g_ascii_strtoull(target + strlen("argument "), NULL, 10));
        else if (!strchr(target, ' '))
            caller->traits |= g_str_equal(target, "first") ? TRAIT_KEEPS_FIRST : TRAIT_KEEPS_STATE;
        else
            g_hash_table_add(caller->writes, target);
    }
    return caller->written_arguments != before;
}

void program_connect(program *self)
{
    for (guint i = 0; i < self->routines->len; i++)
        find_callees(self, self->routines->pdata[i]);
    for (gboolean has_changed = TRUE; has_changed;) {
        has_changed = FALSE;
        for (guint i = 0; i < self->routines->len; i++)
            has_changed |= follow_passes(self, self->routines->pdata[i]);
    }
}

gboolean routine_fits(const routine *self, const char *patterns)
{
    const gsize size = strlen(self->key);
    for (gsize length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        const gboolean is_prefix = length && patterns[length - 1] == '*';
        if ((is_prefix ? size >= length - 1 : size == length) &&
            memcmp(self->key, patterns, length - is_prefix) == 0)
            return TRUE;
    }
    return FALSE;
}

void program_extend(GPtrArray *reached, const char *barriers)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reached->len; i++)
        g_hash_table_add(seen, reached->pdata[i]);
    for (guint i = 0; i < reached->len; i++) {
        const GPtrArray *callees = ((const routine *)reached->pdata[i])->callees;
        for (guint k = 0; k < callees->len; k++)
            if (g_hash_table_add(seen, callees->pdata[k]) && !routine_fits(callees->pdata[k], barriers))
                g_ptr_array_add(reached, callees->pdata[k]);
    }
}

GPtrArray *program_reach(const program *self, const char *roots, const char *barriers)
{
    GPtrArray *reached = g_ptr_array_new();
    for (guint i = 0; i < self->routines->len; i++)
        if (routine_fits(self->routines->pdata[i], roots))
            g_ptr_array_add(reached, self->routines->pdata[i]);
    program_extend(reached, barriers);
    return reached;
}

char *routine_sentence(const routine *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *rest = g_strdup_vprintf(format, arguments),
                    *name = g_ascii_strup(self->outline->name, -1);
    va_end(arguments);
    if (outline_is_foreign(self->outline))
        return g_strdup_printf("%s %s", self->outline->file, rest);
    return g_strdup_printf("%s in %s %s", name, self->outline->file, rest);
}

char *routine_not_known(const routine *self)
{
    return routine_sentence(self, "%s", self->doubt ? self->doubt : "is edited or of an unknown release");
}
