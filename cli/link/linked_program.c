/* Makes the program of trust/program.h from the notes of the objects that are linked. Where no Fortran could
 * be read, the object's symbols say what it defines, calls and may touch. */
#include "cli/link/linking.h"
#include "cli/support/tool.h"
#include "cli/trust/notes.h"
#include "cli/trust/options.h"

#include <string.h>

/* Takes over `text`. */
static void append(GStrv *list, char *text)
{
    const guint count = g_strv_length(*list);
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = text;
    (*list)[count + 1] = NULL;
}

/* What C and C++ name without defining it may be a routine or a COMMON block. */
static void add_reference(outline *to, const char *symbol_name)
{
    char *name = symbols_fortran_name(symbol_name);
    append(&to->lists[LIST_CALLS], name);
    if (!g_str_has_suffix(symbol_name, "_"))
        return;
    append(&to->lists[LIST_READS], g_strconcat(name, " * 0 *", NULL));
    append(&to->lists[LIST_WRITES], g_strconcat(name, " * 0 *", NULL));
}

static gboolean defines(const GPtrArray *outlines, const char *name)
{
    for (guint i = 0; i < outlines->len; i++) {
        const outline *next = outlines->pdata[i];
        if (g_str_equal(next->name, name) ||
            g_strv_contains((const char *const *)next->lists[LIST_ENTRIES], name))
            return TRUE;
    }
    return FALSE;
}

/* Routines that the note does not hold go to one outline for the whole object. */
static void add_symbols(const linked_object *object, const GPtrArray *symbols, GPtrArray *outlines)
{
    outline *whole = outlines->len == 1 && outline_is_foreign(outlines->pdata[0]) ? outlines->pdata[0] : NULL;
    for (guint i = 0; i < symbols->len; i++) {
        const symbol *next = symbols->pdata[i];
        g_autofree char *name = g_str_equal(next->name, "main") || g_str_equal(next->name, "MAIN__")
                                    ? g_strdup("MAIN")
                                    : symbols_fortran_name(next->name);
        if (next->kind != 'T' || defines(outlines, name))
            continue;
        if (!whole)
            g_ptr_array_add(outlines,
                            whole = outline_unreadable(object->member ? object->member : object->file));
        append(&whole->lists[LIST_ENTRIES], g_steal_pointer(&name));
    }
    if (whole && !*whole->exact) {
        g_free(whole->exact);
        whole->exact = g_strdup(object->digest);
    }
    for (guint i = 0; whole && i < symbols->len; i++)
        if (strchr("UCBD", ((const symbol *)symbols->pdata[i])->kind))
            add_reference(whole, ((const symbol *)symbols->pdata[i])->name);
}

/* The hooks take their array bounds from the include files as they are now, so an object must agree with
 * those. Source was compiled with the first P directory's, and need not agree on the bounds in `own`. */
static char *stale_dimension(const outline *of, const outline *present, gboolean is_shared)
{
    static const char own[] = " nexternal nincoming maxamps maxflow maxproc maxsproc n_max_cl ";
    for (char **constant = present->lists[LIST_CONSTANTS]; *constant; constant++) {
        const gsize length = strcspn(*constant, "=");
        g_autofree char *word = g_strdup_printf(" %.*s ", (int)length, *constant);
        for (char **used = of->lists[LIST_CONSTANTS]; *used && !(is_shared && strstr(own, word)); used++)
            if (strncmp(*used, *constant, length + 1) == 0 && !g_str_equal(*used, *constant))
                return g_strdup_printf("was compiled with %s, which has changed: run `make clean`", *used);
    }
    return NULL;
}

static void judge_compilation(routine *added, const char *const *command, const outline *dimensions,
                              gboolean is_shared)
{
    const char *option = command ? options_changing_meaning(command) : NULL;
    if (!command || outline_is_foreign(added->outline))
        return;
    added->doubt = option            ? g_strconcat("is compiled with ", option, NULL)
                   : added->is_known ? stale_dimension(added->outline, dimensions, is_shared)
                                     : NULL;
    added->is_known &= !added->doubt;
    added->traits |= option ? TRAIT_OPAQUE : 0;
    added->rounds_freely = added->is_known && options_round_freely(command);
    if (!added->is_known && options_save_all(command) &&
        !g_str_has_prefix(added->outline->file, "Source/DHELAS/") &&
        !g_str_has_prefix(added->outline->file, "Source/MODEL/") &&
        !routine_fits(added, "matrix matrix# get_color"))
        added->traits |= TRAIT_KEEPS_STATE;
}

