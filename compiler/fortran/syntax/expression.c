/* Parses Fortran expressions, from text that has no blanks. */
#include "compiler/fortran/syntax/syntax.h"

#include <string.h>

enum { MOST_NESTING = 500 };

typedef enum level {
    LEVEL_EQUIVALENCE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARISON,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER
} level;

static const struct {
    const char *text;
    operator_kind kind;
    level level;
} operators[] = {
    {"**", OPERATOR_POWER, LEVEL_POWER},
    {"*", OPERATOR_TIMES, LEVEL_PRODUCT},
    {"+", OPERATOR_PLUS, LEVEL_SUM},
    {"-", OPERATOR_MINUS, LEVEL_SUM},
    {"/=", OPERATOR_UNEQUAL, LEVEL_COMPARISON},
    {"/", OPERATOR_OVER, LEVEL_PRODUCT},
    {".eqv.", OPERATOR_EQUIVALENT, LEVEL_EQUIVALENCE},
    {".neqv.", OPERATOR_INEQUIVALENT, LEVEL_EQUIVALENCE},
    {".or.", OPERATOR_OR, LEVEL_OR},
    {".and.", OPERATOR_AND, LEVEL_AND},
    {".eq.", OPERATOR_EQUAL, LEVEL_COMPARISON},
    {"==", OPERATOR_EQUAL, LEVEL_COMPARISON},
    {".ne.", OPERATOR_UNEQUAL, LEVEL_COMPARISON},
    {".le.", OPERATOR_AT_MOST, LEVEL_COMPARISON},
    {"<=", OPERATOR_AT_MOST, LEVEL_COMPARISON},
    {".ge.", OPERATOR_AT_LEAST, LEVEL_COMPARISON},
    {">=", OPERATOR_AT_LEAST, LEVEL_COMPARISON},
    {".lt.", OPERATOR_LESS, LEVEL_COMPARISON},
    {"<", OPERATOR_LESS, LEVEL_COMPARISON},
    {".gt.", OPERATOR_GREATER, LEVEL_COMPARISON},
    {">", OPERATOR_GREATER, LEVEL_COMPARISON},
};

gboolean parser_accept(parser *self, const char *text)
{
    gsize length = strlen(text);
    if (strncmp(self->next, text, length) != 0)
        return FALSE;
    self->next += length;
    return TRUE;
}

void parser_refuse(parser *self)
{
    if (!*self->next)
        refuse(self->graph->space, self->where, "the statement ends too early");
    refuse(self->graph->space, self->where, "cannot read the statement at `%.40s`", self->next);
}

void parser_expect(parser *self, const char *text)
{
    if (!parser_accept(self, text))
        parser_refuse(self);
}

void parser_expect_end(parser *self)
{
    if (*self->next)
        parser_refuse(self);
}

void symbol_imply_type(symbol *variable)
{
    char letter = *variable->name;
    declared_type rule = variable->unit->implicit[letter - 'a'];
    if (rule.type == TYPE_NONE)
        rule = (declared_type){letter >= 'i' && letter <= 'n' ? TYPE_INTEGER : TYPE_REAL, 4};
    variable->type = rule.type;
    variable->bytes = rule.bytes;
}

symbol *parse_symbol(parser *self)
{
    gsize length = source_name_length(self->next);
    if (length == 0)
        parser_refuse(self);
    char *name = workspace_copy(self->graph->space, self->next, length + 1);
    name[length] = '\0';
    self->next += length;

    symbol *found = g_hash_table_lookup(self->unit->symbols, name);
    if (!found) {
        found = WORKSPACE_NEW(self->graph->space, symbol, 1);
        *found = (symbol){.name = name, .unit = self->unit};
        symbol_imply_type(found);
        g_hash_table_insert(self->unit->symbols, name, found);
    }
    return found;
}

static expression *new_expression(parser *self, expression_kind kind, expression *parts)
{
    expression *result = WORKSPACE_NEW(self->graph->space, expression, 1);
    result->kind = kind;
    result->parts = parts;
    return result;
}

static expression *new_literal(parser *self, value literal)
{
    expression *result = new_expression(self, EXPRESSION_LITERAL, NULL);
    result->literal = literal;
    return result;
}

static expression *parse_number(parser *self)
{
    const char *start = self->next, *digits_end = start + strspn(start, G_CSET_DIGITS), *end = digits_end;
    /* The point in 1.eq.2 belongs to the operator. */
    if (*end == '.' && !(g_ascii_isalpha(end[1]) && g_ascii_isalpha(end[2])))
        end += 1 + strspn(end + 1, G_CSET_DIGITS);
    gboolean single = *end != 'd';
    if (*end == 'd' || *end == 'e') {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, G_CSET_DIGITS);
    }
    self->next = end;
    if (end == digits_end) {
        guint64 integer = g_ascii_strtoull(start, NULL, 10);
        if (integer > G_MAXINT32)
            refuse(self->graph->space, self->where, "an integer is too large");
        return new_literal(self, (value){.type = TYPE_INTEGER, .integer = (gint64)integer});
    }
    g_autofree char *text = g_strndup(start, end - start);
    double number = g_ascii_strtod(g_strdelimit(text, "d", 'e'), NULL);
    complex_scalar constant = complex_constant(self->graph, single ? (float)number : number);
    return new_literal(self, (value){.type = TYPE_REAL, .single = single, .number = constant});
}

