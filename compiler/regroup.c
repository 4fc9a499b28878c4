/* Opens every sum that depends on a leg's components, and closes it again in a better way. Multiples of one
 * thing are collected: p.V + q.V becomes (p + q).V, whose bracket serves all helicities. Terms that always
 * come together, with the same relative signs, are added once. */
#include "compiler/regroup.h"

/* Sums that share their parts can open into very many terms. Past this many, the rest stay closed. */
enum { MOST_OPENED = 1 << 14 };

/* `factor` depends on no component. */
typedef struct term {
    scalar atom, factor;
} term;

/* Terms that have the same signs in the same sums, but for one overall sign. */
typedef struct group {
    GArray *terms;
} group;

typedef struct use {
    GArray *sums; /* of guint: twice the sum's number, plus 1 if the term is taken away */
    group *group;
} use;

typedef struct sum {
    GArray *terms;
    scalar built;
    gboolean is_built;
} sum;

typedef struct regrouping {
    scalar_graph *graph;
    workspace *space;
    GHashTable *sums; /* from an unsigned node */
    GPtrArray *order;
    memo *uses, *groups;
    guint opened;
} regrouping;

static gboolean varies(const regrouping *self, scalar a)
{
    return (scalar_look(self->graph, a)->dependence & DEPENDS_ON(INPUT_COMPONENT)) != 0;
}

static void add_term(regrouping *self, GArray *terms, scalar atom, scalar factor)
{
    term added = {atom & ~1u, scalar_signed(factor, atom)};
    for (guint i = 0; i < terms->len; i++) {
        term *known = &g_array_index(terms, term, i);
        if (known->atom != added.atom)
            continue;
        if ((known->factor = scalar_add(self->graph, known->factor, added.factor)) == SCALAR_ZERO)
            g_array_remove_index(terms, i);
        return;
    }
    g_array_append_val(terms, added);
}

static void list_terms(regrouping *self, GArray *terms, scalar a)
{
    const scalar_node *node = scalar_look(self->graph, a);
    const scalar *parts = node->arguments;
    if (node->operation == PLAN_ADD && varies(self, a) && self->opened++ < MOST_OPENED) {
        list_terms(self, terms, scalar_signed(parts[0], a));
        list_terms(self, terms, scalar_signed(parts[1], a));
    } else if (node->operation == PLAN_MULTIPLY && varies(self, parts[0]) != varies(self, parts[1])) {
        int atom = varies(self, parts[1]);
        add_term(self, terms, scalar_signed(parts[atom], a), parts[!atom]);
    } else {
        add_term(self, terms, a, SCALAR_ONE);
    }
}

static use *use_of(regrouping *self, term given)
{
    given.factor &= ~1u;
    void **slot = memo_slot(self->uses, &given, sizeof given);
    if (!*slot)
        *slot = workspace_copy(self->space, &(use){workspace_array(self->space, sizeof(guint)), NULL},
                               sizeof(use));
    return *slot;
}

static void survey(regrouping *self, scalar a)
{
    const scalar_node *node = scalar_look(self->graph, a);
    if (!varies(self, a) || g_hash_table_contains(self->sums, GUINT_TO_POINTER(a & ~1u)))
        return;
    sum *own = WORKSPACE_NEW(self->space, sum, 1);
    g_hash_table_insert(self->sums, GUINT_TO_POINTER(a & ~1u), own);
    if (node->operation != PLAN_ADD) {
        for (int i = 0; i < plan_arity(node->operation); i++)
            survey(self, node->arguments[i]);
        return;
    }
    own->terms = workspace_array(self->space, sizeof(term));
    list_terms(self, own->terms, node->arguments[0]);
    list_terms(self, own->terms, node->arguments[1]);
    g_ptr_array_add(self->order, own);
    const term *terms = (const term *)(void *)own->terms->data;
    for (guint i = 0; i < own->terms->len; i++)
        g_array_append_vals(use_of(self, terms[i])->sums,
                            &(guint){2 * self->order->len + (terms[i].factor & 1)}, 1);
    for (guint i = 0; i < own->terms->len; i++)
        survey(self, terms[i].atom);
}

/* A group holds its terms with the signs that they have in the first of its sums. */
static void join_group(regrouping *self, term joining)
{
    use *own = use_of(self, joining);
    if (own->group)
        return;
    for (guint i = 0; i < own->sums->len; i++)
        g_array_index(own->sums, guint, i) ^= joining.factor & 1;
    void **slot = memo_slot(self->groups, own->sums->data, own->sums->len * sizeof(guint));
    if (!*slot)
        *slot =
            workspace_copy(self->space, &(group){workspace_array(self->space, sizeof(term))}, sizeof(group));
    own->group = *slot;
    g_array_append_val(own->group->terms, joining);
}

static scalar build(regrouping *self, scalar a);

static scalar build_group(regrouping *self, const group *together)
{
    scalar total = SCALAR_ZERO;
    for (guint i = 0; i < together->terms->len; i++) {
        const term *next = &g_array_index(together->terms, term, i);
        total = scalar_add(self->graph, total,
                           scalar_multiply(self->graph, build(self, next->atom), next->factor));
    }
    return total;
}

/* A group's first term stands for all of it. */
static scalar build_sum(regrouping *self, const GArray *terms)
{
    scalar total = SCALAR_ZERO;
    for (guint i = 0; i < terms->len; i++) {
        const term *next = &g_array_index(terms, term, i);
        const group *together = use_of(self, *next)->group;
        const term *first = &g_array_index(together->terms, term, 0);
        if (first->atom == next->atom)
            total = scalar_add(self->graph, total,
                               scalar_signed(build_group(self, together), first->factor ^ next->factor));
    }
    return total;
}

static scalar build(regrouping *self, scalar a)
{
    sum *own = g_hash_table_lookup(self->sums, GUINT_TO_POINTER(a & ~1u));
    const scalar_node *node = scalar_look(self->graph, a);
    if (!own || node->operation == PLAN_LOAD)
        return a;
    if (!own->is_built) {
        scalar parts[3] = {0};
        for (int i = 0; !own->terms && i < plan_arity(node->operation); i++)
            parts[i] = build(self, node->arguments[i]);
        own->built = own->terms ? build_sum(self, own->terms)
                                : scalar_apply(self->graph, node->operation, parts[0], parts[1], parts[2]);
        own->is_built = TRUE;
    }
    return scalar_signed(own->built, a);
}

void regroup_sums(scalar_graph *graph, complex_scalar *values, guint count)
{
    g_autoptr(workspace) space = workspace_new();
    regrouping self = {
        graph,           space, workspace_table(space, NULL, NULL), workspace_list(space), memo_new(space),
        memo_new(space), 0};
    for (guint i = 0; i < count; i++) {
        survey(&self, values[i].re);
        survey(&self, values[i].im);
    }
    for (guint i = 0; i < self.order->len; i++) {
        const GArray *terms = ((const sum *)self.order->pdata[i])->terms;
        for (guint j = 0; j < terms->len; j++)
            join_group(&self, g_array_index(terms, term, j));
    }
    for (guint i = 0; i < count; i++) {
        values[i].re = build(&self, values[i].re);
        values[i].im = build(&self, values[i].im);
    }
}
