/* Factors sums of diagrams. Terms that differ in one current only become one term, in which that current is a
 * sum; the sum is then factored in the same way. Since equal sums are one object, different colour flows
 * share them. In QCD this arrives at the colour-ordered currents of Berends and Giele, and it works in any
 * model. */
#include "compiler/passes/passes.h"

#include <string.h>

typedef struct merger {
    network *network;
    GHashTable *computed; /* currents that are needed whatever the flows use */
} merger;

/* A factor times a rule applied to parts; a dot product of two parts; or some other current, alone. */
typedef struct term {
    double complex factor;
    const rule *rule;
    guint part_count;
    current *parts[MOST_VERTEX_LEGS];
} term;

static scaled_current merge_sum(merger *self, GArray *addends);

/* Any order that brings together the terms which agree in all but one place, and does not depend on
 * addresses. */
static int compare_apart_from(gconstpointer left, gconstpointer right, gpointer place)
{
    const term *a = left, *b = right;
    if (a->part_count != b->part_count)
        return a->part_count < b->part_count ? -1 : 1;
    if (a->rule != b->rule)
        return (a->rule ? a->rule->number + 1 : 0) < (b->rule ? b->rule->number + 1 : 0) ? -1 : 1;
    for (guint i = 0; i < a->part_count; i++) {
        gboolean skipped = i == GPOINTER_TO_UINT(place);
        guint x = skipped ? a->parts[i]->legs : a->parts[i]->number,
              y = skipped ? b->parts[i]->legs : b->parts[i]->number;
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

/* Adding results that are there anyway is cheaper than applying their rule once more. */
static gboolean all_computed(const merger *self, const term *group, guint count)
{
    for (guint i = 0; i < count; i++)
        if (!group[i].rule ||
            !g_hash_table_contains(self->computed,
                                   network_apply(self->network, group[i].rule, group[i].parts)))
            return FALSE;
    return TRUE;
}

static void factor_place(merger *self, GArray *terms, guint place)
{
    g_array_sort_with_data(terms, compare_apart_from, GUINT_TO_POINTER(place));
    guint kept = 0;
    for (guint first = 0, count; first < terms->len; first += count) {
        term *group = &g_array_index(terms, term, first), *result = &g_array_index(terms, term, kept);
        for (count = 1; first + count < terms->len &&
                        compare_apart_from(group, group + count, GUINT_TO_POINTER(place)) == 0;)
            count++;
        if (count == 1 || place >= group->part_count || all_computed(self, group, count)) {
            memmove(result, group, count * sizeof *group);
            kept += count;
            continue;
        }
        g_autoptr(GArray) addends = g_array_sized_new(FALSE, FALSE, sizeof(scaled_current), count);
        for (guint i = 0; i < count; i++)
            g_array_append_vals(addends, &(scaled_current){group[i].factor, group[i].parts[place]}, 1);
        scaled_current sum = merge_sum(self, addends);
        *result = *group;
        result->factor = sum.factor;
        result->parts[place] = sum.current;
        kept += sum.current != NULL;
    }
    g_array_set_size(terms, kept);
}

static void factor(merger *self, GArray *terms)
{
    for (guint before = terms->len + 1; terms->len < before && terms->len > 1;) {
        before = terms->len;
        guint places = 0;
        for (guint i = 0; i < terms->len; i++)
            places = MAX(places, g_array_index(terms, term, i).part_count);
        for (guint place = 0; place < places; place++)
            factor_place(self, terms, place);
    }
}

/* Puts the terms of each sum in its place. */
static void open_sums(GArray *addends)
{
    for (guint i = addends->len; i-- > 0;) {
        scaled_current sum = g_array_index(addends, scaled_current, i);
        if (!sum.current->coefficients)
            continue;
        g_array_remove_index_fast(addends, i);
        for (guint j = 0; j < sum.current->part_count; j++)
            g_array_append_vals(
                addends, &(scaled_current){sum.factor * sum.current->coefficients[j], sum.current->parts[j]},
                1);
    }
}

/* The result's current is NULL if everything cancels. */
static scaled_current merge_sum(merger *self, GArray *addends)
{
    open_sums(addends);
    collect_scaled_currents(addends);
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(term));
    guint kept = 0;
    for (guint i = 0; i < addends->len; i++) {
        scaled_current addend = g_array_index(addends, scaled_current, i);
        if (!addend.current->rule) {
            g_array_index(addends, scaled_current, kept++) = addend;
            continue;
        }
        term applied = {addend.factor, addend.current->rule, addend.current->part_count, {0}};
        memcpy(applied.parts, addend.current->parts, applied.part_count * sizeof(current *));
        g_array_append_val(terms, applied);
    }
    g_array_set_size(addends, kept);
    factor(self, terms);
    for (guint i = 0; i < terms->len; i++) {
        const term *applied = &g_array_index(terms, term, i);
        g_array_append_vals(
            addends,
            &(scaled_current){applied->factor, network_apply(self->network, applied->rule, applied->parts)},
            1);
    }
    collect_scaled_currents(addends);
    if (addends->len == 0)
        return (scaled_current){0, NULL};
    return network_sum(self->network, &g_array_index(addends, scaled_current, 0), addends->len);
}

static GPtrArray *merge_each(merger *self, const GPtrArray *sums)
{
    workspace *space = self->network->process->space;
    GPtrArray *results = workspace_list(space);
    for (guint i = 0; i < sums->len; i++) {
        const GArray *products = sums->pdata[i];
        g_autoptr(GArray) terms = g_array_sized_new(FALSE, FALSE, sizeof(term), products->len);
        for (guint j = 0; j < products->len; j++) {
            const product *next = &g_array_index(products, product, j);
            g_array_append_vals(terms, &(term){next->factor, NULL, 2, {next->left, next->right}}, 1);
        }
        factor(self, terms);
        GArray *merged = workspace_array(space, sizeof(product));
        for (guint j = 0; j < terms->len; j++) {
            const term *next = &g_array_index(terms, term, j);
            g_array_append_vals(merged, &(product){next->factor, next->parts[0], next->parts[1]}, 1);
        }
        g_ptr_array_add(results, merged);
    }
    return results;
}

static void mark_computed(merger *self, current *needed)
{
    if (g_hash_table_add(self->computed, needed))
        for (guint i = 0; i < needed->part_count; i++)
            mark_computed(self, needed->parts[i]);
}

/* Where the squares are computed too, the flows may use their currents for free. */
void merge_currents(intermediate *self)
{
    merger state = {self->network, workspace_table(self->process->space, NULL, NULL)};
    recipe *merged = &self->recipe;
    if (merged->weighs_diagrams)
        merged->squares = merge_each(&state, merged->squares);
    for (guint i = 0; merged->weighs_diagrams && i < merged->squares->len; i++) {
        const GArray *products = merged->squares->pdata[i];
        for (guint j = 0; j < products->len; j++) {
            mark_computed(&state, g_array_index(products, product, j).left);
            mark_computed(&state, g_array_index(products, product, j).right);
        }
    }
    merged->flows = merge_each(&state, merged->flows);
}
