/* A file of fixed-form Fortran, for code that asks what it declares and does not run it. */
#include "compiler/fortran/file.h"

#include <string.h>

typedef struct reading {
    fortran_file *file;
    const char *path;
} reading;

static void read_statements(void *argument)
{
    fortran_file *self = ((reading *)argument)->file;
    const char *path = ((reading *)argument)->path;
    const source_dialect dialect = {.last_column = G_MAXINT32, .is_included = TRUE};
    gsize size;
    const char *text = source_load(self->space, path, &size, (location){path, 1});
    const GArray *statements = source_split(self->space, path, &dialect, text, size);
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n')
        g_ptr_array_add(self->line_starts, (char *)line);
    g_ptr_array_add(self->line_starts, (char *)text + size);
    self->text = text;
    self->statements = (const source_statement *)(void *)statements->data;
    self->count = statements->len;
}

fortran_file *fortran_file_read(const char *path)
{
    fortran_file *self = g_new0(fortran_file, 1);
    self->space = workspace_new();
    self->line_starts = workspace_list(self->space);
    self->refusal = workspace_attempt(self->space, read_statements, &(reading){self, path});
    return self;
}

void fortran_file_free(fortran_file *self)
{
    workspace_free(self->space);
    g_free(self);
}

const char *fortran_file_find(const fortran_file *self, const char *fragment)
{
    for (guint i = 0; i < self->count; i++) {
        const char *found = strstr(self->statements[i].text, fragment);
        if (found)
            return found + strlen(fragment);
    }
    return NULL;
}

gint64 fortran_file_integer(const fortran_file *self, const char *name, gint64 otherwise)
{
    g_autofree char *assignment = g_strconcat(name, "=", NULL);
    for (guint i = 0; i < self->count; i++) {
        const char *text = self->statements[i].text;
        for (const char *found = text; (found = strstr(found, assignment)); found++)
            if (found == text || !(g_ascii_isalnum(found[-1]) || found[-1] == '_'))
                return g_ascii_strtoll(found + strlen(assignment), NULL, 10);
    }
    return otherwise;
}

/* For the statement after the last, the end of the text. */
static const char *start_of(const fortran_file *self, guint statement)
{
    const GPtrArray *starts = self->line_starts;
    return starts->pdata[statement < self->count ? MAX(self->statements[statement].where.line, 1) - 1
                                                 : (int)starts->len - 1];
}

static const char *text_up_to(const fortran_file *self, const char *start, guint statement)
{
    return workspace_printf(self->space, "%.*s", (int)(start_of(self, statement) - start), start);
}

const char *fortran_file_head(const fortran_file *self)
{
    return self->refusal ? "" : text_up_to(self, self->text, 0);
}

const char *fortran_file_lines(const fortran_file *self, guint statement)
{
    return text_up_to(self, start_of(self, statement), statement + 1);
}

const char *fortran_file_routine(const fortran_file *self, const char *name)
{
    for (guint heading = 0, i = 0; i < self->count; i++) {
        if (!source_is_end(self->statements[i].text))
            continue;
        if (g_strcmp0(source_routine_name(self->space, self->statements[heading].text), name) == 0)
            return text_up_to(self, start_of(self, heading), i + 1);
        heading = i + 1;
    }
    return "";
}
