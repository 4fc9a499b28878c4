/* Follows the calls of both sides. A wavefunction or an amplitude is known by a number that is mixed from its
 * routine, its couplings and masses, and the numbers of its inputs, so equal trees get equal numbers. */
#include "compiler/recycled/recycled.h"

#include <stdlib.h>
#include <string.h>

typedef guint64 tree; /* never 0 */

typedef enum argument_kind { ARGUMENT_SCALAR, ARGUMENT_WAVEFUNCTION, ARGUMENT_HELICITY } argument_kind;

typedef struct argument {
    argument_kind kind;
    guint64 value; /* a scalar's number, a column of W, or a leg from 0 */
} argument;

typedef struct call {
    location where;
    const char *name;
    GPtrArray *texts; /* of all its arguments */
    argument *inputs; /* all but the last */
    guint input_count;
} call;

enum { MOST_COLUMNS = 1 << 26 };

static tree mix(tree before, guint64 next)
{
    guint64 bits = (before ^ next * 0x9e3779b97f4a7c15u) + (before << 6);
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (bits ^ bits >> 31) | 1;
}

static tree mix_text(const char *text)
{
    tree result = 1;
    for (; *text; text++)
        result = mix(result, (guchar)*text);
    return result;
}

static tree mix_integer(gint64 integer)
{
    return mix(3, (guint64)integer);
}

/* The N of a text `start`N`end`, or 0. */
static guint index_in(const char *text, const char *start, const char *end)
{
    char *rest;
    const guint64 index =
        g_str_has_prefix(text, start) ? g_ascii_strtoull(text + strlen(start), &rest, 10) : 0;
    return index && index < MOST_COLUMNS && g_str_has_prefix(rest, end) ? (guint)index : 0;
}

static argument read_argument(comparison *self, const char *text, int side)
{
    char *end;
    const gint64 integer = g_ascii_strtoll(text, &end, 10);
    if (index_in(text, "w(1,", ")") && !strchr(text, ')')[1])
        return (argument){ARGUMENT_WAVEFUNCTION, index_in(text, "w(1,", ")")};
    if (side == SIDE_ORIGINAL && index_in(text, "nhel(", ")") && !strchr(text, ')')[1])
        return (argument){ARGUMENT_HELICITY, index_in(text, "nhel(", ")") - 1};
    if (end > text && !*end)
        return (argument){ARGUMENT_SCALAR, mix_integer(integer)};
    if (side == SIDE_ORIGINAL)
        g_hash_table_add(self->scalars, (char *)text);
    return (argument){ARGUMENT_SCALAR, mix_text(text)};
}

static call read_call(comparison *self, int side, guint place)
{
    const action *source = &g_array_index(self->calls[side], action, place);
    const gsize length = source_name_length(source->rest), whole = strlen(source->rest);
    call result = {.where = source->source->where,
                   .name = workspace_printf(self->space, "%.*s", (int)length, source->rest)};
    if (source->condition || source->source->label || whole < length + strlen("(x)"))
        refuse(self->space, result.where, "this is no plain call of a wavefunction or a vertex");
    result.texts = source_list(self->space, source->rest + length + 1, whole - length - strlen("()"));
    result.input_count = result.texts->len - 1;
    result.inputs = WORKSPACE_NEW(self->space, argument, result.texts->len);
    for (guint i = 0; i < result.input_count; i++)
        result.inputs[i] = read_argument(self, result.texts->pdata[i], side);
    return result;
}

static const char *result_of(const call *self)
{
    return self->texts->pdata[self->input_count];
}

static tree *entry(GArray *trees, gsize index)
{
    if (index >= trees->len)
        g_array_set_size(trees, (guint)index + 1);
    return &g_array_index(trees, tree, index);
}

static tree mix_input(tree before, argument input, GArray *columns, const int *helicities)
{
    return mix(before, input.kind == ARGUMENT_WAVEFUNCTION ? *entry(columns, input.value)
                       : input.kind == ARGUMENT_HELICITY   ? mix_integer(helicities[input.value])
                                                           : input.value);
}

static tree grow(const call *self, GArray *columns, const int *helicities)
{
    tree result = mix_text(self->name);
    for (guint i = 0; i < self->input_count; i++)
        result = mix_input(result, self->inputs[i], columns, helicities);
    return result;
}

/* A row of NHEL. From MadGraph 3.6, recycled code also gives the row's number in the original NHEL, which is
 * the one that an event is given. */
typedef struct helicity_row {
    const char *helicities;
    guint original; /* 0 if it is not given */
} helicity_row;

