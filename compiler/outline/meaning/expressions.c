/* Turns SMATRIXn's expressions, assignments and calls into terms. */
#include "compiler/outline/meaning/runner.h"
#include "compiler/outline/outline.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CONSTANT_DEPTH = 16 };

static gboolean lists(const char *words, const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return strstr(words, word) != NULL;
}

static const declared_name *declaration_of(const runner *self, const expression *mention)
{
    return scope_name(self->unit, mention->symbol->name, strlen(mention->symbol->name));
}

/* In these places SMATRIXn has its own n, which ungrouped output spells as 1. */
static const term *evaluate_at(runner *self, const char *owner, guint place, const expression *source)
{
    static const char places[] = " confsub:0 subdiag:0 ntry:0 goodhel:1 select_color:3 ";
    const term *found = runner_evaluate(self, source);
    const char *digits = self->unit->name + strcspn(self->unit->name, G_CSET_DIGITS);
    if (term_is(found, *digits ? (double)strtol(digits, NULL, 10) : 1) && found->type == TERM_INTEGER &&
        lists(places, workspace_printf(self->pool->space, "%s:%u", owner, place)))
        return term_input(self->pool, TERM_INTEGER, "subprocess");
    return found;
}

static GPtrArray *subscripts_of(runner *self, const variable *array, const expression *element)
{
    GPtrArray *subscripts = workspace_list(self->pool->space);
    const expression *next = element->parts;
    for (; subscripts->len < array->bounds->count; next = next ? next->next : NULL) {
        const term *range = array->bounds->parts[subscripts->len], *subscript = range;
        if (next && next->kind == EXPRESSION_RANGE) {
            const term *first = next->from ? runner_evaluate(self, next->from) : range->parts[0];
            const term *last = next->to ? runner_evaluate(self, next->to) : range->parts[1];
            subscript =
                term_make(self->pool, (term){.kind = TERM_LIST, .label = ":", TERM_PARTS(first, last)});
        } else if (next) {
            subscript = evaluate_at(self, array->declared->name, subscripts->len, next);
        } else if (element->kind != EXPRESSION_NAME) {
            break;
        }
        g_ptr_array_add(subscripts, (term *)subscript);
    }
    if (next || subscripts->len < array->bounds->count)
        runner_refuse(self, "the subscripts of %s do not fit its declaration", array->declared->name);
    return subscripts;
}

void runner_note_look(runner *self, const variable *used)
{
    if (used->declared->argument == 1 && !self->result->looks_at_momenta.file)
        self->result->looks_at_momenta = self->pool->where;
}

static guint properties_of(const variable *array, const GPtrArray *subscripts)
{
    const char *block = array->declared->block ? array->declared->block : "";
    const term *first = subscripts->pdata[0], *last_range = array->bounds->parts[array->bounds->count - 1];
    if (g_str_equal(block, "to_polarization"))
        return (term_is(first, 2) ? 0 : SUM_POLARISES_FIRST_BEAM) |
               (term_is(first, 1) ? 0 : SUM_POLARISES_SECOND_BEAM);
    if (g_str_equal(block, "block_goodhel") && array->bounds->count == 2)
        return term_is(last_range->parts[1], 2) ? SUM_HAS_GOODHEL_BY_MIRROR : SUM_HAS_GOODHEL_BY_SUBPROCESS;
    return g_str_equal(block, "nb_hel_state") ? SUM_WEIGHS_SPIN_STATES : 0;
}

static const term *load(runner *self, const variable *from, const expression *mention)
{
    runner_note_look(self, from);
    if (!from->bounds)
        return from->value;
    const GPtrArray *subscripts = subscripts_of(self, from, mention);
    const term *element = term_load(self->pool, from->value, term_list(self->pool, NULL, subscripts));
    if (properties_of(from, subscripts))
        g_hash_table_insert(self->properties, (term *)element,
                            GUINT_TO_POINTER(properties_of(from, subscripts)));
    return element;
}

/* What a name holds once it is given a value. A text may be cut short, and a number of a rare kind rounded.
 */
static const term *as_held(runner *self, const declared_name *name, const term *given)
{
    const term_type type = runner_type(name);
    return type ? term_convert(self->pool, type, given)
                : term_make(self->pool, (term){TERM_CONVERT, type, name->type, TERM_PARTS(given)});
}

/* A size that follows the process stays a name. So does a routine, or a variable of a module. */
static const term *evaluate_name(runner *self, const declared_name *name)
{
    if (name->constant && forms_has_constant(name))
        return term_input(self->pool, runner_type(name), name->name);
    if (name->constant) {
        if (++self->constant_depth > MOST_CONSTANT_DEPTH || name->bounds)
            runner_refuse(self, "cannot work out %s", name->name);
        const term *defined = runner_evaluate_text(self, name->constant);
        self->constant_depth--;
        return as_held(self, name, defined);
    }
    g_autofree char *label = forms_without_number(self->unit, name->name);
    return term_make(self->pool, (term){TERM_INPUT, TERM_OTHER, label, TERM_PARTS(self->effects->value)});
}

