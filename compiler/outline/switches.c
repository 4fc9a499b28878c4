/* Finds the statements that never run, such as those under IF (DEBUG), and those that run in the first call
 * alone, under IF (FIRST). */
#include "compiler/outline/switches.h"

#include <string.h>

/* The value that DATA gives a scalar, "" if there is none, or NULL if it cannot be told. */
static const char *initial_value(const scope *unit, const declared_name *variable)
{
    for (guint i = 0; i < unit->data->len; i++) {
        const char *text = unit->data->pdata[i], *slash = source_find(text, '/');
        if (!strstr(text, variable->name))
            continue;
        if (!slash || source_find(slash + 1, '/') != text + strlen(text) - 1)
            return NULL;
        GPtrArray *names = source_list(unit->space, text, (gsize)(slash - text));
        GPtrArray *values = source_list(unit->space, slash + 1, strlen(slash) - 2);
        guint place;
        if (g_ptr_array_find_with_equal_func(names, variable->name, g_str_equal, &place))
            return names->len == values->len && !strchr(slash, '*') ? values->pdata[place] : NULL;
    }
    return "";
}

/* Whether the name stands in the text at all, as a word. */
static gboolean mentions(const char *text, const char *name)
{
    gsize length;
    for (const char *end = text + strlen(text); (text = action_next_name(text, end, &length)); text += length)
        if (strlen(name) == length && memcmp(text, name, length) == 0)
            return TRUE;
    return FALSE;
}

/* In a condition it may stand between logical operators, where nothing can set it. */
static gboolean is_only_tested(const char *text, const char *name)
{
    if (!text || !mentions(text, name))
        return TRUE;
    g_autofree char *pattern = g_strdup_printf("[\\w)]\\((?:[^()]|\\([^()]*\\))*\\b%s[,)]", name);
    return !g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static switch_kind kind_of(scope *unit, const declared_name *variable)
{
    if (variable->constant)
        return g_str_equal(variable->constant, ".false.") ? SWITCH_NEVER : SWITCH_FREE;
    if (g_strcmp0(variable->type, "logical") != 0 || variable->block || variable->argument ||
        variable->bounds)
        return SWITCH_FREE;
    g_autofree char *clearing = g_strconcat(variable->name, "=.false.", NULL);
    gboolean is_cleared = FALSE;
    for (guint i = 0; i < unit->actions->len; i++) {
        const action *next = &g_array_index(unit->actions, action, i);
        const gboolean clears = !*next->keyword && g_str_equal(next->rest, clearing);
        const gboolean tests = g_str_equal(next->keyword, "if") || g_str_equal(next->keyword, "elseif");
        is_cleared |= clears;
        if (!is_only_tested(next->condition, variable->name) ||
            (tests ? !is_only_tested(next->rest, variable->name)
                   : !clears && mentions(next->rest, variable->name)))
            return SWITCH_FREE;
    }
    const char *initial = initial_value(unit, variable);
    if (g_strcmp0(initial, ".true.") == 0 || g_strcmp0(initial, "(.true.)") == 0)
        return is_cleared ? SWITCH_FIRST : SWITCH_FREE;
    return initial && (*initial ? g_str_equal(initial, ".false.") : is_cleared) ? SWITCH_NEVER : SWITCH_FREE;
}

/* For a condition that is one name, followed by `ending`. */
static switch_kind kind_of_condition(scope *unit, GHashTable *known, const char *text, const char *ending)
{
    const gsize length = text ? source_name_length(text) : 0;
    if (!length || !g_str_equal(text + length, ending))
        return SWITCH_FREE;
    const declared_name *variable = scope_name(unit, text, length);
    void *kind;
    if (!g_hash_table_lookup_extended(known, variable, NULL, &kind))
        g_hash_table_insert(known, (declared_name *)variable,
                            kind = GUINT_TO_POINTER(kind_of(unit, variable)));
    return GPOINTER_TO_UINT(kind);
}

static switch_kind within(switch_kind outer, switch_kind inner)
{
    return outer == SWITCH_NEVER || inner == SWITCH_FREE ? outer : inner;
}

const switch_kind *switches_find(scope *unit)
{
    switch_kind *kinds = WORKSPACE_NEW(unit->space, switch_kind, unit->actions->len);
    /* The kind in force inside each block IF that is open. */
    switch_kind *open = WORKSPACE_NEW(unit->space, switch_kind, unit->actions->len + 1), *top = open;
    GHashTable *known = workspace_table(unit->space, NULL, NULL);
    for (guint i = 0; !unit->is_opaque && i < unit->actions->len; i++) {
        const action *next = &g_array_index(unit->actions, action, i);
        if (top > open && g_str_equal(next->keyword, "endif"))
            top--;
        else if (top > open && g_str_has_prefix(next->keyword, "else"))
            top[0] = top[-1];
        /* A label lets a jump in. */
        if (next->source->label && *top == SWITCH_NEVER && !g_str_equal(next->keyword, "format"))
            *top = SWITCH_FREE;
        kinds[i] = within(*top, kind_of_condition(unit, known, next->condition, ""));
        if (g_str_equal(next->keyword, "if") && g_str_has_suffix(next->rest, ")then")) {
            top[1] = within(*top, kind_of_condition(unit, known, next->rest + 1, ")then"));
            top++;
        }
    }
    return kinds;
}