static GArray *read_rows(const comparison *self, int side)
{
    GArray *rows = workspace_array(self->space, sizeof(helicity_row));
    const scope *sum = self->sums[side];
    for (guint i = 0; i < sum->data->len; i++) {
        const char *data = sum->data->pdata[i], *values = strchr(data, '/');
        if (!g_str_has_prefix(data + (*data == '('), "nhel"))
            continue;
        const gboolean is_numbered = index_in(data, "(nhel(i,", "),i=0,") == rows->len + 1;
        const guint original = values && is_numbered ? index_in(values, "/", ",") : 0;
        if (!values || (is_numbered ? !original : index_in(data, "(nhel(i,", "),i=1,") != rows->len + 1))
            refuse(self->space, (location){self->paths[side], 1}, "the rows of NHEL are not in order");
        values = (original ? strchr(values, ',') : values) + 1;
        const helicity_row row = {workspace_printf(self->space, "%.*s", (int)strcspn(values, "/"), values),
                                  original};
        g_array_append_val(rows, row);
    }
    return rows;
}

typedef struct recycled_trees {
    GArray *columns;
    GPtrArray *amplitudes; /* for each row, an array of trees by diagram */
    GHashTable *compared;  /* the routines that leave a leg open */
} recycled_trees;

static void put_amplitude(const comparison *self, recycled_trees *trees, const call *from, guint row,
                          guint diagram, tree made)
{
    if (row < 1 || row > trees->amplitudes->len || diagram < 1)
        refuse(self->space, from->where, "the result of %s is no amplitude of a live helicity", from->name);
    *entry(trees->amplitudes->pdata[row - 1], diagram) = made;
}

static GPtrArray *read_constructor(const comparison *self, const char *text)
{
    const gboolean is_plain = g_str_has_prefix(text, "(/") && strlen(text) > strlen("(//)") &&
                              g_str_equal(text + 2 + strspn(text + 2, G_CSET_DIGITS ","), "/)");
    return source_list(self->space, text + 2, is_plain ? strlen(text) - strlen("(//)") : 0);
}

/* CALL CombineAmp(count, (/rows/), (/columns/), TMP, W, AMP(1,diagram)) closes the vertex that came before.
 */
static void combine(comparison *self, recycled_trees *trees, const call *open, const call *combiner)
{
    enum { COUNT, ROWS, COLUMNS, CURRENT, WAVEFUNCTIONS, AMPLITUDES, ARGUMENTS };
    char *const *texts = (char *const *)combiner->texts->pdata;
    const char *suffix = strstr(open->name, "p1n_");
    const guint leg = suffix ? index_in(suffix, "p1n_", "") : 0;
    guint leg_count = 1;
    for (guint i = 0; i < open->input_count; i++)
        leg_count += open->inputs[i].kind == ARGUMENT_WAVEFUNCTION;
    const gboolean fits = g_str_has_prefix(combiner->name, "combineamp") &&
                          combiner->texts->len == ARGUMENTS && leg >= 1 && leg <= leg_count &&
                          g_str_equal(texts[CURRENT], "tmp") && g_str_equal(texts[WAVEFUNCTIONS], "w");
    const GPtrArray *rows = fits ? read_constructor(self, texts[ROWS]) : NULL;
    const GPtrArray *columns = fits ? read_constructor(self, texts[COLUMNS]) : NULL;
    if (!fits || rows->len != columns->len ||
        !g_str_equal(texts[COUNT], workspace_printf(self->space, "%u", rows->len)))
        refuse(self->space, open->where, "%s is not closed as MadGraph's recycler closes a vertex",
               open->name);

    const char *closed = workspace_printf(self->space, "%.*s_0", (int)(suffix - open->name), open->name);
    const guint components = recycled_check_combiner(self, combiner->name, rows, columns, combiner->where);
    if (g_hash_table_add(trees->compared,
                         workspace_printf(self->space, "%s %s %u", open->name, combiner->name, leg_count)))
        recycled_compare_vertex(self, open->name, closed, components, leg - 1, leg_count, open->where);
    for (guint k = 0; k < rows->len; k++) {
        tree made = mix_text(closed);
        for (guint i = 0; i <= open->input_count; i++)
            made = mix_input(made,
                             i == leg - 1
                                 ? (argument){ARGUMENT_WAVEFUNCTION, index_in(columns->pdata[k], "", "")}
                                 : open->inputs[i - (i >= leg)],
                             trees->columns, NULL);
        put_amplitude(self, trees, combiner, index_in(rows->pdata[k], "", ""),
                      index_in(texts[AMPLITUDES], "amp(1,", ")"), made);
    }
}

static GPtrArray *follow_recycled(comparison *self, guint row_count)
{
    recycled_trees trees = {workspace_array(self->space, sizeof(tree)), workspace_list(self->space),
                            workspace_table(self->space, g_str_hash, g_str_equal)};
    for (guint row = 0; row < row_count; row++)
        g_ptr_array_add(trees.amplitudes, workspace_array(self->space, sizeof(tree)));
    for (guint i = 0; i < self->calls[SIDE_RECYCLED]->len; i++) {
        const call next = read_call(self, SIDE_RECYCLED, i);
        const char *result = result_of(&next), *comma = strchr(result, ',');
        const tree made = grow(&next, trees.columns, NULL);
        if (g_str_equal(result, "tmp(1)") && i + 1 < self->calls[SIDE_RECYCLED]->len) {
            const call combiner = read_call(self, SIDE_RECYCLED, ++i);
            combine(self, &trees, &next, &combiner);
        } else if (index_in(result, "w(1,", ")")) {
            *entry(trees.columns, index_in(result, "w(1,", ")")) = made;
        } else {
            put_amplitude(self, &trees, &next, index_in(result, "amp(", ","),
                          comma ? index_in(comma, ",", ")") : 0, made);
        }
    }
    return trees.amplitudes;
}