/* An array is handed over as the place of an element. So W(:,I) is the same argument as W(1,I). */
static const term *argument_of(runner *self, const variable *passed, const expression *mention)
{
    GPtrArray *parts =
        passed->bounds ? subscripts_of(self, passed, mention) : workspace_list(self->pool->space);
    for (guint i = 0; passed->bounds && i < parts->len && parts->pdata[i] == passed->bounds->parts[i]; i++)
        parts->pdata[i] = (term *)passed->bounds->parts[i]->parts[0];
    g_ptr_array_insert(parts, 0, (term *)passed->value);
    return passed->bounds || passed->key ? term_list(self->pool, passed->key, parts) : passed->value;
}

/* All that a routine may read if it is called now. */
static const term *make_call(runner *self, term_kind kind, term_type type, const char *label,
                             const GPtrArray *arguments)
{
    GPtrArray *common = workspace_list(self->pool->space);
    for (guint i = 0; i < self->members->len; i++)
        g_ptr_array_add(common, (term *)((const variable *)self->members->pdata[i])->value);
    return term_make(self->pool,
                     (term){kind, type, label,
                            TERM_PARTS(self->effects->value, term_list(self->pool, NULL, arguments),
                                       term_list(self->pool, NULL, common))});
}

const term *runner_affect(runner *self, const char *label, const GPtrArray *arguments)
{
    const term *effect = make_call(self, TERM_EFFECT, TERM_OTHER, label, arguments);
    for (guint i = 0; i < self->members->len; i++) {
        variable *member = self->members->pdata[i];
        member->value =
            term_make(self->pool, (term){TERM_RESULT, member->value->type, member->key, TERM_PARTS(effect)});
    }
    return self->effects->value = effect;
}

gboolean meaning_runs_matrix(const term *effect)
{
    const term *arguments = effect->parts[1];
    const char *handed = arguments->count ? arguments->parts[0]->label : NULL;
    return lists(" matrix matrix# ", effect->label) || (handed && lists(" matrix matrix# ", handed));
}

/* The routines named here must be known or read in full before a kernel runs, so their habits can be relied
 * on. Any other may change all that it is handed, other than the counter of a loop. */
const term *runner_call(runner *self, const expression *call)
{
    static const char change_nothing[] = " get_channel_cut ds_get_dim_status ",
                      keep_arguments[] = " ds_add_entry ";
    workspace *space = self->pool->space;
    const declared_name *callee = declaration_of(self, call);
    const char *name = workspace_adopt(space, forms_without_number(self->unit, callee->name), g_free);
    GPtrArray *arguments = workspace_list(space), *passed = workspace_list(space);
    for (const expression *next = call->parts; next; next = next->next) {
        variable *own = runner_variable(self, next);
        if (own && g_ptr_array_find(passed, own, NULL))
            runner_refuse(self, "%s is handed to %s twice", own->declared->name, callee->name);
        g_ptr_array_add(arguments, (term *)(own ? argument_of(self, own, next)
                                                : evaluate_at(self, name, arguments->len, next)));
        g_ptr_array_add(passed, own);
    }
    const term_type type = g_str_equal(name, "ds_get_dim_status") ? TERM_INTEGER : runner_type(callee);
    if (lists(change_nothing, name))
        return make_call(self, TERM_FUNCTION, type, name, arguments);
    const term *effect = runner_affect(self, name, arguments);
    for (guint i = 0; i < passed->len; i++) {
        variable *own = passed->pdata[i];
        if (own && !meaning_runs_matrix(effect))
            runner_note_look(self, own);
        if (own && !own->key && !own->is_counting && !lists(keep_arguments, name))
            own->value = term_make(
                self->pool, (term){TERM_RESULT, own->value->type, .number = i + 1, TERM_PARTS(effect)});
    }
    return term_make(self->pool, (term){TERM_RESULT, type, TERM_PARTS(effect)});
}

/* NULL if it is not one of the few intrinsics that have several names, or hardly any effect. */
static const term *evaluate_intrinsic(runner *self, const expression *call)
{
    static const struct {
        const char *names, *label;
        guint count;
        term_type type;
    } intrinsics[] = {
        {" abs dabs iabs ", "abs", 1, TERM_OTHER},  {" sign dsign isign ", "sign", 2, TERM_OTHER},
        {" min min0 dmin1 ", "min", 2, TERM_OTHER}, {" max max0 dmax1 ", "max", 2, TERM_OTHER},
        {" dble dfloat ", NULL, 1, TERM_DOUBLE},    {" int idint ", NULL, 1, TERM_INTEGER}};
    guint count = 0;
    for (const expression *next = call->parts; next; next = next->next)
        count++;
    for (gsize i = 0; i < G_N_ELEMENTS(intrinsics) && !declaration_of(self, call)->is_external; i++) {
        if (count != intrinsics[i].count || !lists(intrinsics[i].names, call->symbol->name))
            continue;
        const term *first = runner_evaluate(self, call->parts);
        const term *parts[] = {first, count > 1 ? runner_evaluate(self, call->parts->next) : NULL};
        return intrinsics[i].label
                   ? term_make(self->pool, (term){TERM_FUNCTION, first->type, intrinsics[i].label,
                                                  .count = count, .parts = parts})
                   : term_convert(self->pool, intrinsics[i].type, first);
    }
    return NULL;
}

