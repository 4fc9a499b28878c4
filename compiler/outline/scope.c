/* Reads a unit's heading and declarations into a table of names, and lists its executable statements. */
#include "compiler/outline/scope.h"

#include <string.h>

declared_name *scope_name(scope *self, const char *name, gsize length)
{
    enum { LONGEST_NAME = 127 };
    char key[LONGEST_NAME + 1];
    length = MIN(length, LONGEST_NAME);
    memcpy(key, name, length);
    key[length] = '\0';
    declared_name *found = g_hash_table_lookup(self->names, key);
    if (!found) {
        found = WORKSPACE_NEW(self->space, declared_name, 1);
        found->name = workspace_copy(self->space, key, length + 1);
        g_hash_table_insert(self->names, (char *)found->name, found);
    }
    return found;
}

static gboolean accept(const char **text, const char *start)
{
    const gboolean starts = g_str_has_prefix(*text, start);
    *text += starts ? strlen(start) : 0;
    return starts;
}

static const char *part(const scope *self, const char *start, const char *end)
{
    char *copy = workspace_allocate(self->space, (gsize)(end - start) + 1, 1);
    return memcpy(copy, start, (gsize)(end - start));
}

static GPtrArray *list_of(const scope *self, const char *text)
{
    return source_list(self->space, text, strlen(text));
}

/* NULL if the text does not start with a type. One type has one spelling. */
static const char *read_type(const scope *self, const char **text)
{
    const char *start = *text, *close = g_str_has_prefix(start, "type(") ? strchr(start, ')') : NULL;
    *text = close ? close + 1 : start + source_type_length(start);
    const char *type = *text > start ? part(self, start, *text) : NULL;
    return g_strcmp0(type, "doubleprecision") == 0 ? "real*8"
           : g_strcmp0(type, "doublecomplex") == 0 ? "complex*16"
                                                   : type;
}

/* A name with its bounds, if it has any. */
static declared_name *read_entity(scope *self, const char **text)
{
    const gsize length = source_name_length(*text);
    declared_name *entity = scope_name(self, *text, length);
    *text += length;
    const char *close = **text == '(' ? source_find(*text + 1, ')') : NULL;
    if (close) {
        entity->bounds = part(self, *text, close + 1);
        *text = close + 1;
    }
    self->is_opaque |= length == 0;
    return entity;
}

static void add_data(scope *self, const char *text)
{
    g_ptr_array_add(self->data, (char *)text);
    /* Names and values take turns between slashes. The counter of an implied loop is not given a value. */
    for (const char *slash; text && (slash = source_find(text, '/')); text += text != NULL) {
        gsize length;
        for (const char *name = text; (name = action_next_name(name, slash, &length)); name += length) {
            const char *close = name[length] == '(' ? source_find(name + length + 1, ')') : NULL;
            if (name[length] == '=')
                close = source_find(name, ')');
            else
                scope_name(self, name, length)->is_saved = TRUE;
            length = close ? (gsize)(close - name) : length;
        }
        text = source_find(slash + 1, '/');
    }
}

static void set_constant(const scope *self, declared_name *entity, const char *value)
{
    entity->constant = value;
    entity->is_own_constant = self->reads_own_file;
}

static void apply_attribute(scope *self, declared_name *entity, const char *attribute)
{
    if (accept(&attribute, "dimension"))
        entity->bounds = entity->bounds ? entity->bounds : attribute;
    else if (g_str_equal(attribute, "save"))
        entity->is_saved = TRUE;
    else if (g_str_equal(attribute, "external"))
        entity->is_external = TRUE;
    else if (*attribute && !g_str_equal(attribute, "parameter") && !g_str_has_prefix(attribute, "intent("))
        self->is_opaque = TRUE;
}

static void read_typed(scope *self, const char *type, const char *text)
{
    const char *colons = source_find(text, ':');
    GPtrArray *attributes = source_list(self->space, text, colons ? (gsize)(colons - text) : 0);
    GPtrArray *entities = list_of(self, colons && colons[1] ? colons + 2 : text + (*text == ','));
    for (guint i = 0; i < entities->len; i++) {
        const char *rest = entities->pdata[i];
        declared_name *entity = read_entity(self, &rest);
        const char *length = rest;
        rest += *rest == '*' ? strcspn(rest, "=/") : 0;
        entity->type =
            rest > length ? workspace_printf(self->space, "%s%s", type, part(self, length, rest)) : type;
        for (guint k = 0; k < attributes->len; k++)
            apply_attribute(self, entity, attributes->pdata[k]);
        if (*rest == '=' && g_ptr_array_find_with_equal_func(attributes, "parameter", g_str_equal, NULL))
            set_constant(self, entity, rest + 1);
        else if (*rest == '=')
            add_data(self, workspace_printf(self->space, "%s/(%s)/", entity->name, rest + 1));
        else if (*rest == '/' && rest[1] && g_str_has_suffix(rest, "/"))
            add_data(self, workspace_printf(self->space, "%s%s", entity->name, rest));
        else
            self->is_opaque |= *rest != '\0';
    }
}

