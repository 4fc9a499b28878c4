/* Parses a routine's heading and its declarations into its symbols. */
#include "compiler/fortran/syntax/syntax.h"

#include <stdlib.h>
#include <string.h>

static declared_type parse_type(parser *self, gsize length)
{
    static const struct {
        const char *name;
        declared_type is;
    } types[] = {{"integer", {TYPE_INTEGER, 4}},
                 {"logical", {TYPE_LOGICAL, 4}},
                 {"doubleprecision", {TYPE_REAL, 8}},
                 {"doublecomplex", {TYPE_COMPLEX, 16}},
                 {"real", {TYPE_REAL, 4}},
                 {"complex", {TYPE_COMPLEX, 8}}};
    const char *end = self->next + length;
    declared_type result = {TYPE_CHARACTER, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(types) && result.type == TYPE_CHARACTER; i++)
        if (parser_accept(self, types[i].name))
            result = types[i].is;
    if (result.type != TYPE_CHARACTER && self->next < end) {
        gboolean by_kind = parser_accept(self, "(kind=") || parser_accept(self, "(");
        guint size = (guint)strtoul(self->next + !by_kind, NULL, 10);
        result.bytes = by_kind && result.type == TYPE_COMPLEX ? 2 * size : size;
        guint part = result.type == TYPE_COMPLEX ? result.bytes / 2 : result.bytes;
        if (part != 4 && part != 8)
            refuse(self->graph->space, self->where, "only 4-byte and 8-byte numbers are supported");
    }
    self->next = end;
    return result;
}

void parse_heading(parser *self)
{
    gboolean typed = source_type_length(self->next) > 0;
    declared_type result = typed ? parse_type(self, source_type_length(self->next)) : (declared_type){0};
    if (!parser_accept(self, "subroutine"))
        parser_expect(self, "function");
    symbol *own = parse_symbol(self);
    if (typed) {
        own->is_typed = TRUE;
        own->type = result.type;
        own->bytes = result.bytes;
    }
    if (parser_accept(self, "(") && !parser_accept(self, ")")) {
        do {
            symbol *dummy = parse_symbol(self);
            dummy->is_dummy = TRUE;
            g_ptr_array_add(self->unit->dummies, dummy);
        } while (parser_accept(self, ","));
        parser_expect(self, ")");
    }
    parser_expect_end(self);
}

static const expression *parse_bound(parser *self)
{
    static const expression unknown = {.kind = EXPRESSION_RANGE};
    return parser_accept(self, "*") ? &unknown : parse_expression(self);
}

/* After the opening parenthesis. */
static void parse_dimensions(parser *self, symbol *entity)
{
    do {
        if (entity->rank == MOST_DIMENSIONS)
            parser_refuse(self);
        const expression *bound = parse_bound(self);
        gboolean has_lower = parser_accept(self, ":");
        entity->lower_bounds[entity->rank] = has_lower ? bound : NULL;
        entity->upper_bounds[entity->rank++] = has_lower ? parse_bound(self) : bound;
    } while (parser_accept(self, ","));
    parser_expect(self, ")");
}

/* A name, and its dimensions if it has any. */
static symbol *parse_entity(parser *self)
{
    symbol *entity = parse_symbol(self);
    if (parser_accept(self, "("))
        parse_dimensions(self, entity);
    return entity;
}

/* Puts a declaration's attributes in `shared`, and returns whether PARAMETER is one of them. */
static gboolean parse_attributes(parser *self, symbol *shared)
{
    gboolean constant = FALSE;
    while (parser_accept(self, ",")) {
        if (parser_accept(self, "parameter"))
            constant = TRUE;
        else if (parser_accept(self, "external"))
            shared->is_external = TRUE;
        else if (parser_accept(self, "save"))
            shared->is_saved = TRUE;
        else if (parser_accept(self, "dimension("))
            parse_dimensions(self, shared);
        else if (!parser_accept(self, "intent(in)") && !parser_accept(self, "intent(out)"))
            parser_expect(self, "intent(inout)");
    }
    parser_accept(self, "::");
    return constant;
}

