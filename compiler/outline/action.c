/* Tells executable statements apart, in text that has no blanks. */
#include "compiler/outline/scope.h"

#include <string.h>

/* A keyword comes before any that it starts with. */
static const char *const keywords[] = {
    "elseif", "else",     "endif", "enddo", "endselect", "endfile", "selectcase", "casedefault", "case",
    "call",   "continue", "cycle", "exit",  "goto",      "return",  "stop",       "format",      "read",
    "write",  "print",    "open",  "close", "rewind",    "flush",   "backspace",  "inquire",     "pause"};

static const char *after_parentheses(const char *text)
{
    const char *close = *text == '(' ? source_find(text + 1, ')') : NULL;
    return close ? close + 1 : NULL;
}

/* A variable, an element, a substring or a component, and then a single equals sign. */
static gboolean is_assignment(const char *text)
{
    text += source_name_length(text);
    while (*text == '%' || after_parentheses(text))
        text = *text == '%' ? text + 1 + source_name_length(text + 1) : after_parentheses(text);
    return text[0] == '=' && text[1] != '>' && !source_find(text, ',');
}

static gboolean is_loop(const char *text)
{
    const char *rest = text + strlen("do");
    if (!g_str_has_prefix(text, "do"))
        return FALSE;
    rest += strspn(rest, G_CSET_DIGITS ",");
    return !*rest || g_str_has_prefix(rest, "while(") || rest[source_name_length(rest)] == '=';
}

static void read_keyword(action *self, const char *text)
{
    if (is_assignment(text))
        self->keyword = "";
    else if (g_str_has_prefix(text, "${")) /* a gap in the recycler's template */
        self->keyword = "$";
    else if (is_loop(text))
        self->keyword = "do";
    for (gsize i = 0; !self->keyword && i < G_N_ELEMENTS(keywords); i++)
        if (g_str_has_prefix(text, keywords[i]))
            self->keyword = keywords[i];
    self->rest = text + (self->keyword ? strlen(self->keyword) : 0);
}

action action_read(workspace *space, const source_statement *source)
{
    action self = {.source = source};
    const char *text = source->text;
    /* The name of a loop changes nothing that it touches. */
    const char *colon = text + source_name_length(text);
    if (colon > text && *colon == ':' && is_loop(colon + 1))
        text = colon + 1;
    /* A WHERE statement touches what an IF statement would. */
    const char *masked = g_str_has_prefix(text, "where(") ? after_parentheses(text + strlen("where")) : NULL;
    if (masked && source_name_length(masked) && is_assignment(masked))
        return (action){.source = source,
                        .keyword = "",
                        .rest = masked,
                        .condition =
                            workspace_printf(space, "any%.*s", (int)(masked - text - strlen("where")),
                                             text + strlen("where"))};
    const char *after =
        g_str_has_prefix(text, "if(") && !is_assignment(text) ? after_parentheses(text + 2) : NULL;
    /* A block IF, or an arithmetic one. */
    if (after && (g_str_equal(after, "then") || g_ascii_isdigit(*after)))
        return (action){.source = source, .keyword = "if", .rest = text + strlen("if")};
    if (after)
        self.condition =
            workspace_printf(space, "%.*s", (int)(after - text - strlen("if()")), text + strlen("if("));
    read_keyword(&self, after ? after : text);
    return self;
}

void action_print(const action *self, GString *text)
{
    if (self->source->label)
        g_string_append_printf(text, "%d ", self->source->label);
    if (self->condition)
        g_string_append(g_string_append(g_string_append(text, "if ("), self->condition), ") ");
    g_string_append(text, self->keyword);
    const gsize label = g_str_equal(self->keyword, "do") ? strspn(self->rest, G_CSET_DIGITS) : 0;
    if (*self->keyword && *self->rest)
        g_string_append_c(text, ' ');
    if (label)
        g_string_append_c(g_string_append_len(text, self->rest, (gssize)label), ' ');
    g_string_append_c(g_string_append(text, self->rest + label), '\n');
}

/* The length of an operator or a constant such as .and. or .true., or 0. */
static gsize dotted_length(const char *text)
{
    const gsize letters = *text == '.' ? strspn(text + 1, G_CSET_a_2_z) : 0;
    return letters && text[letters + 1] == '.' ? letters + 2 : 0;
}

static const char *after_number(const char *text)
{
    text += strspn(text, G_CSET_DIGITS);
    if (*text == '.' && !dotted_length(text))
        text += 1 + strspn(text + 1, G_CSET_DIGITS);
    if (*text && strchr("edq", *text)) {
        const char *digits = text + 1 + (text[1] == '+' || text[1] == '-');
        text = g_ascii_isdigit(*digits) ? digits + strspn(digits, G_CSET_DIGITS) : text;
    }
    return text;
}

const char *action_next_name(const char *text, const char *end, gsize *length)
{
    while (text < end) {
        if (*text == '\'' || *text == '"') {
            const char *close = memchr(text + 1, *text, (gsize)(end - text - 1));
            text = close ? close + 1 : text + 1;
        } else if (dotted_length(text)) {
            text += dotted_length(text);
        } else if (g_ascii_isdigit(*text)) {
            text = after_number(text);
        } else if (*text == '%') {
            text += 1 + source_name_length(text + 1);
        } else if ((*length = source_name_length(text))) {
            return text;
        } else {
            text++;
        }
    }
    return NULL;
}
