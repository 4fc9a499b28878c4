/* Makes terms, and applies the laws that bring equal ones to one form. Real sums and products are taken as
 * associative, since a kernel agrees with the Fortran only to rounding anyway. */
#include "compiler/outline/meaning/term.h"

#include <math.h>
#include <string.h>

enum { MOST_OPERANDS = 256 };

static term *new_term(term_pool *pool, term pattern)
{
    term *self = workspace_copy(pool->space, &pattern, sizeof pattern);
    self->parts =
        pattern.count ? workspace_copy(pool->space, pattern.parts, pattern.count * sizeof(term *)) : NULL;
    self->where = pool->where;
    /* The digests of known routines depend on this, and GLib's hash of a double differs between releases. */
    guint64 bits;
    memcpy(&bits, &self->number, sizeof bits);
    self->order = (self->label ? g_str_hash(self->label) : 0) + (guint)(bits >> 32) + (guint)self->kind * 8 +
                  (guint)self->type;
    for (guint i = 0; i < pattern.count; i++) {
        self->order = (self->order ^ self->order >> 15) * 0x9e3779b1u + pattern.parts[i]->order;
        self->loops |= pattern.parts[i]->loops;
    }
    if (self->kind == TERM_COUNTER)
        self->loops |= 1u << (guint)self->number;
    /* The loop is over, but what it carried may depend on any loop around it. */
    if (self->kind == TERM_FINAL)
        self->loops = (1u << (guint)pattern.parts[0]->parts[1]->number) - 1;
    return self;
}

const term *term_make(term_pool *pool, term pattern)
{
    pattern.label = g_intern_string(pattern.label);
    g_autoptr(GString) key = g_string_new("");
    g_string_printf(key, "%d %d %p %a ", pattern.kind, pattern.type, (const void *)pattern.label,
                    pattern.number);
    if (pattern.count)
        g_string_append_len(key, (const char *)pattern.parts, (gssize)(pattern.count * sizeof(term *)));
    void **known = memo_slot(pool->known, key->str, key->len);
    return *known ? *known : (*known = new_term(pool, pattern));
}

term *term_carry(term_pool *pool, const char *label, const term *first, const term *counter)
{
    return new_term(pool,
                    (term){TERM_CARRIED, first->type, g_intern_string(label), TERM_PARTS(first, counter)});
}

const term *term_number(term_pool *pool, term_type type, double number)
{
    /* Adding zero makes -0 the same as 0. */
    return term_make(pool, (term){TERM_NUMBER, type, .number = number + 0.0});
}

gboolean term_is(const term *self, double number)
{
    return self->kind == TERM_NUMBER && self->number == number;
}

const term *term_input(term_pool *pool, term_type type, const char *label)
{
    return term_make(pool, (term){.kind = TERM_INPUT, .type = type, .label = label});
}

const term *term_list(term_pool *pool, const char *label, const GPtrArray *parts)
{
    return term_make(pool, (term){TERM_LIST, TERM_OTHER, label, .count = parts->len,
                                  .parts = (const term *const *)parts->pdata});
}

const term *term_convert(term_pool *pool, term_type type, const term *a)
{
    /* A double holds every integer and every single exactly. */
    if (a->kind == TERM_CONVERT && a->type == TERM_DOUBLE && a->parts[0]->type == type && type != TERM_OTHER)
        return a->parts[0];
    if (a->kind == TERM_NUMBER && type == TERM_DOUBLE)
        return term_number(pool, type, a->number);
    return a->type == type ? a : term_make(pool, (term){TERM_CONVERT, type, TERM_PARTS(a)});
}

/* Where a type is not one of the usual, no conversion can be spelt out. */
static term_type promote(term_pool *pool, const term **a, const term **b)
{
    const term_type type = (*a)->type && (*b)->type ? MAX((*a)->type, (*b)->type) : TERM_OTHER;
    *a = type ? term_convert(pool, type, *a) : *a;
    *b = type ? term_convert(pool, type, *b) : *b;
    return type;
}

static int compare_orders(const void *first, const void *second)
{
    const guint a = (*(const term *const *)first)->order, b = (*(const term *const *)second)->order;
    return (a > b) - (a < b);
}

static void add_operands(GPtrArray *operands, term_kind kind, const term *a)
{
    for (guint i = 0; i < (a->kind == kind ? a->count : 1); i++) {
        const term *next = a->kind == kind ? a->parts[i] : a;
        if (kind != TERM_AND || !g_ptr_array_find(operands, next, NULL))
            g_ptr_array_add(operands, (term *)next);
    }
}

/* The result of an operation on two numbers, or NULL if the Fortran's would overflow. */
static const term *fold(term_pool *pool, term_type type, double exact)
{
    if (!(fabs(exact) <= G_MAXINT32))
        return NULL;
    return term_number(pool, type, type == TERM_SINGLE ? (double)(float)exact : exact);
}

