/* Leaves out currents that are sums of others on the same side of a partition of the legs. Of the three
 * orders of three gluons, for one, any two give the third. That saves the current and its dot products; their
 * flows get the others' instead. */
#include "compiler/passes/passes.h"

#include <string.h>

/* Gaussian elimination is cubic, and a side with more currents than this stays as it is. */
enum { MOST_CURRENTS = 256 };

/* What takes as long as so many flops: a dot product, adding it to a flow, and one term of a sum of currents.
 */
enum { PAIRING_COST = 30, TARGET_COST = 10, TERM_COST = 30 };

typedef struct ranking {
    network *network;
    GHashTable *terms; /* from a current to its terms_of() */
} ranking;

/* One product in one flow. */
typedef struct share {
    guint flow;
    double complex factor;
    current *sides[2];
} share;

/* A row of the elimination: what is left of a current, both as terms and as a mixture of its side's currents.
 * If no term is left, the mixture is zero, which gives the current as a sum of earlier ones. */
typedef struct reduced {
    current *current;
    GArray *terms;                         /* of scaled_current, none of them a sum */
    double complex mixture[MOST_CURRENTS]; /* of the side's currents */
} reduced;

static guint row_of(const reduced *rows, guint count, const current *wanted)
{
    guint row = 0;
    while (row < count && rows[row].current != wanted)
        row++;
    return row;
}

/* Writes a current as a sum of trees that have no sum inside. */
static const GArray *terms_of(ranking *self, current *whole)
{
    GArray *terms = g_hash_table_lookup(self->terms, whole);
    if (terms)
        return terms;
    terms = workspace_array(self->network->process->space, sizeof(scaled_current));
    const GArray *inputs[MOST_VERTEX_LEGS] = {0};
    for (guint i = 0; whole->rule && i < whole->part_count; i++)
        inputs[i] = terms_of(self, whole->parts[i]);
    if (whole->external)
        g_array_append_vals(terms, &(scaled_current){1, whole}, 1);
    else if (whole->rule)
        network_multiply_out(self->network, terms, whole->rule, inputs, 1);
    for (guint i = 0; whole->coefficients && i < whole->part_count; i++) {
        const GArray *own = terms_of(self, whole->parts[i]);
        for (guint j = 0; j < own->len; j++) {
            scaled_current term = g_array_index(own, scaled_current, j);
            term.factor *= whole->coefficients[i];
            g_array_append_val(terms, term);
        }
    }
    collect_scaled_currents(terms);
    g_hash_table_insert(self->terms, whole, terms);
    return terms;
}

/* What the current's last sum costs for each helicity, if each leg has two states. */
static double cost_of(const process *source, const current *made)
{
    while (made->rule && made->part_count == 1)
        made = made->parts[0];
    return ldexp(made->coefficients ? TERM_COST * (made->part_count + 1.0) : 0,
                 (int)leg_count_of(made->legs) - (int)source->leg_count);
}

static double complex factor_of(const GArray *terms, const current *wanted)
{
    for (guint i = 0; i < terms->len; i++)
        if (g_array_index(terms, scaled_current, i).current == wanted)
            return g_array_index(terms, scaled_current, i).factor;
    return 0;
}

/* Takes out the multiple of an earlier row that cancels that row's first term. */
static void eliminate(reduced *self, const reduced *rows, guint number)
{
    const reduced *earlier = &rows[number];
    const scaled_current *terms = (const scaled_current *)(void *)earlier->terms->data;
    double complex ratio = earlier->terms->len ? factor_of(self->terms, terms->current) / terms->factor : 0;
    if (ratio == 0)
        return;
    for (guint i = 0; i < earlier->terms->len; i++)
        g_array_append_vals(self->terms, &(scaled_current){-ratio * terms[i].factor, terms[i].current}, 1);
    collect_scaled_currents(self->terms);
    for (guint i = 0; i <= number; i++) {
        double complex taken = ratio * earlier->mixture[i];
        self->mixture[i] =
            cabs(self->mixture[i] - taken) > 1e-13 * cabs(taken) ? self->mixture[i] - taken : 0;
    }
}

/* Lists each current of one side once, those with the fewest terms first. Returns how many, or 0 if too many.
 */
