/* Gives each variable of SMATRIXn its value on entry. An argument is known by its place, and a member of a
 * COMMON block by its place and the block's layout. Only a saved variable is known by its name, because hooks
 * and the reader find those by name. */
#include "compiler/outline/meaning/runner.h"
#include "compiler/outline/outline.h"

#include <string.h>

term_type runner_type(const declared_name *name)
{
    static const char *const spellings[] = {[TERM_LOGICAL] = " logical logical*4 ",
                                            [TERM_INTEGER] = " integer integer*4 integer(4) integer(kind=4) ",
                                            [TERM_SINGLE] = " real real*4 real(4) real(kind=4) ",
                                            [TERM_DOUBLE] = " real*8 real(8) real(kind=8) "};
    g_autofree char *word = g_strconcat(" ", name->type ? name->type : "none", " ", NULL);
    for (term_type type = TERM_LOGICAL; type <= TERM_DOUBLE; type++)
        if (strstr(spellings[type], word))
            return type;
    return TERM_OTHER;
}

parser runner_parser(const runner *self, const char *text)
{
    return (parser){self->literals, self->parsed, text, self->pool->where, 0};
}

variable *runner_variable(const runner *self, const expression *mention)
{
    variable *found = mention->symbol ? g_hash_table_lookup(self->named, mention->symbol->name) : NULL;
    return found && (mention->kind == EXPRESSION_NAME || found->bounds) ? found : NULL;
}

static const term *bounds_of(runner *self, const declared_name *name)
{
    if (!name->bounds)
        return NULL;
    parser at = runner_parser(self, name->bounds + 1);
    GPtrArray *ranges = workspace_list(self->pool->space);
    for (const expression *next = parse_expressions(&at); next; next = next->next) {
        const gboolean is_range = next->kind == EXPRESSION_RANGE;
        if (is_range && !(next->from && next->to))
            runner_refuse(self, "%s has no fixed bounds", name->name);
        const term *first =
            is_range ? runner_evaluate(self, next->from) : term_number(self->pool, TERM_INTEGER, 1);
        const term *last = runner_evaluate(self, is_range ? next->to : next);
        g_ptr_array_add(
            ranges,
            (term *)term_make(self->pool, (term){.kind = TERM_LIST, .label = ":", TERM_PARTS(first, last)}));
    }
    return term_list(self->pool, NULL, ranges);
}

static const term *shape_of(runner *self, const declared_name *name)
{
    const term_type type = runner_type(name);
    const term *element = term_input(self->pool, type, type ? NULL : name->type),
               *bounds = bounds_of(self, name);
    return bounds ? term_make(self->pool, (term){.kind = TERM_LIST, TERM_PARTS(element, bounds)}) : element;
}

static const term *layout_of(runner *self, const char *block)
{
    const GPtrArray *members = g_hash_table_lookup(self->unit->blocks, block);
    GPtrArray *shapes = workspace_list(self->pool->space);
    for (guint i = 0; i < members->len; i++)
        g_ptr_array_add(shapes, (term *)shape_of(self, members->pdata[i]));
    return term_list(self->pool, NULL, shapes);
}

static gboolean mentions(const char *text, const char *name)
{
    gsize length;
    for (const char *end = text + strlen(text); (text = action_next_name(text, end, &length)); text += length)
        if (strlen(name) == length && memcmp(text, name, length) == 0)
            return TRUE;
    return FALSE;
}

/* The variable's own part of a DATA statement where that is plain, and otherwise the whole statement. */
static const char *data_for(workspace *space, const char *text, const declared_name *name)
{
    const char *slash = source_find(text, '/');
    if (!slash || source_find(slash + 1, '/') != text + strlen(text) - 1)
        return text;
    GPtrArray *names = source_list(space, text, (gsize)(slash - text));
    GPtrArray *values = source_list(space, slash + 1, strlen(slash) - 2);
    guint place;
    if (!g_ptr_array_find_with_equal_func(names, name->name, g_str_equal, &place))
        return text;
    if (!name->bounds && names->len == values->len && !strchr(slash, '*') &&
        !memchr(text, '(', (gsize)(slash - text)))
        return values->pdata[place];
    return names->len == 1 ? slash : text;
}

/* A table that follows the process, such as NHEL, is read from the file for each process. */
static const term *initial_value(runner *self, const declared_name *name)
{
    GPtrArray *parts = workspace_list(self->pool->space);
    g_ptr_array_add(parts, (term *)shape_of(self, name));
    for (guint i = 0; i < self->unit->data->len; i++) {
        const char *text = self->unit->data->pdata[i];
        if (forms_has_data(text) || !mentions(text, name->name))
            continue;
        const char *own = data_for(self->pool->space, text, name);
        g_ptr_array_add(parts, (term *)(own == text || *own == '/' ? term_input(self->pool, TERM_OTHER, own)
                                                                   : runner_evaluate_text(self, own)));
        gsize length;
        for (const char *end = own + strlen(own); (own = action_next_name(own, end, &length));
             own += length) {
            const declared_name *used = scope_name(self->unit, own, length);
            if (used->constant)
                g_ptr_array_add(parts, (term *)runner_evaluate_text(self, used->name));
        }
    }
    return term_make(self->pool, (term){TERM_INPUT, runner_type(name), "data", .count = parts->len,
                                        .parts = (const term *const *)parts->pdata});
}

static variable *add_variable(runner *self, variable initial)
{
    variable *added = workspace_copy(self->pool->space, &initial, sizeof initial);
    g_ptr_array_add(self->variables, added);
    return added;
}

