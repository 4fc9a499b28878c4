/* Compares all that surrounds the calls. Recycled code makes every amplitude first, and then loops over the
 * helicities K. Without that loop, its statements must be the original's, and mean the same. */
#include "compiler/reader/reader.h"
#include "compiler/recycled/recycled.h"

#include <string.h>

static const char *text_of(const GArray *actions, guint place)
{
    return place < actions->len ? g_array_index(actions, action, place).source->text : "";
}

static location place_of(const scope *of)
{
    return ((const source_statement *)of->statements->pdata[0])->where;
}

/* The place of the END IF or ELSE of the block that starts at `first`. */
static guint end_of_block(const GArray *actions, guint first)
{
    guint place = first + 1;
    for (guint depth = 0; place < actions->len; place++) {
        const action *next = &g_array_index(actions, action, place);
        if (!depth && (g_str_equal(next->keyword, "endif") || g_str_has_prefix(next->keyword, "else")))
            break;
        depth += (g_str_equal(next->keyword, "if") && g_str_has_suffix(next->rest, ")then")) -
                 g_str_equal(next->keyword, "endif");
    }
    return place;
}

/* Leaves out what only the search for helicities runs, and the guards around AMP2, which SMATRIXn overwrites
 * whenever they fail. */
static GArray *live_actions(workspace *space, const GArray *all)
{
    GArray *live = workspace_array(space, sizeof(action));
    for (guint i = 0, guards = 0; i < all->len; i++) {
        const char *text = text_of(all, i);
        if (g_str_equal(text, "if(init_mode)then") &&
            g_str_equal(text_of(all, end_of_block(all, i)), "endif"))
            i = end_of_block(all, i);
        else if (g_str_equal(text, "if(sde_strat.eq.1)then"))
            guards++;
        else if (guards && g_str_equal(text, "endif"))
            guards--;
        else if (guards && !g_str_has_prefix(text, "amp2(") && !g_str_equal(text, "${amp2_lines}"))
            refuse(space, g_array_index(all, action, i).source->where,
                   "more than AMP2 depends on sde_strategy");
        else
            g_array_append_val(live, g_array_index(all, action, i));
    }
    return live;
}

/* MATRIXn in three parts. In a template there are no calls. */
typedef struct frame {
    GArray *before, *after;
} frame;

static frame divide(comparison *self, int side)
{
    GArray *live = live_actions(self->space, self->matrices[side]->actions);
    frame result = {workspace_array(self->space, sizeof(action)),
                    workspace_array(self->space, sizeof(action))};
    guint first = 0, end;
    while (first < live->len && !g_str_has_prefix(text_of(live, first), "call") &&
           !g_str_equal(text_of(live, first), "${helas_calls}"))
        first++;
    for (end = first; g_str_has_prefix(text_of(live, end), "call");)
        end++;
    if (g_str_equal(text_of(live, first), "${helas_calls}"))
        end++;
    else
        self->calls[side] = g_array_append_vals(workspace_array(self->space, sizeof(action)),
                                                (action *)(void *)live->data + first, end - first);
    g_array_append_vals(result.before, live->data, first);
    g_array_append_vals(result.after, (action *)(void *)live->data + end, live->len - end);
    return result;
}

static gboolean remove_action(GArray *actions, guint place, const char *text)
{
    return g_str_equal(text_of(actions, place), text) && g_array_remove_index(actions, place);
}

static void remove_loop(comparison *self, frame *recycled)
{
    self->clears_amplitudes =
        remove_action(recycled->before, recycled->before->len - 1, "amp(:,:)=(0d0,0d0)");
    remove_action(recycled->after, 0, "jamp(:,:)=(0d0,0d0)");
    if (!remove_action(recycled->after, 0, "dok=1,ncomb") ||
        !remove_action(recycled->after, recycled->after->len - 1, "enddo"))
        refuse(self->space, place_of(self->matrices[SIDE_RECYCLED]),
               "%s does more after its calls than loop over the helicities",
               self->matrices[SIDE_RECYCLED]->name);
}

/* A gap of a template is filled with the original's statements that set these arrays. */
static void fill_gap(GArray *recycled, const GArray *original, const char *gap, const char *array)
{
    for (guint i = 0; i < recycled->len; i++)
        if (remove_action(recycled, i, gap))
            for (; g_str_has_prefix(
                     text_of(original, i) + (g_str_has_prefix(text_of(original, i), "tmp_") ? 4 : 0), array);
                 i++)
                g_array_insert_val(recycled, i, g_array_index(original, action, i));
}

