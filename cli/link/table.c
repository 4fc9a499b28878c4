/* Writes a P directory's madwarp_host, which fortran_iface/host/host.h describes, as C. */
#include "cli/directory/matrix_source.h"
#include "cli/directory/vector_file.h"
#include "cli/link/linking.h"
#include "fortran_iface/host/releases.h"

#include <string.h>

static void add_text(GString *code, const char *text)
{
    g_autofree char *escaped = text ? g_strescape(text, NULL) : NULL;
    g_string_append_printf(code, text ? "\"%s\"" : "NULL", escaped);
}

static void add_blocks(GString *code, const GArray *blocks)
{
    const linked_block *first = (const linked_block *)(void *)blocks->data;
    for (const linked_block *block = first; block < first + blocks->len; block++)
        g_string_append_printf(code, "extern char %s[] __attribute__((weak));\n", block->symbol);
    g_string_append(code, "\nstatic const madwarp_host_block blocks[] = {\n");
    for (const linked_block *block = first; block < first + blocks->len; block++)
        g_string_append_printf(code, "    {\"%s\", %s + %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ", %s},\n",
                               block->name, block->symbol, block->offset, block->size, block->role);
    g_string_append(code, "    {NULL}};\n\n");
}

static const char *form_of(const matrix_source *linked, guint properties)
{
    if (linked->recycled)
        return "MADWARP_FORM_RECYCLED";
    return properties & SUM_HAS_GOODHEL_BY_MIRROR ? "MADWARP_FORM_BY_MIRROR" : "MADWARP_FORM_BY_ITSELF";
}

static madwarp_release_name release_of(const linking *self)
{
    if (vector_file_shape(self->place).warp_size <= 0)
        return MADWARP_RELEASE_2_6;
    const routine *warps = program_find(self->routines, "smatrix1_multi");
    warps = warps ? warps : program_find(self->routines, "smatrix_multi");
    return warps && warps->outline->argument_count >=
                        madwarp_release_since(MADWARP_RELEASE_3_7_1)->multi_arguments
               ? MADWARP_RELEASE_3_7_1
               : MADWARP_RELEASE_3_6;
}

/* A call that the compiler has not left to the linker reaches the hook on SMATRIXn, one event at a time. */
static void add_hooks(const linking *self, const subprocess *of, int index, GString *code)
{
    const madwarp_release *release = madwarp_release_since(release_of(self));
    g_autofree char *warps = g_strconcat("smatrix", of->number, "_multi", NULL);
    g_string_append_printf(code, "MADWARP_HOOK_%s_MATRIX(smatrix%s, %d)\n",
                           release->returns_choices ? "VECTOR" : "SCALAR", of->number, index);
    if (linking_is_hooked(self, warps))
        g_string_append_printf(code, "MADWARP_HOOK_WARPS(smatrix%s, %d, %s)\n", of->number, index,
                               release->multi_takes_igraph ? "int *igraph," : "");
}

/* The share of the sum below which a helicity is dropped. Before MadGraph 3.6 LIMHEL is a PARAMETER, and then
 * a member of a COMMON block. */
static double limhel_of(const routine *sum)
{
    for (char **constant = sum->outline->lists[LIST_CONSTANTS]; *constant; constant++) {
        g_autofree char *number =
            g_str_has_prefix(*constant, "limhel=") ? g_strdup(strchr(*constant, '=') + 1) : NULL;
        if (number)
            return g_ascii_strtod(g_strdelimit(number, "dq", 'e'), NULL);
    }
    return 0;
}

static void add_kernel(const linking *self, const subprocess *of, GString *code, GString *entry)
{
    g_autofree char *reason = verdicts_reason(self->verdicts, of->name);
    if (!reason) {
        g_string_append_printf(code, "const struct madwarp_process *madwarp_process_%s(void);\n", of->name);
        g_string_append_printf(code, "void madwarp_parameters_%s(int ivec, double *values);\n", of->name);
        g_string_append_printf(entry,
                               "     .process = madwarp_process_%s, .parameters = madwarp_parameters_%s",
                               of->name, of->name);
        return;
    }
    g_string_append(entry, "     .refusal = ");
    add_text(entry, reason);
}

/* Declarations and the hook go to `code`, and the member of the array to `entries`. */
static gboolean add_matrix(const linking *self, const subprocess *of, int index, GString *code,
                           GString *entries, GError **error)
{
    g_autoptr(matrix_source) linked = matrix_source_read_linked(of, error);
    if (!linked)
        return FALSE;
    g_autofree char *name = g_strconcat("smatrix", of->number, NULL);
    g_string_append_printf(entries, "    {.name = \"%s\",\n", of->name);
    if (linking_is_hooked(self, name)) {
        const routine *sum = program_find(self->routines, name);
        const guint properties = sum->outline->sum_properties;
        add_hooks(self, of, index, code);
        g_string_append_printf(entries,
                               "     .stock = call_%s, .form = %s, .polarised_beams = %u, "
                               ".weighs_spin_states = %d, .is_known = %d, .limhel = %a,\n",
                               name, form_of(linked, properties),
                               properties & (SUM_POLARISES_FIRST_BEAM | SUM_POLARISES_SECOND_BEAM),
                               (properties & SUM_WEIGHS_SPIN_STATES) != 0, sum->is_known, limhel_of(sum));
    }
    matrix_source_append_rows(linked, entries, "live_count", "live_rows");
    add_kernel(self, of, code, entries);
    g_string_append(entries, "},\n");
    return TRUE;
}

char *linking_table_source(const linking *self, GError **error)
{
    g_autoptr(GString) code = g_string_new("#include \"host.h\"\n\n");
    g_autoptr(GString) entries = g_string_new("");
    add_blocks(code, self->blocks);
    g_autoptr(GPtrArray) subprocesses = directory_subprocesses(self->place->source, self->group);
    for (guint i = 0; i < subprocesses->len; i++)
        if (!add_matrix(self, subprocesses->pdata[i], (int)i, code, entries, error))
            return NULL;
    g_string_append_printf(code, "\nstatic const madwarp_host_matrix matrices[] = {\n%s};\n", entries->str);

    g_string_append(code, "\nstatic const char *const refusals[] = {\n");
    for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++) {
        g_autofree char *reason = verdicts_reason(self->verdicts, madwarp_feature_name(feature));
        add_text(g_string_append(code, "    "), reason);
        g_string_append(code, ",\n");
    }
    g_string_append(code, "};\n\nstatic const madwarp_host_setting settings[] = {\n");
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        add_text(g_string_append(code, "    {"), self->built.of[key].value);
        add_text(g_string_append(code, ", "), self->built.of[key].origin);
        g_string_append(code, "},\n");
    }
    const vector_shape shape = vector_file_shape(self->place);
    g_string_append_printf(
        code,
        "};\n\nconst madwarp_host_table madwarp_host = {\n"
        "    .blocks = blocks, .matrices = matrices, .matrix_count = %u, .is_grouped = %d,\n"
        "    .is_trusted = %d, .release = %d, .warp_size = %ld, .nb_warp = %ld,\n"
        "    .refusals = refusals, .settings = settings};\n",
        subprocesses->len, symbols_find_routine(self->symbols, "smatrix_") == NULL,
        g_key_file_get_boolean(self->verdicts, "sources", "trusted", NULL), (int)release_of(self),
        shape.warp_size, shape.nb_warp);
    return g_string_free(g_steal_pointer(&code), FALSE);
}