/* A sum, a product or a conjunction, whose operands are in no order. Numbers that are apart stay apart, since
 * (X+1D30)-1D30 is not X. */
static const term *gather(term_pool *pool, term_kind kind, const term *a, const term *b)
{
    const term_type type = promote(pool, &a, &b);
    if (type == TERM_OTHER)
        return term_make(pool, (term){kind, type, TERM_PARTS(a, b)});
    if (kind == TERM_AND && (term_is(a, 0) || term_is(b, 0)))
        return term_number(pool, type, 0);
    const double neutral = kind == TERM_SUM ? 0 : 1;
    if (term_is(a, neutral) || term_is(b, neutral))
        return term_is(a, neutral) ? b : a;
    const term *folded =
        a->kind == TERM_NUMBER && b->kind == TERM_NUMBER
            ? fold(pool, type, kind == TERM_SUM ? a->number + b->number : a->number * b->number)
            : NULL;
    if (folded)
        return folded;
    GPtrArray *operands = workspace_list(pool->space);
    add_operands(operands, kind, a);
    add_operands(operands, kind, b);
    if (operands->len > MOST_OPERANDS)
        refuse(pool->space, pool->where, "an expression passes the limit of %d operands", MOST_OPERANDS);
    g_ptr_array_sort(operands, compare_orders);
    return operands->len == 1 ? operands->pdata[0]
                              : term_make(pool, (term){kind, type, .count = operands->len,
                                                       .parts = (const term *const *)operands->pdata});
}

const term *term_negate(term_pool *pool, const term *a)
{
    return a->kind == TERM_NUMBER   ? term_number(pool, a->type, -a->number)
           : a->kind == TERM_NEGATE ? a->parts[0]
                                    : term_make(pool, (term){TERM_NEGATE, a->type, TERM_PARTS(a)});
}

const term *term_add(term_pool *pool, const term *a, const term *b)
{
    return gather(pool, TERM_SUM, a, b);
}

const term *term_multiply(term_pool *pool, const term *a, const term *b)
{
    return gather(pool, TERM_PRODUCT, a, b);
}

const term *term_divide(term_pool *pool, const term *a, const term *b)
{
    const term_type type = promote(pool, &a, &b);
    if (type != TERM_DOUBLE)
        return term_make(pool, (term){TERM_FUNCTION, type, "/", TERM_PARTS(a, b)});
    if (a->kind == TERM_NUMBER && b->kind == TERM_NUMBER)
        return term_number(pool, type, a->number / b->number);
    for (guint i = 0; i < (b->kind == TERM_PRODUCT ? b->count : 1); i++) {
        const term *factor = b->kind == TERM_PRODUCT ? b->parts[i] : b;
        a = term_multiply(pool, a,
                          factor->kind == TERM_NUMBER ? term_number(pool, type, 1 / factor->number)
                          : factor->kind == TERM_INVERSE
                              ? factor->parts[0]
                              : term_make(pool, (term){TERM_INVERSE, type, TERM_PARTS(factor)}));
    }
    return a;
}

const term *term_equal(term_pool *pool, const term *a, const term *b)
{
    promote(pool, &a, &b);
    return term_make(pool, (term){TERM_EQUAL, TERM_LOGICAL,
                                  TERM_PARTS(a->order > b->order ? b : a, a->order > b->order ? a : b)});
}

/* Between integers, I > 10 is the opposite of I < 11. */
const term *term_less(term_pool *pool, const term *a, const term *b)
{
    if (promote(pool, &a, &b) == TERM_INTEGER && a->kind == TERM_NUMBER && b->kind != TERM_NUMBER)
        return term_not(pool, term_less(pool, b, term_number(pool, TERM_INTEGER, a->number + 1)));
    return term_make(pool, (term){TERM_LESS, TERM_LOGICAL, TERM_PARTS(a, b)});
}

/* Between reals it is not the opposite of >, because of NaN. */
const term *term_at_most(term_pool *pool, const term *a, const term *b)
{
    return promote(pool, &a, &b) == TERM_INTEGER
               ? term_not(pool, term_less(pool, b, a))
               : term_or(pool, term_less(pool, a, b), term_equal(pool, a, b));
}

const term *term_not(term_pool *pool, const term *a)
{
    return a->kind == TERM_NUMBER ? term_number(pool, TERM_LOGICAL, a->number == 0)
           : a->kind == TERM_NOT  ? a->parts[0]
                                  : term_make(pool, (term){TERM_NOT, TERM_LOGICAL, TERM_PARTS(a)});
}

const term *term_and(term_pool *pool, const term *a, const term *b)
{
    return gather(pool, TERM_AND, a, b);
}

const term *term_or(term_pool *pool, const term *a, const term *b)
{
    return term_not(pool, term_and(pool, term_not(pool, a), term_not(pool, b)));
}