static const term *operate(term_pool *pool, operator_kind operation, const term *a, const term *b)
{
    switch (operation) {
    case OPERATOR_OR:
        return term_or(pool, a, b);
    case OPERATOR_AND:
        return term_and(pool, a, b);
    case OPERATOR_EQUAL:
    case OPERATOR_EQUIVALENT:
        return term_equal(pool, a, b);
    case OPERATOR_UNEQUAL:
    case OPERATOR_INEQUIVALENT:
        return term_not(pool, term_equal(pool, a, b));
    case OPERATOR_LESS:
        return term_less(pool, a, b);
    case OPERATOR_GREATER:
        return term_less(pool, b, a);
    case OPERATOR_AT_MOST:
        return term_at_most(pool, a, b);
    case OPERATOR_AT_LEAST:
        return term_at_most(pool, b, a);
    case OPERATOR_PLUS:
        return term_add(pool, a, b);
    case OPERATOR_MINUS:
        return term_add(pool, a, term_negate(pool, b));
    case OPERATOR_TIMES:
        return term_multiply(pool, a, b);
    case OPERATOR_OVER:
        return term_divide(pool, a, b);
    default:
        return term_make(pool, (term){TERM_FUNCTION, TERM_OTHER, "**", TERM_PARTS(a, b)});
    }
}

static const term *evaluate_literal(runner *self, value literal)
{
    double number = 0;
    if (literal.type == TYPE_INTEGER)
        return term_number(self->pool, TERM_INTEGER, (double)literal.integer);
    scalar_is_constant(self->literals, literal.number.re, &number);
    return term_number(self->pool,
                       literal.type == TYPE_LOGICAL ? TERM_LOGICAL
                       : literal.single             ? TERM_SINGLE
                                                    : TERM_DOUBLE,
                       number);
}

const term *runner_evaluate(runner *self, const expression *source)
{
    const variable *mentioned = runner_variable(self, source);
    const term *result;
    if (mentioned)
        return load(self, mentioned, source);
    switch (source->kind) {
    case EXPRESSION_LITERAL:
        return evaluate_literal(self, source->literal);
    case EXPRESSION_TEXT:
        return term_input(self->pool, TERM_OTHER, workspace_printf(self->pool->space, "'%s'", source->text));
    case EXPRESSION_NAME:
        return evaluate_name(self, declaration_of(self, source));
    case EXPRESSION_APPLY:
        result = evaluate_intrinsic(self, source);
        return result ? result : runner_call(self, source);
    case EXPRESSION_COMPONENT:
        result = runner_evaluate(self, source->parts);
        return term_make(self->pool, (term){TERM_FUNCTION, TERM_OTHER, source->text, TERM_PARTS(result)});
    case EXPRESSION_NEGATE:
        return term_negate(self->pool, runner_evaluate(self, source->parts));
    case EXPRESSION_NOT:
        return term_not(self->pool, runner_evaluate(self, source->parts));
    case EXPRESSION_CHAIN:
        result = runner_evaluate(self, source->parts);
        for (const expression *next = source->parts->next; next; next = next->next)
            result = operate(self->pool, next->joined_by, result, runner_evaluate(self, next));
        return result;
    default:
        runner_refuse(self, "cannot follow a complex number, or a range that is no subscript");
    }
}

const term *runner_evaluate_text(runner *self, const char *text)
{
    parser at = runner_parser(self, text);
    const expression *parsed = parse_expression(&at);
    parser_expect_end(&at);
    return runner_evaluate(self, parsed);
}

/* JAMP2(0) is the number of colour flows. */
static const term *mark_flows(runner *self, const variable *array, const term *subscript,
                              const term *assigned)
{
    if (!g_str_equal(array->declared->name, "jamp2") || !term_is(subscript, 0) ||
        assigned->kind != TERM_NUMBER || assigned->type != TERM_INTEGER || assigned->number < 1 ||
        (self->result->flows && self->result->flows != assigned->number))
        return assigned;
    self->result->flows = (guint)assigned->number;
    return term_input(self->pool, TERM_INTEGER, "flows");
}

void runner_assign(runner *self, const expression *target, const expression *source)
{
    variable *set = runner_variable(self, target);
    if (!set)
        runner_refuse(self, "%s is no variable with a declared type", target->symbol->name);
    runner_note_look(self, set);
    const term *assigned = runner_evaluate(self, source);
    if (!set->bounds) {
        set->value = as_held(self, set->declared, assigned);
        return;
    }
    const term *subscripts = term_list(self->pool, NULL, subscripts_of(self, set, target));
    const term *first = subscripts->parts[0];
    assigned = as_held(self, set->declared, mark_flows(self, set, first, assigned));
    set->value = subscripts->count == 1 && first->kind == TERM_LIST
                     ? runner_fill(self, set, set->value, first->parts[0], first->parts[1], assigned)
                     : term_store(self->pool, set->value, subscripts, assigned);
}