static const char *replace(workspace *space, GRegex *pattern, const char *text, const char *replacement)
{
    return text ? workspace_adopt(space, g_regex_replace_literal(pattern, text, -1, 0, replacement, 0, NULL),
                                  g_free)
                : NULL;
}

static GRegex *pattern_of(workspace *space, const char *text)
{
    return workspace_adopt(space, g_regex_new(text, G_REGEX_RAW, 0, NULL), (GDestroyNotify)g_regex_unref);
}

/* The amplitudes and the result get names that neither side declares. A jump or the counter K would mean
 * something else in the loop than out of it. */
static void rename_results(const comparison *self, GArray *actions, int side)
{
    workspace *space = self->space;
    const gboolean is_recycled = side == SIDE_RECYCLED;
    GRegex *amplitude = pattern_of(space, is_recycled && self->calls[side] ? "\\bamp\\(k," : "\\bamp\\(");
    GRegex *result = pattern_of(space, is_recycled ? "\\bts\\(k\\)"
                                                   : workspace_printf(space, "\\bmatrix%s\\b", self->number));
    GRegex *foreign = pattern_of(space, "\\b(?:k|amp|ts|w|tmp|ncomb)\\b");
    for (guint i = 0; i < actions->len; i++) {
        action *next = &g_array_index(actions, action, i);
        const char **texts[] = {&next->condition, &next->rest};
        gboolean is_plain = !next->source->label && !strstr(" goto return exit cycle stop ",
                                                            workspace_printf(space, " %s ", next->keyword));
        for (gsize k = 0; k < G_N_ELEMENTS(texts); k++) {
            *texts[k] = replace(space, result, replace(space, amplitude, *texts[k], "AMPLITUDE("), "RESULT");
            is_plain &= !*texts[k] || !g_regex_match(foreign, *texts[k], 0, NULL);
        }
        /* Some releases spell out that the real result takes the real part. */
        if (g_strcmp0(next->rest, "RESULT=RESULT+real(ztemp*dconjg(jamp(i,n)))") == 0)
            next->rest = "RESULT=RESULT+ztemp*dconjg(jamp(i,n))";
        if (!is_plain)
            refuse(space, next->source->where, "%s is not recycled as its _orig.f has it, at `%.40s`",
                   self->matrices[side]->name, next->source->text);
    }
}

/* With the declarations and the DATA of all that the statements and the calls' arguments name. */
static char *print_frame(const comparison *self, const frame *of, int side)
{
    scope copy = *self->matrices[side];
    /* Some templates leave spare room after the triangle of the colour matrix. */
    declared_name *colours = scope_name(&copy, "cf", strlen("cf"));
    if (colours->bounds && !strpbrk(colours->bounds, ",:"))
        colours->bounds = "(*)";
    copy.name = "MATRIX";
    copy.is_function = FALSE;
    copy.argument_count = 0;
    copy.actions = workspace_array(self->space, sizeof(action));
    g_array_append_vals(copy.actions, of->before->data, of->before->len);
    g_array_append_vals(copy.actions, of->after->data, of->after->len);
    rename_results(self, copy.actions, side);
    GHashTableIter each;
    const char *scalar_text;
    for (g_hash_table_iter_init(&each, self->scalars);
         g_hash_table_iter_next(&each, (void **)&scalar_text, NULL);)
        g_array_append_val(copy.actions, ((action){copy.statements->pdata[0], NULL, "given", scalar_text}));
    return workspace_adopt(self->space, digest_text(&copy, FALSE, NULL), g_free);
}

static void compare_texts(const comparison *self, const char *original, const char *recycled, const scope *of)
{
    gsize line = 0;
    for (gsize i = 0; original[i] == recycled[i]; i++) {
        if (!original[i])
            return;
        line = original[i] == '\n' ? i + 1 : line;
    }
    const char *shown = recycled[line] ? recycled + line : original + line;
    refuse(self->space, place_of(of), "%s is not recycled as its _orig.f has it, at `%.*s`", of->name,
           (int)MIN(strcspn(shown, "\n"), 40), shown);
}

