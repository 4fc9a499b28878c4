/* Writes a routine as a text that holds all that it does, and nothing else: its executable statements, and
 * the declarations of the names in those. So a user's new variable in run.inc changes only the routines that
 * use it, or that use its COMMON block. */
#include "compiler/outline/outline.h"

#include <stdlib.h>
#include <string.h>

enum { DIGITS = 16 };

typedef struct writer {
    scope *unit;
    gboolean by_form;
    GHashTable *used;      /* names */
    GHashTable *lines;     /* of declarations */
    GHashTable *constants; /* or NULL */
} writer;

char *digest_of(const char *text, gssize length)
{
    g_autofree char *whole = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, length);
    return g_strndup(whole, DIGITS);
}

static int compare_texts(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GStrv digest_sorted(GHashTable *set)
{
    guint count;
    GStrv texts = (GStrv)g_hash_table_get_keys_as_array(set, &count);
    qsort(texts, count, sizeof *texts, compare_texts);
    g_hash_table_steal_all(set);
    g_hash_table_unref(set);
    return texts;
}

static void use_names(writer *self, const char *text);

/* Hooks and kernels read COMMON blocks by their layout, so all of a block counts. */
static void use_block(writer *self, const char *block)
{
    const GPtrArray *members = g_hash_table_lookup(self->unit->blocks, block);
    if ((self->by_form && forms_is_model_block(block)) || !g_hash_table_add(self->used, (GPtrArray *)members))
        return;
    for (guint i = 0; i < members->len; i++)
        use_names(self, ((const declared_name *)members->pdata[i])->name);
}

static void use_name(writer *self, const declared_name *name)
{
    if (!g_hash_table_add(self->used, (declared_name *)name))
        return;
    if (name->constant && self->constants)
        g_hash_table_add(self->constants, g_strconcat(name->name, "=", name->constant, NULL));
    /* LIMHEL is a value that jobs are told, and no part of any routine. */
    const gboolean hides_value =
        name->constant && forms_has_constant(name) && (self->by_form || g_str_equal(name->name, "limhel"));
    const char *bounds = self->by_form && forms_has_bounds(name) ? "(#)" : name->bounds;
    GString *line = g_string_new("");
    g_string_printf(line, "%s%s: %s", name->name, bounds ? bounds : "", name->type ? name->type : "");
    if (name->constant)
        g_string_append_printf(line, " = %s", hides_value ? "#" : name->constant);
    if (name->block && !(self->by_form && forms_is_model_block(name->block)))
        g_string_append_printf(line, " at %u", name->place);
    if (name->block)
        g_string_append_printf(line, " in %s", name->block);
    /* A process may leave a table without any DATA. */
    const gboolean is_saved = name->is_saved && !(self->by_form && forms_is_table(name));
    g_string_append(line, is_saved ? " saved" : name->is_external ? " external" : "");
    g_hash_table_add(self->lines, g_string_free(line, FALSE));
    use_names(self, name->type && strchr(name->type, '(') ? strchr(name->type, '(') : NULL);
    use_names(self, bounds);
    use_names(self, hides_value ? NULL : name->constant);
    if (name->block)
        use_block(self, name->block);
}

static const declared_name *look_up(const scope *unit, const char *name, gsize length)
{
    g_autofree char *key = g_strndup(name, length);
    const declared_name *found = g_hash_table_lookup(unit->names, key);
    return found && (found->type || found->bounds || found->constant || found->block || found->is_saved ||
                     found->is_external)
               ? found
               : NULL;
}

static void use_names(writer *self, const char *text)
{
    gsize length;
    for (const char *end = text ? text + strlen(text) : NULL; (text = action_next_name(text, end, &length));
         text += length) {
        const declared_name *found = look_up(self->unit, text, length);
        if (found)
            use_name(self, found);
    }
}

/* DATA matters if it fills a variable that is used here, or one in COMMON. */
static gboolean data_matters(const writer *self, const char *text)
{
    gsize length;
    for (const char *end = text + strlen(text); (text = action_next_name(text, end, &length));
         text += length) {
        const declared_name *found = look_up(self->unit, text, length);
        if (found && found->is_saved && (found->block || g_hash_table_contains(self->used, found)))
            return TRUE;
    }
    return FALSE;
}

static void add_data(writer *self, GString *text)
{
    for (guint i = 0; i < self->unit->data->len; i++) {
        const char *data = self->unit->data->pdata[i];
        if ((self->by_form && forms_has_data(data)) || !data_matters(self, data))
            continue;
        use_names(self, data);
        g_string_append_printf(text, "data %s\n", data);
    }
}

static char *print_actions(scope *unit, gboolean by_form)
{
    GString *text = g_string_new("");
    g_string_append_printf(text, "%s %s(", unit->is_function ? "function" : "subroutine", unit->name);
    GHashTableIter each;
    const declared_name *name;
    g_autofree const char **dummies = g_new0(const char *, unit->argument_count + 1);
    for (g_hash_table_iter_init(&each, unit->names); g_hash_table_iter_next(&each, NULL, (void **)&name);)
        dummies[name->argument <= unit->argument_count ? name->argument : 0] = name->name;
    for (guint i = 1; i <= unit->argument_count; i++)
        g_string_append_printf(text, "%s%s", i > 1 ? "," : "", dummies[i] ? dummies[i] : "*");
    g_string_append_printf(text, ")%s\n",
                           strstr(((source_statement *)unit->statements->pdata[0])->text, ")result(")
                               ? ((source_statement *)unit->statements->pdata[0])->text
                               : "");
    for (guint i = 0; i < unit->actions->len; i++)
        if (!forms_is_card_value(&g_array_index(unit->actions, action, i)))
            action_print(&g_array_index(unit->actions, action, i), text);
    g_autofree char *plain = g_string_free(text, FALSE);
    return by_form ? forms_apply(unit, plain) : g_steal_pointer(&plain);
}

static char *print_verbatim(const scope *unit)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < unit->statements->len; i++) {
        const source_statement *next = unit->statements->pdata[i];
        g_string_append_printf(text, "%d %s\n", next->label, next->text);
    }
    return g_string_free(text, FALSE);
}

char *digest_text(scope *of, gboolean by_form, GHashTable *constants)
{
    if (of->is_opaque)
        return print_verbatim(of);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    writer self = {of, by_form, used, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   constants};
    g_autofree char *actions = print_actions(of, by_form);
    GString *text = g_string_new(actions);
    use_names(&self, of->name);
    /* Line by line, since the text of a FORMAT may leave a quote open. */
    for (char *rest = actions; rest;)
        use_names(&self, strsep(&rest, "\n"));
    add_data(&self, text);
    for (guint i = 0; i < of->rules->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)of->rules->pdata[i]);
    g_auto(GStrv) lines = digest_sorted(self.lines);
    for (char **line = lines; *line; line++)
        g_string_append_c(g_string_append(text, *line), '\n');
    g_autofree char *whole = g_string_free(g_string_append(text, of->saves_all ? "save\n" : ""), FALSE);
    return by_form ? forms_without_number(of, whole) : g_steal_pointer(&whole);
}
