/* Reads what the Fortran of a subprocess's SMATRIX declares. */
#include "cli/directory/matrix_source.h"

#include "cli/support/failure.h"
#include "compiler/fortran/file.h"
#include "compiler/outline/outline.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void matrix_source_free(matrix_source *self)
{
    g_free(self->path);
    g_free(self->refusal);
    g_array_unref(self->helicities);
    g_free(self);
}

static char *linked_path(const subprocess *of)
{
    g_autofree char *folder = g_path_get_dirname(of->source);
    char *recycled = g_strconcat(folder, "/matrix", of->number, "_optim.f", NULL);
    if (g_str_has_suffix(of->source, "_orig.f") && g_file_test(recycled, G_FILE_TEST_IS_REGULAR))
        return recycled;
    g_free(recycled);
    return g_strdup(of->source);
}

/* The values of `DATA (NHEL(I,5),I=1,4) /-1,1,1,-1/`, or NULL for another statement. Recycled code starts at
 * I=0, and that entry is the row's number in the unrecycled code. */
static GPtrArray *row_in(workspace *space, const char *statement)
{
    char first = 0;
    int start = 0;
    sscanf(statement, "data(nhel(i,%*[0-9]),i=%c,%*[0-9])/%n", &first, &start);
    const size_t length = strspn(statement + start, "+-," G_CSET_DIGITS);
    if (!start || !strchr("01", first) || !length || statement[start + length] != '/')
        return NULL;
    GPtrArray *values = source_list(space, statement + start, length);
    if (first == '0')
        g_ptr_array_remove_index(values, 0);
    return values;
}

/* Returns whether all have the same length. */
static gboolean read_rows(matrix_source *self, const fortran_file *file)
{
    for (guint i = 0; i < file->count; i++) {
        const GPtrArray *row = row_in(file->space, file->statements[i].text);
        if (!row)
            continue;
        if (self->helicities->len > 0 && self->legs != row->len)
            return FALSE;
        self->legs = row->len;
        for (guint leg = 0; leg < row->len; leg++) {
            const int helicity = (int)g_ascii_strtoll(row->pdata[leg], NULL, 10);
            g_array_append_val(self->helicities, helicity);
        }
    }
    return TRUE;
}

typedef struct sum_reading {
    matrix_source *result;
    workspace *space;
    const char *name;
} sum_reading;

static void read_sum(void *data)
{
    const sum_reading *self = data;
    GHashTable *routines = workspace_table(self->space, g_str_hash, g_str_equal);
    source_index(self->space, self->result->path, routines);
    const source_routine *found = g_hash_table_lookup(routines, self->name);
    scope *sum = found ? outline_scope(self->space, found) : NULL;
    self->result->argument_count = sum ? sum->argument_count : 0;
    /* From the declaration, since `check` also calls an edited SMATRIX whose meaning cannot be followed. */
    const declared_name *goodhel = sum ? g_hash_table_lookup(sum->names, "goodhel") : NULL;
    const char *columns = goodhel && goodhel->bounds ? strchr(goodhel->bounds, ',') : NULL;
    self->result->goodhel = !columns            ? GOODHEL_ONE_COLUMN
                            : columns[1] == '2' ? GOODHEL_BY_MIRROR
                                                : GOODHEL_BY_SUBPROCESS;
}

static matrix_source *read_path(const subprocess *of, const char *path, GError **error)
{
    if (access(path, R_OK) != 0) {
        command_fail(error, "cannot read %s: mend its permissions, or generate the directory again", path);
        return NULL;
    }
    g_autoptr(fortran_file) file = fortran_file_read(path);
    /* Unrecycled code has a FUNCTION MATRIX, for one helicity. */
    const char *all_helicities = workspace_printf(file->space, "subroutinematrix%s(", of->number);
    g_autoptr(matrix_source) self = g_new(matrix_source, 1);
    *self = (matrix_source){.path = g_strdup(path),
                            .refusal = g_strdup(file->refusal),
                            .recycled = fortran_file_find(file, all_helicities) != NULL,
                            .helicities = g_array_new(FALSE, FALSE, sizeof(int))};
    sum_reading reading = {self, file->space, workspace_printf(file->space, "smatrix%s", of->number)};
    if (!self->refusal)
        self->refusal = g_strdup(workspace_attempt(file->space, read_sum, &reading));
    if (read_rows(self, file) && !(self->recycled && self->helicities->len == 0))
        return g_steal_pointer(&self);
    command_fail(error, "%s has no readable DATA NHEL rows: launch again, or generate the directory again",
                 path);
    return NULL;
}

matrix_source *matrix_source_read(const subprocess *of, GError **error)
{
    return read_path(of, of->source, error);
}

matrix_source *matrix_source_read_linked(const subprocess *of, GError **error)
{
    g_autofree char *path = linked_path(of);
    return read_path(of, path, error);
}

void matrix_source_append_rows(const matrix_source *self, GString *code, const char *count, const char *rows)
{
    if (!self->recycled)
        return;
    g_string_append_printf(code, "     .%s = %u, .%s = (const int[]){", count,
                           self->helicities->len / self->legs, rows);
    for (guint i = 0; i < self->helicities->len; i++)
        g_string_append_printf(code, "%s%d,", i % self->legs ? " " : "\n         ",
                               g_array_index(self->helicities, int, i));
    g_string_append(code, "},\n");
}
