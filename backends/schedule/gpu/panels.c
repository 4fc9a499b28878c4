/* Schedules the stored products of a GPU's slice as *panels*, which are small matrix products.
 *
 * A state on the right of a pairing is one of many, and meets only a few of the left. So a worker reads two
 * right states straight from the store, keeps them in registers, and takes them through all the left states
 * that they meet, in any pairing. Only the left ones are restored. Neighbouring workers read the same one at
 * the same time, which costs a single load. */
#include "backends/schedule/scheduler.h"

typedef struct panel_product {
    step_kind kind;
    plan_range components;
    uint32_t right;      /* in the store */
    uint32_t left, real; /* a value, and where in it the components start */
    uint32_t position;
} panel_product;

/* The products of one right state that are not yet in a panel. */
typedef struct product_run {
    const panel_product *next, *end;
} product_run;

bool suits_panel(const scheduler *self, const state_pair *pair)
{
    return self->result->has_panels && pair->components.count <= HELD_COMPONENTS;
}

void keep_for_panel(scheduler *self, const state_pair *pair, uint32_t position, step_kind kind)
{
    const uint32_t first = pair->components.first;
    *LIST_APPEND(self, panel_products, panel_product) =
        (panel_product){.kind = kind,
                        .components = pair->components,
                        .right = self->slice.store->offsets[pair->right->value] +
                                 plan_component_offset(pair->right, first) / 2 * self->format.pair_size,
                        .left = pair->left->value,
                        .real = plan_component_offset(pair->left, first),
                        .position = position};
}

static int compare_steps(const panel_product *a, const panel_product *b)
{
    const int order = compare_numbers(a->kind, b->kind);
    return order ? order : compare_ranges(a->components, b->components);
}

static int compare_rights(const panel_product *a, const panel_product *b)
{
    const int order = compare_steps(a, b);
    return order ? order : compare_numbers(a->right, b->right);
}

static int compare_lefts(const panel_product *a, const panel_product *b)
{
    const int order = compare_numbers(a->left, b->left);
    return order ? order : compare_numbers(a->real, b->real);
}

static int compare_products(const void *first, const void *second)
{
    const panel_product *a = first, *b = second;
    int order = compare_rights(a, b);
    order = order ? order : compare_lefts(a, b);
    return order ? order : compare_numbers(a->position, b->position);
}

static product_run run_at(const panel_product *first, const panel_product *end)
{
    product_run made = {first, first};
    while (made.end < end && compare_rights(first, made.end) == 0)
        made.end++;
    return made;
}

/* Whether they have a left state in common. */
static bool go_together(product_run a, product_run b)
{
    while (a.next < a.end && b.next < b.end && compare_steps(a.next, b.next) == 0) {
        const int order = compare_lefts(a.next, b.next);
        if (order == 0)
            return true;
        (order < 0 ? &a : &b)->next++;
    }
    return false;
}

/* Takes the products of the next left state from the runs, of which one may be empty. */
static void put_left(scheduler *self, product_run *both)
{
    const int order = both[0].next == both[0].end   ? 1
                      : both[1].next == both[1].end ? -1
                                                    : compare_lefts(both[0].next, both[1].next);
    const panel_product *first = both[order > 0].next;
    panel_left *left = add_words(self, sizeof *left);
    set_operand(self, &left->state, first->left, first->real);
    left->positions[0] = order <= 0 ? both[0].next++->position : PLAN_NONE;
    left->positions[1] = order >= 0 ? both[1].next++->position : PLAN_NONE;
}

static void put_runs(scheduler *self, product_run *both, const uint32_t *rights)
{
    while (both[0].next < both[0].end || both[1].next < both[1].end) {
        const uint32_t first_word = self->words.count;
        add_row(self, sizeof(panel_row), 0);
        uint32_t count = 0;
        for (; count < MOST_PANEL_LEFTS && (both[0].next < both[0].end || both[1].next < both[1].end);
             count++)
            put_left(self, both);
        *(panel_row *)word_at(self, first_word) = (panel_row){{rights[0], rights[1]}, count};
    }
}

void put_panels(scheduler *self)
{
    if (self->panel_products.count == 0)
        return;
    panel_product *first = self->panel_products.items;
    const panel_product *end = first + self->panel_products.count;
    qsort(first, self->panel_products.count, sizeof *first, compare_products);
    for (const panel_product *next = first; next < end; next++) {
        want_value(self, next->left);
        self->result->flops += 8L * next->components.count - 2;
    }
    make_wanted_values(self);
    for (const panel_product *next = first; next < end;) {
        if (next == first || compare_steps(next, next - 1) != 0)
            begin_step(self, next->kind, next->components.count);
        product_run both[2] = {run_at(next, end)};
        both[1] = run_at(both[0].end, end);
        if (!go_together(both[0], both[1]))
            both[1].end = both[1].next;
        const uint32_t rights[] = {next->right, both[1].end[-1].right};
        next = both[1].end;
        put_runs(self, both, rights);
    }
    self->panel_products.count = 0;
}
