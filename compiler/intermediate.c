/* Prints the intermediate form. Of the network it shows the currents that the recipe in hand needs. */
#include "compiler/intermediate.h"

static void print_factor(GString *text, double complex factor)
{
    factor = tidy_coefficient(factor);
    if (cimag(factor) == 0)
        g_string_append_printf(text, " %+g", creal(factor));
    else if (creal(factor) == 0)
        g_string_append_printf(text, " %+gi", cimag(factor));
    else
        g_string_append_printf(text, " +(%g%+gi)", creal(factor), cimag(factor));
}

/* Prints its parts first, and nothing that is in `printed` already. */
static void print_current(GString *text, const current *shown, GHashTable *printed)
{
    if (!g_hash_table_add(printed, (current *)shown))
        return;
    for (guint i = 0; i < shown->part_count; i++)
        print_current(text, shown->parts[i], printed);
    g_string_append_printf(text, "current c%u on legs", shown->number);
    for (guint leg = 0; leg < MOST_LEGS; leg++)
        if (shown->legs >> leg & 1)
            g_string_append_printf(text, " %u", leg + 1);
    g_string_append(text, shown->external ? " = external" : " =");
    if (shown->rule)
        g_string_append_printf(text, " rule %u of", shown->rule->number);
    for (guint i = 0; i < shown->part_count; i++) {
        if (shown->coefficients)
            print_factor(text, shown->coefficients[i]);
        g_string_append_printf(text, " c%u", shown->parts[i]->number);
    }
    g_string_append_c(text, '\n');
}

static void print_sum(GString *text, const char *kind, guint number, const GArray *products,
                      GHashTable *printed)
{
    for (guint i = 0; i < products->len; i++) {
        print_current(text, g_array_index(products, product, i).left, printed);
        print_current(text, g_array_index(products, product, i).right, printed);
    }
    g_string_append_printf(text, "%s %u =", kind, number + 1);
    for (guint i = 0; i < products->len; i++) {
        const product *term = &g_array_index(products, product, i);
        print_factor(text, term->factor);
        g_string_append_printf(text, " c%u.c%u", term->left->number, term->right->number);
    }
    g_string_append(text, products->len ? "\n" : " 0\n");
}

static void print_recipe(GString *text, const recipe *shown, const GArray *squares)
{
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < shown->flows->len; i++)
        print_sum(text, "flow", i, shown->flows->pdata[i], printed);
    for (guint i = 0; shown->weighs_diagrams && i < shown->squares->len; i++)
        print_sum(text, "diagram", g_array_index(squares, square, i).diagram, shown->squares->pdata[i],
                  printed);
}

static void print_basis(GString *text, const colour_basis *shown)
{
    for (guint i = 0; shown->flows->len < shown->mixtures->len && i < shown->mixtures->len; i++) {
        const GArray *terms = shown->mixtures->pdata[i];
        g_string_append_printf(text, "JAMP %u =", i + 1);
        for (guint j = 0; j < terms->len; j++)
            g_string_append_printf(text, " %+g f%u", g_array_index(terms, flow_term, j).factor,
                                   g_array_index(terms, flow_term, j).flow + 1);
        g_string_append_c(text, '\n');
    }
}

static void print_colours(GString *text, const colour_sum *shown)
{
    for (guint i = 0; i < shown->orbits->len; i++) {
        const plan_range orbit = g_array_index(shown->orbits, plan_range, i);
        g_string_append(text, "orbit of flows");
        for (guint j = orbit.first; j < orbit.first + orbit.count; j++)
            g_string_append_printf(text, " %u", g_array_index(shown->orbit_flows, guint32, j) + 1);
        g_string_append_c(text, '\n');
    }
    const colour_entry *entries = (const colour_entry *)(void *)shown->entries->data;
    for (guint i = 0; i < shown->entries->len;) {
        const guint row = entries[i].row;
        g_string_append_printf(text, "colour row %u =", row + 1);
        for (; i < shown->entries->len && entries[i].row == row; i++)
            g_string_append_printf(text, " %+g f%u", entries[i].weight, entries[i].column + 1);
        g_string_append_c(text, '\n');
    }
}

void intermediate_print(const intermediate *self, GString *text)
{
    g_string_append_printf(text, "%s%s%s%s", self->skips_zeros ? "skips zeros\n" : "",
                           self->allows_grams ? "allows Gram matrices\n" : "",
                           self->allows_parity ? "allows parity\n" : "",
                           self->inlines_colours ? "inlines colours\n" : "");
    if (self->basis.flows)
        print_basis(text, &self->basis);
    if (self->colours.entries)
        print_colours(text, &self->colours);
    if (self->recipe.flows)
        print_recipe(text, &self->recipe, self->process->squares);
    g_string_append_c(text, '\n');
}