static void check_declarations(const comparison *self)
{
    static const struct {
        const char *name, *type, *bounds;
        guint argument;
    } wanted[] = {{"p", "real*8", "(0:3,nexternal)", 1}, {"ic", "integer", "(nexternal)", 2},
                  {"ts", "real*8", "(ncomb)", 3},        {"amp", "complex*16", "(ncomb,ngraphs)", 0},
                  {"w", "complex*16", NULL, 0},          {"tmp", "complex*16", NULL, 0}};
    scope *matrix = self->matrices[SIDE_RECYCLED];
    for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++) {
        const declared_name *found = scope_name(matrix, wanted[i].name, strlen(wanted[i].name));
        if (matrix->is_opaque || g_strcmp0(found->type, wanted[i].type) != 0 ||
            found->argument != wanted[i].argument || found->block ||
            (wanted[i].bounds && g_strcmp0(found->bounds, wanted[i].bounds) != 0))
            refuse(self->space, place_of(matrix), "%s does not declare %s as recycled code does",
                   matrix->name, wanted[i].name);
    }
}

/* What SMATRIXn has from the process, other than the helicities. */
static const char *print_values(const comparison *self, int side)
{
    scope *sum = self->sums[side];
    const char *diagrams = scope_name(sum, "ndiags", strlen("ndiags"))->constant;
    GString *text = g_string_new("");
    g_string_printf(text, "ndiags=%s\n", diagrams ? diagrams : "");
    for (guint i = 0; i < sum->data->len; i++)
        if (g_str_has_prefix(sum->data->pdata[i], "iden/") ||
            g_str_has_prefix(sum->data->pdata[i], "(confsub("))
            g_string_append_printf(text, "%s\n", (const char *)sum->data->pdata[i]);
    g_string_append_printf(text, "jamp2(0)=%u\n", meaning_find(sum).flows);
    return workspace_adopt(self->space, g_string_free(text, FALSE), g_free);
}

static void read_side(comparison *self, int side)
{
    GHashTable *routines = workspace_table(self->space, g_str_hash, g_str_equal);
    source_index(self->space, self->paths[side], routines);
    scope **scopes[] = {&self->sums[side], &self->matrices[side]};
    for (gsize i = 0; i < G_N_ELEMENTS(scopes); i++) {
        const char *name = workspace_printf(self->space, "%smatrix%s", i ? "" : "s", self->number);
        const source_routine *found = g_hash_table_lookup(routines, name);
        if (!found)
            refuse(self->space, (location){self->paths[side], 1}, "there is no %s", name);
        *scopes[i] = outline_scope(self->space, found);
        g_ptr_array_add(self->sources[side], outline_source(self->space, found));
    }
}

void recycled_compare(void *data)
{
    comparison *self = data;
    self->machine = machine_new(self->space);
    self->scalars = workspace_table(self->space, g_str_hash, g_str_equal);
    self->known_combiners = workspace_table(self->space, g_str_hash, g_str_equal);
    self->columns = workspace_array(self->space, sizeof(value));
    g_ptr_array_add(self->machine->libraries, self->model);
    read_side(self, SIDE_ORIGINAL);
    read_side(self, SIDE_RECYCLED);
    check_declarations(self);
    compare_texts(self, print_values(self, SIDE_ORIGINAL), print_values(self, SIDE_RECYCLED),
                  self->sums[SIDE_RECYCLED]);

    frame original = divide(self, SIDE_ORIGINAL), recycled = divide(self, SIDE_RECYCLED);
    remove_loop(self, &recycled);
    fill_gap(recycled.after, original.after, "${jamp_lines}", "jamp(");
    fill_gap(recycled.after, original.after, "${amp2_lines}", "amp2(");
    recycled_compare_calls(self);
    /* A statement must not change sides of the calls. */
    if (original.before->len != recycled.before->len)
        refuse(self->space, place_of(self->matrices[SIDE_RECYCLED]), "%s does not start as in its _orig.f",
               self->matrices[SIDE_RECYCLED]->name);
    compare_texts(self, print_frame(self, &original, SIDE_ORIGINAL),
                  print_frame(self, &recycled, SIDE_RECYCLED), self->matrices[SIDE_RECYCLED]);
    list_sources(self->machine, self->sources[SIDE_RECYCLED]);
}