/* The blank block has the name that gfortran gives it, less the last underscore. */
static void read_common(scope *self, const char *text)
{
    for (const char *block = "__BLNK_"; *text; text += *text == ',') {
        const char *close = *text == '/' ? strchr(text + 1, '/') : NULL;
        if (close) {
            block = close > text + 1 ? part(self, text + 1, close) : "__BLNK_";
            text = close + 1;
        }
        if (!source_name_length(text))
            break;
        declared_name *member = read_entity(self, &text);
        GPtrArray *members = g_hash_table_lookup(self->blocks, block);
        if (!members)
            g_hash_table_insert(self->blocks, (char *)block, members = workspace_list(self->space));
        member->block = block;
        member->place = members->len;
        g_ptr_array_add(members, member);
    }
    self->is_opaque |= *text != '\0';
}

static void read_parameters(scope *self, const char *text)
{
    GPtrArray *definitions = source_list(self->space, text, strlen(text) - (*text != '\0'));
    for (guint i = 0; i < definitions->len; i++) {
        const char *rest = definitions->pdata[i];
        declared_name *entity = read_entity(self, &rest);
        set_constant(self, entity, rest + (*rest == '='));
    }
}

/* A statement that gives its names one attribute. SAVE may name a block, which lasts anyway. */
static void read_attribute(scope *self, const char *attribute, const char *text)
{
    accept(&text, "::");
    GPtrArray *entities = list_of(self, text);
    self->saves_all |= entities->len == 0;
    for (guint i = 0; i < entities->len; i++) {
        const char *rest = entities->pdata[i];
        if (*rest != '/')
            apply_attribute(self, read_entity(self, &rest), attribute);
    }
}

static gboolean read_declaration(scope *self, const char *text)
{
    const char *whole = text, *type = read_type(self, &text);
    if (type)
        read_typed(self, type, text);
    else if (accept(&text, "common"))
        read_common(self, text);
    else if (accept(&text, "parameter("))
        read_parameters(self, text);
    else if (accept(&text, "data"))
        add_data(self, text);
    else if (accept(&text, "save"))
        read_attribute(self, "save", text);
    else if (accept(&text, "external"))
        read_attribute(self, "external", text);
    else if (accept(&text, "dimension"))
        read_attribute(self, "", text);
    else if (g_str_has_prefix(text, "implicit") || g_str_has_prefix(text, "use") ||
             g_str_has_prefix(text, "intrinsic"))
        g_ptr_array_add(self->rules, (char *)whole);
    else
        return FALSE;
    return TRUE;
}

/* Returns FALSE if the unit is a program without a heading. */
static gboolean read_heading(scope *self, const char *text)
{
    self->name = "MAIN";
    if (source_find(text, '='))
        return FALSE;
    if (g_str_has_prefix(text, "program"))
        return TRUE;
    while (accept(&text, "recursive") || accept(&text, "pure") || accept(&text, "elemental"))
        continue;
    const char *type = read_type(self, &text);
    self->is_function = accept(&text, "function");
    self->is_module = !self->is_function && accept(&text, "module");
    if (!self->is_function && !self->is_module && !accept(&text, "subroutine") && !accept(&text, "blockdata"))
        return FALSE;
    declared_name *own = read_entity(self, &text);
    GPtrArray *dummies =
        own->bounds ? source_list(self->space, own->bounds + 1, strlen(own->bounds) - 2) : NULL;
    for (guint i = 0; dummies && i < dummies->len; i++)
        scope_name(self, dummies->pdata[i], strlen(dummies->pdata[i]))->argument = ++self->argument_count;
    *own = (declared_name){.name = own->name, .type = type};
    self->name = own->name;
    self->is_opaque |= self->is_module || (*text && !g_str_has_prefix(text, "result("));
    return TRUE;
}

scope *scope_read(workspace *space, const GPtrArray *statements)
{
    scope *self = WORKSPACE_NEW(space, scope, 1);
    *self = (scope){.space = space,
                    .statements = statements,
                    .names = workspace_table(space, g_str_hash, g_str_equal),
                    .blocks = workspace_table(space, g_str_hash, g_str_equal),
                    .data = workspace_list(space),
                    .rules = workspace_list(space),
                    .actions = workspace_array(space, sizeof(action)),
                    .entries = workspace_list(space)};
    for (guint i = read_heading(self, ((const source_statement *)statements->pdata[0])->text);
         i < statements->len; i++) {
        const source_statement *source = statements->pdata[i];
        const action next = action_read(space, source);
        const char *text = source->text;
        self->reads_own_file =
            g_str_equal(source->where.file, ((const source_statement *)statements->pdata[0])->where.file);
        /* In a template, the recycler puts the rows of NHEL here. */
        if (g_str_equal(text, "${helicity_lines}"))
            continue;
        if (next.keyword) {
            g_array_append_val(self->actions, next);
        } else if (!read_declaration(self, text)) {
            self->is_opaque = TRUE;
            if (accept(&text, "entry"))
                g_ptr_array_add(self->entries, (char *)part(self, text, text + source_name_length(text)));
        }
    }
    return self;
}