/* IF (A) THEN, around IF (B), is IF (A.AND.B). Returns NULL unless `inner` is such a choice. */
static const term *join_choices(term_pool *pool, const term *condition, const term *inner, const term *other)
{
    if (inner->kind != TERM_SELECT)
        return NULL;
    const term *second = inner->parts[0], *then = inner->parts[1], *otherwise = inner->parts[2];
    if (second == condition || second == term_not(pool, condition))
        return term_select(pool, condition, second == condition ? then : otherwise, other);
    if (otherwise == other)
        return term_select(pool, term_and(pool, condition, second), then, other);
    return then == other
               ? term_select(pool, term_and(pool, condition, term_not(pool, second)), otherwise, other)
               : NULL;
}

static const term *select_logical(term_pool *pool, const term *condition, const term *then,
                                  const term *otherwise)
{
    const term *unless = term_not(pool, condition);
    if (then == condition || term_is(then, 1))
        return term_or(pool, condition, otherwise);
    if (otherwise == condition || term_is(otherwise, 0))
        return term_and(pool, condition, then);
    if (then == unless || term_is(then, 0))
        return term_and(pool, unless, otherwise);
    return otherwise == unless || term_is(otherwise, 1) ? term_or(pool, unless, then) : NULL;
}

const term *term_select(term_pool *pool, const term *condition, const term *then, const term *otherwise)
{
    if (then == otherwise || condition->kind == TERM_NUMBER)
        return term_is(condition, 0) ? otherwise : then;
    if (condition->kind == TERM_NOT)
        return term_select(pool, condition->parts[0], otherwise, then);
    if (then->kind == TERM_STORE && otherwise->kind == TERM_STORE && then->parts[0] == otherwise->parts[0] &&
        then->parts[1] == otherwise->parts[1])
        return term_store(pool, then->parts[0], then->parts[1],
                          term_select(pool, condition, then->parts[2], otherwise->parts[2]));
    const term *simpler =
        then->type == TERM_LOGICAL ? select_logical(pool, condition, then, otherwise) : NULL;
    simpler = simpler ? simpler : join_choices(pool, condition, then, otherwise);
    simpler = simpler ? simpler : join_choices(pool, term_not(pool, condition), otherwise, then);
    return simpler ? simpler
                   : term_make(pool, (term){TERM_SELECT, then->type, TERM_PARTS(condition, then, otherwise)});
}

const term *term_load(term_pool *pool, const term *array, const term *subscripts)
{
    if (array->kind == TERM_UNIFORM || (array->kind == TERM_STORE && array->parts[1] == subscripts))
        return array->parts[array->count - 1];
    if (array->kind == TERM_SELECT && array->parts[1]->kind == TERM_STORE &&
        array->parts[1]->parts[1] == subscripts)
        return term_select(pool, array->parts[0], array->parts[1]->parts[2],
                           term_load(pool, array->parts[2], subscripts));
    return term_make(pool, (term){TERM_LOAD, array->type, TERM_PARTS(array, subscripts)});
}

const term *term_store(term_pool *pool, const term *array, const term *subscripts, const term *value)
{
    array = array->kind == TERM_STORE && array->parts[1] == subscripts ? array->parts[0] : array;
    return term_make(pool, (term){TERM_STORE, array->type, TERM_PARTS(array, subscripts, value)});
}

static const term *successor(const term *self, guint place)
{
    return place < self->count ? self->parts[place] : place == self->count ? self->next : NULL;
}

GPtrArray *term_reach(workspace *space, const term *root)
{
    GPtrArray *reached = workspace_list(space);
    GHashTable *seen = workspace_table(space, NULL, NULL);
    g_ptr_array_add(reached, (term *)root);
    g_hash_table_add(seen, (term *)root);
    for (guint i = 0; i < reached->len; i++) {
        const term *part;
        for (guint place = 0; (part = successor(reached->pdata[i], place)); place++)
            if (g_hash_table_add(seen, (term *)part))
                g_ptr_array_add(reached, (term *)part);
    }
    return reached;
}

char *term_print(workspace *space, const term *root)
{
    const GPtrArray *reached = term_reach(space, root);
    GHashTable *numbers = workspace_table(space, NULL, NULL);
    for (guint i = 0; i < reached->len; i++)
        g_hash_table_insert(numbers, reached->pdata[i], GUINT_TO_POINTER(i));
    GString *text = g_string_new("");
    for (guint i = 0; i < reached->len; i++) {
        const term *next = reached->pdata[i], *part;
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(text, "%d %d <%s> %s", next->kind, next->type, next->label ? next->label : "",
                               g_ascii_dtostr(number, sizeof number, next->number));
        for (guint place = 0; (part = successor(next, place)); place++)
            g_string_append_printf(text, " %u", GPOINTER_TO_UINT(g_hash_table_lookup(numbers, part)));
        g_string_append_c(text, '\n');
    }
    return workspace_adopt(space, g_string_free(text, FALSE), g_free);
}