static GArray *follow_original(const comparison *self, const call *calls, const char *row)
{
    const GPtrArray *texts = source_list(self->space, row, strlen(row));
    int *helicities = WORKSPACE_NEW(self->space, int, texts->len);
    for (guint leg = 0; leg < texts->len; leg++)
        helicities[leg] = (int)strtol(texts->pdata[leg], NULL, 10);
    GArray *columns = workspace_array(self->space, sizeof(tree)),
           *amplitudes = workspace_array(self->space, sizeof(tree));
    for (const call *next = calls; next < calls + self->calls[SIDE_ORIGINAL]->len; next++) {
        const guint column = index_in(result_of(next), "w(1,", ")"),
                    diagram = index_in(result_of(next), "amp(", ")");
        gboolean is_plain = column || diagram;
        for (guint i = 0; i < next->input_count; i++)
            is_plain &= next->inputs[i].kind != ARGUMENT_HELICITY || next->inputs[i].value < texts->len;
        if (!is_plain)
            refuse(self->space, next->where, "the recycler does not follow this call of %s", next->name);
        const tree made = grow(next, columns, helicities);
        *entry(column ? columns : amplitudes, column ? column : diagram) = made;
    }
    return amplitudes;
}

/* The row is the last of the live ones so far. */
static void note_dropped(comparison *self, guint diagram)
{
    if (diagram >= self->dropped->len)
        g_ptr_array_set_size(self->dropped, (gint)diagram + 1);
    const char *before = self->dropped->pdata[diagram];
    self->dropped->pdata[diagram] = workspace_printf(self->space, "%s%s%u", before ? before : "",
                                                     before ? "," : "", self->live_rows->len);
}

static void compare_row(comparison *self, GArray *original, GArray *recycled, guint row,
                        GHashTable *vanishing)
{
    for (guint diagram = 1; diagram < MAX(original->len, recycled->len); diagram++) {
        const tree kept = *entry(recycled, diagram);
        if (kept == *entry(original, diagram))
            continue;
        char always[16], here[32];
        g_snprintf(always, sizeof always, "%u", diagram);
        g_snprintf(here, sizeof here, "%u %u", diagram, row);
        self->drops_diagram |= g_hash_table_contains(vanishing, always);
        if (kept || !self->clears_amplitudes ||
            !(g_hash_table_contains(vanishing, always) || g_hash_table_contains(vanishing, here)))
            refuse(self->space,
                   ((source_statement *)self->matrices[SIDE_RECYCLED]->statements->pdata[0])->where,
                   "amplitude %u of %s is not that of its _orig.f", diagram,
                   self->matrices[SIDE_RECYCLED]->name);
        note_dropped(self, diagram);
    }
}

void recycled_compare_calls(comparison *self)
{
    call *calls = WORKSPACE_NEW(self->space, call, self->calls[SIDE_ORIGINAL]->len);
    for (guint i = 0; i < self->calls[SIDE_ORIGINAL]->len; i++)
        calls[i] = read_call(self, SIDE_ORIGINAL, i);
    if (!self->calls[SIDE_RECYCLED])
        return;
    const GArray *all = read_rows(self, SIDE_ORIGINAL), *live = read_rows(self, SIDE_RECYCLED);
    const char *count = workspace_printf(self->space, "%u", live->len);
    if (g_strcmp0(scope_name(self->sums[SIDE_RECYCLED], "ncomb", strlen("ncomb"))->constant, count) != 0 ||
        g_strcmp0(scope_name(self->matrices[SIDE_RECYCLED], "ncomb", strlen("ncomb"))->constant, count) != 0)
        refuse(self->space, (location){self->paths[SIDE_RECYCLED], 1},
               "NCOMB is not the number of rows of NHEL");
    const GPtrArray *amplitudes = follow_recycled(self, live->len);
    GHashTable *vanishing = recycled_read_vanishing(self);
    self->live_rows = workspace_list(self->space);
    self->dropped = workspace_list(self->space);
    for (guint k = 0, row = 0; k < live->len; k++, row++) {
        const helicity_row *kept = &g_array_index(live, helicity_row, k);
        while (row < all->len &&
               !g_str_equal(g_array_index(all, helicity_row, row).helicities, kept->helicities))
            row++;
        if (row == all->len || (kept->original && kept->original != row + 1))
            refuse(self->space, (location){self->paths[SIDE_RECYCLED], 1},
                   "its helicities are not those of its _orig.f");
        g_ptr_array_add(self->live_rows, (char *)kept->helicities);
        compare_row(self, follow_original(self, calls, kept->helicities), amplitudes->pdata[k], row + 1,
                    vanishing);
    }
}
