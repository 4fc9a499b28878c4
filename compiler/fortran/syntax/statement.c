/* Parses a routine into nested blocks of statements. One that is not understood keeps its place, so that a
 * run which reaches it is refused. */
#include "compiler/fortran/syntax/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCK_DEPTH = 200 };

typedef struct reader {
    parser at;
    GPtrArray *sources; /* of source_statement, with INCLUDEs expanded */
    guint position;
    int depth;
    statement *open; /* the one being parsed */
} reader;

static statement *new_statement(reader *self)
{
    statement *result = WORKSPACE_NEW(self->at.graph->space, statement, 1);
    result->where = self->at.where;
    return result;
}

static int parse_label(parser *at)
{
    char *end;
    int label = g_ascii_isdigit(*at->next) ? (int)strtol(at->next, &end, 10) : 0;
    if (label)
        at->next = end;
    return label;
}

/* What follows the parentheses of `keyword(`, or NULL if the text does not start so. */
static const char *after_condition(const char *text, const char *keyword)
{
    const char *close = g_str_has_prefix(text, keyword) ? source_find(text + strlen(keyword), ')') : NULL;
    return close && close[1] != '=' ? close + 1 : NULL;
}

static void parse_condition(parser *at, statement *result, statement_kind kind)
{
    at->next = strchr(at->next, '(') + 1;
    result->source = parse_expression(at);
    result->kind = kind;
    parser_expect(at, ")");
}

static void parse_simple(parser *at, statement *result)
{
    static const struct {
        const char *text;
        statement_kind kind;
    } words[] = {{"continue", STATEMENT_CONTINUE}, {"return", STATEMENT_RETURN}, {"exit", STATEMENT_EXIT},
                 {"cycle", STATEMENT_CYCLE},       {"goto", STATEMENT_GO_TO},    {"call", STATEMENT_CALL}};
    if (source_find(at->next, '=')) {
        result->kind = STATEMENT_ASSIGN;
        result->target = parse_primary(at);
        parser_expect(at, "=");
        result->source = parse_expression(at);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(words) && result->kind == STATEMENT_UNKNOWN; i++)
        if (parser_accept(at, words[i].text))
            result->kind = words[i].kind;
    if (result->kind == STATEMENT_GO_TO)
        result->destination = parse_label(at);
    if (result->kind == STATEMENT_CALL)
        result->target = parse_primary(at);
    if (result->kind == STATEMENT_UNKNOWN || (result->target && !result->target->symbol))
        parser_refuse(at);
    parser_expect_end(at);
}

static void parse_inner(void *data)
{
    reader *self = data;
    parse_simple(&self->at, self->open);
}

static void attempt(reader *self, statement *result, void (*step)(void *))
{
    self->open = result;
    result->text = self->at.next;
    self->at.depth = 0;
    result->refusal = workspace_attempt(self->at.graph->space, step, self);
    if (result->refusal)
        result->kind = STATEMENT_UNKNOWN;
}

static gboolean opens_if(const char *text, const char *keyword)
{
    return g_strcmp0(after_condition(text, keyword), "then") == 0;
}

static gboolean opens_loop(const char *text)
{
    if (!g_str_has_prefix(text, "do"))
        return FALSE;
    const char *equals = source_find(text, '='), *rest = text + 2 + strspn(text + 2, G_CSET_DIGITS ",");
    return equals ? source_find(equals, ',') != NULL : !*rest || g_str_has_prefix(rest, "while(");
}

/* One line of the routine, without the block that it may open. */
static void parse_line(void *data)
{
    reader *self = data;
    parser *at = &self->at;
    statement *result = self->open;
    if (opens_if(at->next, "if(") || opens_if(at->next, "elseif(")) {
        parse_condition(at, result, STATEMENT_IF);
    } else if (after_condition(at->next, "if(")) {
        parse_condition(at, result, STATEMENT_IF);
        result->body = new_statement(self);
        attempt(self, result->body, parse_inner);
    } else if (opens_loop(at->next)) {
        parser_expect(at, "do");
        result->destination = parse_label(at);
        parser_accept(at, ",");
        if (!source_find(at->next, '=') && after_condition(at->next, "while(")) {
            parse_condition(at, result, STATEMENT_WHILE);
        } else {
            result->kind = STATEMENT_DO;
            result->target = parse_primary(at);
            parser_expect(at, "=");
            result->source = parse_expressions(at);
            if (result->target->kind != EXPRESSION_NAME || !result->source->next)
                parser_refuse(at);
        }
        parser_expect_end(at);
    } else if (parse_declaration(at, self->sources->pdata[self->position - 1])) {
        result->kind = STATEMENT_CONTINUE;
    } else {
        parse_simple(at, result);
    }
}