static void parse_typed_entities(parser *self)
{
    declared_type declared = parse_type(self, source_type_length(self->next));
    symbol shared = {0};
    gboolean constant = parse_attributes(self, &shared);
    do {
        symbol *entity = parse_entity(self);
        entity->is_external |= shared.is_external;
        entity->is_saved |= shared.is_saved;
        if (!entity->rank) {
            entity->rank = shared.rank;
            memcpy(entity->lower_bounds, shared.lower_bounds, sizeof shared.lower_bounds);
            memcpy(entity->upper_bounds, shared.upper_bounds, sizeof shared.upper_bounds);
        }
        entity->is_typed = TRUE;
        entity->type = declared.type;
        entity->bytes = declared.bytes;
        if (declared.type == TYPE_CHARACTER && parser_accept(self, "*"))
            parse_primary(self);
        if (constant && parser_accept(self, "="))
            entity->constant = parse_expression(self);
    } while (parser_accept(self, ","));
}

/* IMPLICIT type (a-h, o-z), which also holds for the names in the heading. */
static void parse_implicit(parser *self)
{
    declared_type *rules = self->unit->implicit;
    do {
        gsize length = source_type_length(self->next);
        if (length && self->next[length] != '(')
            length = strcspn(self->next, "(");
        if (!length)
            parser_refuse(self);
        declared_type declared = parse_type(self, length);
        parser_expect(self, "(");
        do {
            char first = *parse_symbol(self)->name;
            char last = *(parser_accept(self, "-") ? parse_symbol(self)->name : &first);
            for (char letter = first; letter <= last; letter++)
                rules[letter - 'a'] = declared;
        } while (parser_accept(self, ","));
        parser_expect(self, ")");
    } while (parser_accept(self, ","));

    GHashTableIter each;
    g_hash_table_iter_init(&each, self->unit->symbols);
    for (void *known; g_hash_table_iter_next(&each, NULL, &known);)
        if (!((symbol *)known)->is_typed)
            symbol_imply_type(known);
}

static void parse_parameters(parser *self)
{
    do {
        symbol *entity = parse_symbol(self);
        parser_expect(self, "=");
        entity->constant = parse_expression(self);
    } while (parser_accept(self, ","));
    parser_expect(self, ")");
}

static void parse_common(parser *self)
{
    const char *block = parse_symbol(self)->name;
    parser_expect(self, "/");
    do {
        symbol *member = parse_entity(self);
        if (member->common)
            refuse(self->graph->space, self->where, "%s is put in a COMMON block twice", member->name);
        member->common = block;
        member->previous_in_common = g_hash_table_lookup(self->unit->commons, block);
        g_hash_table_insert(self->unit->commons, (char *)block, member);
    } while (parser_accept(self, ","));
}

static void parse_save(parser *self)
{
    self->unit->saves_all |= !*self->next;
    for (gboolean more = *self->next != 0; more; more = parser_accept(self, ",")) {
        gboolean block = parser_accept(self, "/");
        parse_symbol(self)->is_saved |= !block;
        if (block)
            parser_expect(self, "/");
    }
}

gboolean parse_declaration(parser *self, const source_statement *source)
{
    const char *equals = source_find(self->next, '='), *colons = source_find(self->next, ':');
    if (equals && !(colons && colons < equals))
        return FALSE;
    if (parser_accept(self, "data")) {
        g_ptr_array_add(self->unit->data, (source_statement *)source);
        return TRUE;
    }
    if (source_type_length(self->next)) {
        parse_typed_entities(self);
    } else if (parser_accept(self, "parameter(")) {
        parse_parameters(self);
    } else if (parser_accept(self, "common/")) {
        parse_common(self);
    } else if (parser_accept(self, "save")) {
        parse_save(self);
    } else if (parser_accept(self, "dimension") || parser_accept(self, "intrinsic")) {
        do
            parse_entity(self);
        while (parser_accept(self, ","));
    } else if (parser_accept(self, "external")) {
        do
            parse_symbol(self)->is_external = TRUE;
        while (parser_accept(self, ","));
    } else if (parser_accept(self, "implicit")) {
        if (!parser_accept(self, "none"))
            parse_implicit(self);
    } else {
        return FALSE;
    }
    parser_expect_end(self);
    return TRUE;
}
