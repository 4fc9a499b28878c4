/* Rolls recycled code up again. The recycler writes a call for each wavefunction in each helicity state, and
 * for g g > t t~ g g g the compiler needs a minute for those 140,000 lines. A loop over the live helicities
 * around the original's 2300 calls makes the same amplitudes, as the comparison has shown. */
#include "compiler/recycled/recycled.h"

#include <string.h>

enum { TEXT_COLUMNS = 126 }; /* from column 7 to column 132 */

/* Lines are filled to the last column, so that a break adds no blanks to a quoted text. */
static void print_statement(GString *source, int label, const char *text)
{
    g_string_append_printf(source, "%5.0d %.*s\n", label, TEXT_COLUMNS, text);
    for (gsize done = TEXT_COLUMNS, length = strlen(text); done < length; done += TEXT_COLUMNS)
        g_string_append_printf(source, "     &%.*s\n", TEXT_COLUMNS, text + done);
}

static const source_statement *call_at(const comparison *self, int side, guint place)
{
    return g_array_index(self->calls[side], action, place).source;
}

static const declared_name *declaration_of(const comparison *self, int side, const char *name)
{
    return scope_name(self->matrices[side], name, strlen(name));
}

static guint64 wavefunction_count(const comparison *self, int side)
{
    const char *count = declaration_of(self, side, "nwavefuncs")->constant;
    return count && !count[strspn(count, G_CSET_DIGITS)] ? g_ascii_strtoull(count, NULL, 10) : 0;
}

/* The original's calls need their NHEL and their columns of W. */
static gboolean has_room(const comparison *self)
{
    const declared_name *helicities = declaration_of(self, SIDE_RECYCLED, "nhel");
    const char *bounds = declaration_of(self, SIDE_RECYCLED, "w")->bounds;
    const guint64 needed = wavefunction_count(self, SIDE_ORIGINAL);
    return g_strcmp0(helicities->type, "integer") == 0 && g_strcmp0(helicities->bounds, "(nexternal)") == 0 &&
           !helicities->block && bounds && g_str_has_suffix(bounds, ",nwavefuncs)") &&
           g_strcmp0(bounds, declaration_of(self, SIDE_ORIGINAL, "w")->bounds) == 0 && needed > 0 &&
           needed <= wavefunction_count(self, SIDE_RECYCLED);
}

static void print_loop(const comparison *self, GString *source)
{
    workspace *space = self->space;
    print_statement(source, 0, "do k=1,ncomb");
    for (guint row = 0; row < self->live_rows->len; row++)
        print_statement(source, 0,
                        workspace_printf(space, "if(k.eq.%u)nhel=(/%s/)", row + 1,
                                         (const char *)self->live_rows->pdata[row]));
    for (guint i = 0; i < self->calls[SIDE_ORIGINAL]->len; i++) {
        const char *text = call_at(self, SIDE_ORIGINAL, i)->text, *last = strrchr(text, ',');
        const gboolean is_amplitude = last && g_str_has_prefix(last, ",amp(");
        print_statement(source, 0,
                        is_amplitude ? workspace_printf(space, "%.*s,amp(k,%s", (int)(last - text), text,
                                                        last + strlen(",amp("))
                                     : text);
    }
    print_statement(source, 0, "enddo");
    for (guint diagram = 1; diagram < self->dropped->len; diagram++)
        if (self->dropped->pdata[diagram])
            print_statement(source, 0,
                            workspace_printf(space, "amp((/%s/),%u)=(0d0,0d0)",
                                             (const char *)self->dropped->pdata[diagram], diagram));
}

/* Whether the recycled calls are just the file's statements from this place on. */
static gboolean starts_calls(const comparison *self, const GArray *statements, guint place)
{
    const guint count = self->calls[SIDE_RECYCLED]->len;
    for (guint i = 0; i < count; i++) {
        const source_statement *call = call_at(self, SIDE_RECYCLED, i);
        const source_statement *next = &g_array_index(statements, source_statement, place + i);
        if (place + i == statements->len || next->where.line != call->where.line ||
            !g_str_equal(next->text, call->text))
            return FALSE;
    }
    return count > 0;
}

char *recycled_roll_up(const comparison *self)
{
    if (!self->live_rows || !has_room(self))
        return NULL;
    const char *path = self->paths[SIDE_RECYCLED];
    const source_dialect dialect = source_usual_dialect(self->space, path);
    const GArray *statements = source_read(self->space, path, &dialect, (location){path, 1});
    GString *source = g_string_new(NULL);
    gboolean has_loop = FALSE;
    for (guint i = 0; i < statements->len; i++) {
        const source_statement *next = &g_array_index(statements, source_statement, i);
        if (has_loop || !starts_calls(self, statements, i)) {
            print_statement(source, next->label, next->text);
            continue;
        }
        print_loop(self, source);
        has_loop = TRUE;
        i += self->calls[SIDE_RECYCLED]->len - 1;
    }
    return g_string_free(source, !has_loop);
}