static variable *add_jump(runner *self)
{
    return add_variable(self, (variable){.value = term_number(self->pool, TERM_LOGICAL, 0), .is_jump = TRUE});
}

static void declare(runner *self, const declared_name *name)
{
    workspace *space = self->pool->space;
    variable *added = add_variable(self, (variable){.declared = name, .bounds = bounds_of(self, name)});
    g_hash_table_insert(self->named, (char *)name->name, added);
    if (name->block) {
        added->key = workspace_printf(space, "%s %u", name->block, name->place);
        g_ptr_array_add(self->members, added);
    } else if (!name->argument && (name->is_saved || self->unit->saves_all || forms_is_table(name))) {
        /* A table counts even without DATA, since a launch has yet to put NHEL into a template. */
        added->value = added->saved = term_carry(self->pool, name->name, initial_value(self, name),
                                                 term_input(self->pool, TERM_OTHER, "call"));
        return;
    }
    const char *label = name->block      ? added->key
                        : name->argument ? workspace_printf(space, "argument %u", name->argument)
                                         : "unset";
    added->value = term_make(
        self->pool, (term){TERM_INPUT, runner_type(name), label,
                           TERM_PARTS(name->block ? layout_of(self, name->block) : shape_of(self, name))});
}

/* A name with parentheses and no bounds is a function's. */
static void declare_names(runner *self, const char *text)
{
    gsize length;
    for (const char *end = text + strlen(text); (text = action_next_name(text, end, &length));
         text += length) {
        const declared_name *name = scope_name(self->unit, text, length);
        if (name->type && !name->constant && !name->is_external && (name->bounds || text[length] != '(') &&
            !g_hash_table_contains(self->named, name->name))
            declare(self, name);
    }
}

static int compare_keys(const void *first, const void *second)
{
    return strcmp((*(variable *const *)first)->key, (*(variable *const *)second)->key);
}

void runner_declare(runner *self)
{
    self->effects = add_variable(self, (variable){.value = term_input(self->pool, TERM_OTHER, "entry")});
    self->leaving = add_jump(self);
    for (guint depth = 0; depth <= MOST_LOOP_DEPTH; depth++) {
        self->exits[depth] = add_jump(self);
        self->cycles[depth] = add_jump(self);
    }
    declare_names(self,
                  strchr(((const source_statement *)self->unit->statements->pdata[0])->text, '(') ?: "");
    for (guint i = 0; i < self->unit->actions->len; i++) {
        const action *next = &g_array_index(self->unit->actions, action, i);
        self->pool->where = next->source->where;
        declare_names(self, next->condition ? next->condition : "");
        /* In DO 10 E=1,2 the label and the name would read as a number. */
        declare_names(self, next->rest + strspn(next->rest, G_CSET_DIGITS));
        if (next->source->label)
            g_hash_table_insert(self->labels, GINT_TO_POINTER(next->source->label), add_jump(self));
    }
    g_ptr_array_sort(self->members, compare_keys);
}

const term *runner_fill(runner *self, const variable *of, const term *array, const term *first,
                        const term *last, const term *filling)
{
    const term *range =
        term_make(self->pool, (term){.kind = TERM_LIST, .label = ":", TERM_PARTS(first, last)});
    return term_make(self->pool, range == of->bounds->parts[0]
                                     ? (term){TERM_UNIFORM, array->type, TERM_PARTS(of->bounds, filling)}
                                     : (term){TERM_FILL, array->type, TERM_PARTS(array, range, filling)});
}

/* Modules give a meaning to the names that are not declared, and DATA in COMMON holds for other routines. */
static const term *declared_for_others(runner *self)
{
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < self->unit->rules->len; i++)
        if (!g_str_has_prefix(self->unit->rules->pdata[i], "intrinsic"))
            g_hash_table_add(lines, g_strdup(self->unit->rules->pdata[i]));
    for (guint i = 0; i < self->unit->data->len; i++) {
        const char *data = self->unit->data->pdata[i], *end = data + strlen(data);
        gsize length;
        for (const char *name = forms_has_data(data) ? end : data;
             (name = action_next_name(name, end, &length)); name += length)
            if (scope_name(self->unit, name, length)->block)
                g_hash_table_add(lines, g_strdup(data));
    }
    g_auto(GStrv) sorted = digest_sorted(lines);
    g_autofree char *text = g_strjoinv(";", sorted);
    return term_input(self->pool, TERM_OTHER, text);
}

const term *runner_results(runner *self)
{
    GPtrArray *results = workspace_list(self->pool->space);
    g_ptr_array_set_size(results, (int)self->unit->argument_count);
    for (guint i = 0; i < self->variables->len; i++) {
        variable *next = self->variables->pdata[i];
        if (next->saved)
            next->saved->next = next->value;
        if (next->declared && next->declared->argument)
            results->pdata[next->declared->argument - 1] = (term *)next->value;
    }
    if (g_ptr_array_find(results, NULL, NULL))
        runner_refuse(self, "an argument of %s is no variable with a declared type", self->unit->name);
    for (guint i = 0; i < self->members->len; i++) {
        const variable *member = self->members->pdata[i];
        g_ptr_array_add(results, (term *)term_make(self->pool, (term){.kind = TERM_LIST,
                                                                      .label = member->key,
                                                                      TERM_PARTS(member->value)}));
    }
    g_ptr_array_add(results, (term *)self->effects->value);
    g_ptr_array_add(results, (term *)declared_for_others(self));
    g_autofree char *name = forms_name(self->unit->name);
    return term_list(self->pool, name, results);
}
