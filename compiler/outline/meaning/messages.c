/* Follows SMATRIXn's PRINT and WRITE statements. That it prints, and which values, is part of its meaning;
 * the words around them are not. */
#include "compiler/outline/meaning/runner.h"

#include <string.h>

static void add_items(runner *self, const char *text, gsize length, gboolean with_words, GPtrArray *items);

/* (items, name = first, last) */
static const term *implied_loop(runner *self, const char *text, const char *equals, gboolean with_words)
{
    const char *comma = g_strrstr_len(text, equals - text, ",");
    parser at = runner_parser(self, comma ? comma + 1 : "");
    variable *counting = runner_variable(self, parse_primary(&at));
    parser_expect(&at, "=");
    const term *counter = runner_counter(self, parse_expressions(&at));
    parser_expect(&at, ")");
    parser_expect_end(&at);
    if (!counting || counting->bounds || counting->is_counting)
        parser_refuse(&at);
    GPtrArray *items = workspace_list(self->pool->space);
    const term *effects = self->effects->value;
    g_ptr_array_add(items, (term *)(counting->value = counter));
    self->loop_depth++;
    add_items(self, text + 1, (gsize)(comma - text - 1), with_words, items);
    self->loop_depth--;
    if (self->effects->value != effects)
        runner_refuse(self, "a list of items calls a routine again and again");
    counting->value = term_make(self->pool, (term){TERM_FUNCTION, TERM_INTEGER, "after",
                                                   .count = counter->count, .parts = counter->parts});
    return term_list(self->pool, "each", items);
}

static void add_items(runner *self, const char *text, gsize length, gboolean with_words, GPtrArray *items)
{
    const GPtrArray *texts = source_list(self->pool->space, text, length);
    for (guint i = 0; i < texts->len; i++) {
        const char *item = texts->pdata[i], *equals = *item == '(' ? source_find(item + 1, '=') : NULL;
        const term *next =
            equals ? implied_loop(self, item, equals, with_words) : runner_evaluate_text(self, item);
        if (with_words || next->kind != TERM_INPUT || !next->label || *next->label != '\'')
            g_ptr_array_add(items, (term *)next);
    }
}

gboolean runner_write(runner *self, const char *text)
{
    term_pool *pool = self->pool;
    GPtrArray *items = workspace_list(pool->space);
    parser at = runner_parser(self, text);
    if (parser_accept(&at, "print*,") || parser_accept(&at, "write(*,*)") ||
        parser_accept(&at, "write(6,*)")) {
        add_items(self, at.next, strlen(at.next), FALSE, items);
        self->effects->value =
            term_make(pool, (term){TERM_EFFECT, TERM_OTHER, "print",
                                   TERM_PARTS(self->effects->value, term_list(pool, NULL, items))});
        return TRUE;
    }
    variable *buffer = parser_accept(&at, "write(") ? runner_variable(self, parse_primary(&at)) : NULL;
    if (!buffer || buffer->bounds || !g_str_has_prefix(buffer->declared->type, "character"))
        return FALSE;
    parser_expect(&at, ",");
    const expression *format = parse_primary(&at);
    parser_expect(&at, ")");
    if (format->kind != EXPRESSION_TEXT || strpbrk(format->text, "'\"hH"))
        return FALSE;
    add_items(self, at.next, strlen(at.next), TRUE, items);
    g_autofree char *label = g_ascii_strdown(format->text, -1);
    buffer->value = term_list(pool, label, items);
    return TRUE;
}