static guint list_side(ranking *self, const GArray *shares, gboolean right, reduced *rows)
{
    guint count = 0;
    for (guint i = 0; i < shares->len; i++) {
        current *next = g_array_index(shares, share, i).sides[right];
        if (row_of(rows, count, next) < count)
            continue;
        if (count == MOST_CURRENTS)
            return 0;
        const GArray *terms = terms_of(self, next);
        reduced row = {next, workspace_array(self->network->process->space, sizeof(scaled_current)), {0}};
        g_array_append_vals(row.terms, terms->data, terms->len);
        guint place = count++;
        for (; place > 0 && rows[place - 1].terms->len > row.terms->len; place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
    }
    return count;
}

static int compare_shares(gconstpointer first, gconstpointer second)
{
    const share *a = first, *b = second;
    for (int right = 0; right < 2; right++)
        if (a->sides[right] != b->sides[right])
            return a->sides[right]->number < b->sides[right]->number ? -1 : 1;
    return (a->flow > b->flow) - (a->flow < b->flow);
}

/* Adds up equal shares, and returns the cost of the rest. */
static guint collect_shares(GArray *shares)
{
    g_array_sort(shares, compare_shares);
    share *all = (share *)(void *)shares->data;
    guint kept = 0, cost = 0;
    for (guint next = 0; next < shares->len;) {
        share sum = all[next];
        double size = cabs(sum.factor);
        while (++next < shares->len && compare_shares(&sum, &all[next]) == 0) {
            sum.factor += all[next].factor;
            size += cabs(all[next].factor);
        }
        if (cabs(sum.factor) <= 1e-13 * size)
            continue;
        gboolean is_new = kept == 0 || memcmp(sum.sides, all[kept - 1].sides, sizeof sum.sides) != 0;
        cost += TARGET_COST + (is_new ? PAIRING_COST : 0);
        all[kept++] = sum;
    }
    g_array_set_size(shares, kept);
    return cost;
}

/* Returns the cheaper of the shares and their rewriting. */
static GArray *reduce_side(ranking *self, GArray *shares, gboolean right)
{
    g_autofree reduced *rows = g_new(reduced, MOST_CURRENTS);
    guint count = list_side(self, shares, right, rows);
    double saved = 0;
    for (guint i = 0; i < count; i++) {
        rows[i].mixture[i] = 1;
        for (guint j = 0; j < i; j++)
            eliminate(&rows[i], rows, j);
        saved += rows[i].terms->len ? 0 : cost_of(self->network->process, rows[i].current);
    }
    GArray *result = workspace_array(self->network->process->space, sizeof(share));
    for (guint i = 0; i < shares->len; i++) {
        const share whole = g_array_index(shares, share, i);
        guint row = row_of(rows, count, whole.sides[right]);
        if (row == count || rows[row].terms->len) {
            g_array_append_val(result, whole);
            continue;
        }
        for (guint j = 0; j < row; j++) {
            share part = whole;
            part.factor *= -rows[row].mixture[j];
            part.sides[right] = rows[j].current;
            if (rows[row].mixture[j] != 0)
                g_array_append_val(result, part);
        }
    }
    return collect_shares(result) < collect_shares(shares) + saved ? result : shares;
}

static int compare_partitions(gconstpointer first, gconstpointer second)
{
    leg_set a = ((const share *)first)->sides[0]->legs, b = ((const share *)second)->sides[0]->legs;
    return (a > b) - (a < b);
}

void reduce_ranks(intermediate *self)
{
    const GPtrArray *flows = self->recipe.flows;
    workspace *space = self->process->space;
    GArray *all = workspace_array(space, sizeof(share));
    GPtrArray *result = workspace_list(space);
    ranking state = {self->network, workspace_table(space, NULL, NULL)};
    for (guint flow = 0; flow < flows->len; flow++) {
        const GArray *products = flows->pdata[flow];
        for (guint i = 0; i < products->len; i++) {
            const product *term = &g_array_index(products, product, i);
            g_array_append_vals(all, &(share){flow, term->factor, {term->left, term->right}}, 1);
        }
        g_ptr_array_add(result, workspace_array(space, sizeof(product)));
    }
    g_array_sort(all, compare_partitions);
    for (guint next = 0; next < all->len;) {
        const share *first = &g_array_index(all, share, next);
        GArray *partition = workspace_array(space, sizeof(share));
        for (; next < all->len && compare_partitions(first, &g_array_index(all, share, next)) == 0; next++)
            g_array_append_val(partition, g_array_index(all, share, next));
        partition = reduce_side(&state, reduce_side(&state, partition, FALSE), TRUE);
        for (guint i = 0; i < partition->len; i++) {
            const share *kept = &g_array_index(partition, share, i);
            g_array_append_vals(result->pdata[kept->flow],
                                &(product){kept->factor, kept->sides[0], kept->sides[1]}, 1);
        }
    }
    self->recipe.flows = result;
}
