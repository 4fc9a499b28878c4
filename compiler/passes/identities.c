/* Leaves out a vertex that is a sum of two others on the same inputs. The three colour structures of the
 * four-gluon vertex add up to zero, so any two give the third. */
#include "compiler/passes/passes.h"

#include "compiler/calculus.h"

/* A rule as the sum of two others. They are NULL if it stays. */
typedef struct identity {
    const rule *rules[2];
    double complex factors[2];
} identity;

typedef struct rewriter {
    network *network;
    workspace *space;
    memo *families;    /* from parts to the rules that are applied to them, by their numbers */
    memo *identities;  /* from such rules to an identity for each */
    GHashTable *terms; /* from a current to the scaled currents that replace it */
} rewriter;

static GPtrArray *family_of(rewriter *self, const current *member)
{
    void **slot = memo_slot(self->families, member->parts, member->part_count * sizeof(current *));
    return *slot ? *slot : (*slot = workspace_list(self->space));
}

static void list_families(rewriter *self, const current *member)
{
    if (!member->rule || g_ptr_array_find(family_of(self, member), member->rule, NULL))
        return;
    GPtrArray *family = family_of(self, member);
    guint place = 0;
    while (place < family->len && ((const rule *)family->pdata[place])->number < member->rule->number)
        place++;
    g_ptr_array_insert(family, (int)place, (rule *)member->rule);
    for (guint i = 0; i < member->part_count; i++)
        list_families(self, member->parts[i]);
}

/* Only factors of 1, -1, i and -i are taken, which lose no digits. */
static identity relate(const rule *whole, const rule *first, const rule *second)
{
    const guint count = whole->component_count;
    const gboolean are_alike = first->component_count == count && second->component_count == count;
    double complex rest[CALCULUS_SAMPLES * PLAN_MOST_COMPONENTS], phase = 1;
    for (int turns = 0; are_alike && turns < 4; turns++, phase *= I) {
        for (guint i = 0; i < CALCULUS_SAMPLES * count; i++)
            rest[i] = whole->fingerprint[i] - phase * first->fingerprint[i];
        const double complex ratio =
            tidy_coefficient(calculus_fingerprint_ratio(rest, second->fingerprint, count));
        if (ratio == 1 || ratio == -1 || ratio == I || ratio == -I)
            return (identity){{first, second}, {phase, ratio}};
    }
    return (identity){0};
}

/* A rule is given by earlier ones that stay. */
static const identity *find_identities(rewriter *self, const GPtrArray *family)
{
    void **slot = memo_slot(self->identities, family->pdata, family->len * sizeof(rule *));
    if (*slot)
        return *slot;
    identity *found = *slot = WORKSPACE_NEW(self->space, identity, family->len);
    for (guint own = 2; own < family->len; own++)
        for (guint second = 1; second < own; second++)
            for (guint first = 0; first < second; first++)
                if (!found[own].rules[0] && !found[first].rules[0] && !found[second].rules[0])
                    found[own] = relate(family->pdata[own], family->pdata[first], family->pdata[second]);
    return found;
}

static const GArray *terms_of(rewriter *self, current *whole)
{
    GArray *terms = g_hash_table_lookup(self->terms, whole);
    if (terms)
        return terms;
    g_hash_table_insert(self->terms, whole, terms = workspace_array(self->space, sizeof(scaled_current)));
    if (!whole->rule)
        return g_array_append_vals(terms, &(scaled_current){1, whole}, 1);
    GPtrArray *family = family_of(self, whole);
    guint place = 0;
    g_ptr_array_find(family, whole->rule, &place);
    identity sum = find_identities(self, family)[place];
    if (!sum.rules[0])
        sum = (identity){{whole->rule}, {1}};
    const GArray *inputs[MOST_VERTEX_LEGS] = {0};
    for (guint i = 0; i < whole->part_count; i++)
        inputs[i] = terms_of(self, whole->parts[i]);
    for (int i = 0; i < 2 && sum.rules[i]; i++)
        network_multiply_out(self->network, terms, sum.rules[i], inputs, sum.factors[i]);
    return terms;
}

static GArray *rewrite(rewriter *self, const GArray *products)
{
    GArray *result = workspace_array(self->space, sizeof(product));
    for (guint i = 0; i < products->len; i++) {
        const product *whole = &g_array_index(products, product, i);
        const GArray *lefts = terms_of(self, whole->left), *rights = terms_of(self, whole->right);
        for (guint j = 0; j < lefts->len * rights->len; j++) {
            const scaled_current left = g_array_index(lefts, scaled_current, j / rights->len),
                                 right = g_array_index(rights, scaled_current, j % rights->len);
            g_array_append_vals(
                result, &(product){whole->factor * left.factor * right.factor, left.current, right.current},
                1);
        }
    }
    return result;
}

/* The squares stay as they are: a Gram matrix serves only a diagram that is one product. */
void use_identities(intermediate *self)
{
    workspace *space = self->process->space;
    rewriter state = {self->network, space, memo_new(space), memo_new(space),
                      workspace_table(space, NULL, NULL)};
    GPtrArray *flows = self->recipe.flows;
    for (guint flow = 0; flow < flows->len; flow++) {
        const GArray *products = flows->pdata[flow];
        for (guint i = 0; i < products->len; i++) {
            list_families(&state, g_array_index(products, product, i).left);
            list_families(&state, g_array_index(products, product, i).right);
        }
    }
    for (guint flow = 0; flow < flows->len; flow++)
        flows->pdata[flow] = rewrite(&state, flows->pdata[flow]);
}