static const source_statement *peek(const reader *self)
{
    return self->position < self->sources->len ? self->sources->pdata[self->position] : NULL;
}

static gboolean next_is(const reader *self, const char *text)
{
    return peek(self) && g_str_equal(peek(self)->text, text);
}

static statement *parse_block(reader *self, int last_label);

/* The label of an END IF or END DO becomes a last, empty statement of the block. */
static void close_block(reader *self, const statement *opener, statement **block, const char *closer)
{
    if (!next_is(self, closer))
        refuse(self->at.graph->space, opener->where, "the block that starts here has no %s", closer);
    int label = peek(self)->label;
    self->position++;
    while (*block)
        block = &(*block)->next;
    *block = new_statement(self);
    (*block)->kind = STATEMENT_CONTINUE;
    (*block)->label = label;
}

static statement *parse_statement(reader *self)
{
    const source_statement *source = self->sources->pdata[self->position++];
    self->at.next = source->text;
    self->at.where = source->where;
    statement *result = new_statement(self);
    result->label = source->label;
    attempt(self, result, parse_line);

    if (++self->depth > MOST_BLOCK_DEPTH)
        refuse(self->at.graph->space, source->where, "blocks nest deeper than the limit of %d",
               MOST_BLOCK_DEPTH);
    if (opens_loop(source->text)) {
        result->body = parse_block(self, result->destination);
        if (!result->destination || (next_is(self, "enddo") && peek(self)->label == result->destination))
            close_block(self, result, &result->body, "enddo");
    } else if (opens_if(source->text, "if(") || opens_if(source->text, "elseif(")) {
        result->body = parse_block(self, 0);
        if (peek(self) && opens_if(peek(self)->text, "elseif(")) {
            result->otherwise = parse_statement(self);
        } else if (next_is(self, "else")) {
            self->position++;
            result->otherwise = parse_block(self, 0);
            close_block(self, result, &result->otherwise, "endif");
        } else {
            close_block(self, result, &result->body, "endif");
        }
    }
    self->depth--;
    return result;
}

static statement *parse_block(reader *self, int last_label)
{
    statement *first = NULL, **last = &first;
    while (peek(self) && !next_is(self, "endif") && !next_is(self, "enddo") && !next_is(self, "else") &&
           !opens_if(peek(self)->text, "elseif(")) {
        statement *next = parse_statement(self);
        /* Tables are thousands of DATA statements, which every call would otherwise walk past. */
        if (next->kind != STATEMENT_CONTINUE || next->label) {
            *last = next;
            last = &next->next;
        }
        const source_statement *previous = self->sources->pdata[self->position - 1];
        if (last_label && previous->label == last_label)
            break;
    }
    return first;
}

unit *parse_unit(scalar_graph *graph, const source_routine *routine)
{
    workspace *space = graph->space;
    const source_statement *heading = routine->statements;
    unit *result = WORKSPACE_NEW(space, unit, 1);
    *result = (unit){.name = routine->name,
                     .where = heading->where,
                     .symbols = workspace_table(space, g_str_hash, g_str_equal),
                     .dummies = workspace_list(space),
                     .commons = workspace_table(space, g_str_hash, g_str_equal),
                     .data = workspace_list(space)};
    const source_dialect dialect = source_usual_dialect(space, heading->where.file);
    reader self = {.at = {graph, result, heading->text, heading->where, 0},
                   .sources = source_expand(space, heading + 1, routine->count - 1, &dialect)};
    parse_heading(&self.at);
    result->body = parse_block(&self, 0);
    if (peek(&self))
        refuse(space, peek(&self)->where, "this ends a block that was never opened");
    return result;
}