/* An expression, or a range of subscripts. */
static expression *parse_item(parser *self)
{
    expression *first = *self->next == ':' ? NULL : parse_expression(self);
    if (!parser_accept(self, ":"))
        return first;
    expression *range = new_expression(self, EXPRESSION_RANGE, NULL);
    range->from = first;
    range->to = *self->next == ',' || *self->next == ')' ? NULL : parse_expression(self);
    return range;
}

expression *parse_expressions(parser *self)
{
    expression *first = NULL, **last = &first;
    do {
        *last = parse_item(self);
        last = &(*last)->next;
    } while (parser_accept(self, ","));
    return first;
}

static expression *new_text(parser *self, expression_kind kind, expression *parts, gsize length)
{
    expression *result = new_expression(self, kind, parts);
    result->text = workspace_printf(self->graph->space, "%.*s", (int)length, self->next);
    self->next += length;
    return result;
}

/* MadGraph breaks a long text into several, joined by //. Two quotes in a row stand for one. */
static expression *parse_text(parser *self)
{
    const char quote[] = {*self->next++, '\0'};
    expression *result = new_text(self, EXPRESSION_TEXT, NULL, strcspn(self->next, quote));
    parser_expect(self, quote);
    while (*self->next == *quote || (g_str_has_prefix(self->next, "//") && self->next[2] == *quote)) {
        const gboolean is_doubled = *self->next == *quote;
        self->next += strlen(is_doubled ? "'" : "//'");
        const expression *more = new_text(self, EXPRESSION_TEXT, NULL, strcspn(self->next, quote));
        result->text =
            workspace_printf(self->graph->space, "%s%s%s", result->text, is_doubled ? quote : "", more->text);
        parser_expect(self, quote);
    }
    return result;
}

expression *parse_primary(parser *self)
{
    if (*self->next == '\'' || *self->next == '"')
        return parse_text(self);
    if (g_ascii_isdigit(self->next[0]) || (self->next[0] == '.' && g_ascii_isdigit(self->next[1])))
        return parse_number(self);
    if (parser_accept(self, ".true."))
        return new_literal(self, (value){.type = TYPE_LOGICAL, .number = {SCALAR_ONE, SCALAR_ZERO}});
    if (parser_accept(self, ".false."))
        return new_literal(self, (value){.type = TYPE_LOGICAL});
    if (parser_accept(self, "(")) {
        expression *inner = parse_expression(self);
        if (parser_accept(self, ","))
            inner->next = parse_expression(self);
        parser_expect(self, ")");
        return new_expression(self, inner->next ? EXPRESSION_PAIR : EXPRESSION_CHAIN, inner);
    }
    expression *result = new_expression(self, EXPRESSION_NAME, NULL);
    result->symbol = parse_symbol(self);
    if (parser_accept(self, "(")) {
        result->kind = EXPRESSION_APPLY;
        if (*self->next != ')')
            result->parts = parse_expressions(self);
        parser_expect(self, ")");
    }
    if (*self->next == '%')
        return new_text(self, EXPRESSION_COMPONENT, result, 1 + source_name_length(self->next + 1));
    return result;
}

static gboolean accept_operator(parser *self, level wanted, operator_kind *kind)
{
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (*self->next != *operators[i].text ||
            strncmp(self->next, operators[i].text, strlen(operators[i].text)) != 0)
            continue;
        *kind = operators[i].kind;
        return operators[i].level == wanted && parser_accept(self, operators[i].text);
    }
    return FALSE;
}

static expression *parse_level(parser *self, level at);

static expression *parse_nested(parser *self, level at)
{
    if (++self->depth > MOST_NESTING)
        refuse(self->graph->space, self->where, "an expression nests deeper than the limit of %d",
               MOST_NESTING);
    expression *result = parse_level(self, at);
    self->depth--;
    return result;
}

/* Like gfortran, this lets a sign follow an operator: a*-b. */
static expression *parse_operand(parser *self, level at)
{
    if (at == LEVEL_AND && parser_accept(self, ".not."))
        return new_expression(self, EXPRESSION_NOT, parse_nested(self, LEVEL_COMPARISON));
    if (at == LEVEL_PRODUCT && parser_accept(self, "-"))
        return new_expression(self, EXPRESSION_NEGATE, parse_nested(self, LEVEL_POWER));
    if (at == LEVEL_PRODUCT)
        parser_accept(self, "+");
    return at == LEVEL_POWER ? parse_primary(self) : parse_level(self, at + 1);
}

static expression *parse_level(parser *self, level at)
{
    expression *first = parse_operand(self, at), *last = first;
    for (operator_kind kind; accept_operator(self, at, &kind); last = last->next) {
        if (kind != OPERATOR_POWER)
            last->next = parse_operand(self, at);
        else if (parser_accept(self, "-"))
            last->next = new_expression(self, EXPRESSION_NEGATE, parse_nested(self, LEVEL_POWER));
        else
            last->next = parse_nested(self, LEVEL_POWER);
        last->next->joined_by = kind;
    }
    return first->next ? new_expression(self, EXPRESSION_CHAIN, first) : first;
}

expression *parse_expression(parser *self)
{
    return parse_nested(self, LEVEL_EQUIVALENCE);
}