/* The linker takes a plain object's routine before its namesake in an archive. */
static void add_object(program *self, const linked_object *object, const GPtrArray *symbols,
                       const outline *dimensions, GHashTable *taken)
{
    g_autoptr(GPtrArray) outlines = g_ptr_array_new();
    g_auto(GStrv) groups = object->note ? g_key_file_get_groups(object->note, NULL) : NULL;
    g_auto(GStrv) command =
        object->note ? g_key_file_get_string_list(object->note, NOTE_OBJECT, "command", NULL, NULL) : NULL;
    for (char **group = groups; group && *group; group++) {
        outline *next = outline_load(object->note, *group);
        if (next)
            g_ptr_array_add(outlines, next);
    }
    add_symbols(object, symbols, outlines);
    for (guint i = 0; i < outlines->len; i++) {
        outline *next = outlines->pdata[i];
        g_ptr_array_add(self->outlines, next);
        if (!object->member)
            g_hash_table_add(taken, next->name);
        else if (g_hash_table_contains(taken, next->name))
            continue;
        judge_compilation(program_add(self, next), (const char *const *)command, dimensions,
                          object->member != NULL);
    }
}

/* One outline stands for all libraries outside the directory: it defines the Fortran names that nothing
 * inside does, and may touch whatever they name. LHAPDF and its like are what known routines expect there. */
static void add_libraries(const linking *self, program *result)
{
    outline *outside = outline_unreadable("a library outside the directory");
    g_ptr_array_add(result->outlines, outside);
    g_autoptr(GHashTable) blocks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->symbols->len; i++)
        if (strchr("CBD", ((const symbol *)self->symbols->pdata[i])->kind))
            g_hash_table_add(blocks, ((const symbol *)self->symbols->pdata[i])->name);
    for (guint i = 0; i < self->symbols->len; i++) {
        const symbol *next = self->symbols->pdata[i];
        g_autofree char *name = symbols_fortran_name(next->name);
        if (next->kind == 'U' && g_str_has_suffix(next->name, "_") && *next->name != '_' &&
            !program_find(result, name) && !g_hash_table_contains(blocks, next->name) &&
            !(next->member && g_regex_match_simple("lhapdf|emela", next->member, 0, 0)))
            append(&outside->lists[LIST_ENTRIES], g_steal_pointer(&name));
    }
    g_autoptr(GPtrArray) named =
        *outside->lists[LIST_ENTRIES] ? symbols_of_libraries(self->command, self->inputs) : NULL;
    for (guint i = 0; named && i < named->len; i++)
        if (strchr("UC", ((const symbol *)named->pdata[i])->kind) &&
            g_str_has_suffix(((const symbol *)named->pdata[i])->name, "_"))
            add_reference(outside, ((const symbol *)named->pdata[i])->name);
    if (named)
        program_add(result, outside);
}

program *linking_read_program(const linking *self, const GPtrArray *objects, GError **error)
{
    static const char *const folders[] = {".", "../../Source", NULL};
    g_autoptr(GPtrArray) dimensions = g_ptr_array_new_with_free_func((GDestroyNotify)outline_free);
    if (!outline_file(LINKING_DIMENSIONS, NULL, &(source_dialect){.last_column = 132, .folders = folders},
                      dimensions) ||
        dimensions->len == 0) {
        command_fail(error, "cannot read the include files of %s: generate the directory again", self->group);
        return NULL;
    }
    program *result = program_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < objects->len; i++) {
        const linked_object *next = objects->pdata[i];
        g_autoptr(GPtrArray) own = symbols_of_object(self->symbols, next->file, next->member);
        add_object(result, next, own, dimensions->pdata[0], taken);
    }
    add_libraries(self, result);
    program_connect(result);
    return result;
}
