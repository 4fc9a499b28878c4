/* Splits fixed-form Fortran into statements and routines, as gfortran does. */
#include "compiler/fortran/syntax/source.h"

#include <glib/gstdio.h>
#include <string.h>

enum { LABEL_COLUMNS = 5, USUAL_LAST_COLUMN = 132 };
enum { MOST_MEGABYTES = 256, MOST_INCLUDE_DEPTH = 16, MOST_STATEMENTS = 1 << 23 };

typedef struct splitter {
    workspace *space;
    const source_dialect *dialect;
    GArray *statements;
    GString *text;
    source_statement open;
    char quote;
} splitter;

static void end_statement(splitter *self)
{
    if (self->text->len) {
        self->open.text = workspace_copy(self->space, self->text->str, self->text->len + 1);
        g_array_append_val(self->statements, self->open);
    }
    g_string_truncate(self->text, 0);
    self->open.label = 0;
    self->quote = 0;
}

static void add_text(splitter *self, const char *text, gsize length)
{
    for (gsize i = 0; i < length; i++) {
        char c = text[i];
        if (self->quote) {
            g_string_append_c(self->text, c);
            self->quote = c == self->quote ? 0 : self->quote;
        } else if (c == '!') {
            return;
        } else if (c == ';') {
            end_statement(self);
        } else if (!g_ascii_isspace(c)) {
            g_string_append_c(self->text, g_ascii_tolower(c));
            self->quote = c == '\'' || c == '"' ? c : 0;
        }
    }
}

static gboolean is_for_openmp(const char *line, gsize length)
{
    return length > 2 && strchr("cC*!", line[0]) && line[1] == '$' &&
           (line[2] == ' ' || g_ascii_isdigit(line[2]) || g_ascii_strncasecmp(line + 2, "omp", 3) == 0);
}

/* gfortran takes INCLUDE in any column, even where its I would mark a continuation line. */
static gboolean is_include_line(const char *line, gsize length)
{
    const char *wanted = "include";
    for (gsize i = 0; i < length; i++) {
        if (line[i] == ' ' || line[i] == '\t')
            continue;
        if (!*wanted)
            return line[i] == '\'' || line[i] == '"';
        if (g_ascii_tolower(line[i]) != *wanted++)
            break;
    }
    return FALSE;
}

static void add_line(splitter *self, const char *line, gsize length, location where)
{
    /* An OpenMP line becomes a statement that starts with $. No parser knows that, so its routine is
     * refused. */
    if (self->dialect->has_openmp && is_for_openmp(line, length)) {
        end_statement(self);
        self->open.where = where;
        add_text(self, line + 1, length - 1);
        return;
    }
    gsize indent = 0;
    while (indent < length && g_ascii_isspace(line[indent]))
        indent++;
    if (indent == length || strchr(self->dialect->is_included ? "cC*#" : "cC*", line[0]) ||
        (line[indent] == '!' && indent != LABEL_COLUMNS))
        return;
    if (indent <= LABEL_COLUMNS && is_include_line(line, length)) {
        end_statement(self);
        self->open.where = where;
        add_text(self, line, MIN(length, self->dialect->last_column));
        return;
    }

    int label = 0;
    gsize column = 0;
    for (; column < LABEL_COLUMNS && column < length && line[column] != '\t'; column++) {
        if (g_ascii_isdigit(line[column]))
            label = 10 * label + line[column] - '0';
        else if (!g_ascii_isspace(line[column]))
            refuse(self->space, where, "columns 1 to 5 hold something other than a label");
    }
    /* A tab skips to column 7, or to column 6 before a digit from 1 to 9. */
    gboolean continues = column < length && !g_ascii_isspace(line[column]) && line[column] != '0';
    if (column + 1 < length && line[column] == '\t' && line[column + 1] >= '1' && line[column + 1] <= '9') {
        continues = TRUE;
        column++;
    }
    if (!continues) {
        end_statement(self);
        self->open.label = label;
        self->open.where = where;
    }
    if (++column < length)
        add_text(self, line + column, MIN(length - column, self->dialect->last_column - LABEL_COLUMNS - 1));
}

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

source_dialect source_usual_dialect(workspace *space, const char *path)
{
    const char *folder = workspace_adopt(space, g_path_get_dirname(path), g_free);
    const char *folders[] = {folder, workspace_printf(space, "%s/../../Source", folder), NULL};
    return (source_dialect){.last_column = USUAL_LAST_COLUMN,
                            .folders = workspace_copy(space, folders, sizeof folders)};
}

const char *source_load(workspace *space, const char *path, gsize *size, location wanted_at)
{
    GStatBuf facts;
    if (g_stat(path, &facts) == 0 &&
        (!S_ISREG(facts.st_mode) || facts.st_size > (goffset)MOST_MEGABYTES << 20))
        refuse(space, wanted_at, "%s is not a plain file within the limit of %d MB", path, MOST_MEGABYTES);
    char *contents;
    if (!g_file_get_contents(path, &contents, size, NULL))
        refuse(space, wanted_at, "cannot read %s", path);
    return workspace_adopt(space, contents, g_free);
}

GArray *source_read(workspace *space, const char *path, const source_dialect *dialect, location wanted_at)
{
    gsize size;
    const char *contents = source_load(space, path, &size, wanted_at);
    return source_split(space, path, dialect, contents, size);
}

GArray *source_split(workspace *space, const char *path, const source_dialect *dialect, const char *contents,
                     gsize size)
{
    location where = {workspace_printf(space, "%s", path), 0};
    splitter self = {space,
                     dialect,
                     workspace_array(space, sizeof(source_statement)),
                     workspace_adopt(space, g_string_new(NULL), free_string),
                     {NULL, 0, where},
                     0};
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    for (gsize start = g_str_has_prefix(contents, byte_order_mark) ? strlen(byte_order_mark) : 0;
         start < size;) {
        gsize length = strcspn(contents + start, "\n");
        where.line++;
        if (start + length < size && !contents[start + length])
            refuse(space, where, "the file is not text");
        add_line(&self, contents + start, length, where);
        start += length + 1;
    }
    end_statement(&self);
    return self.statements;
}

/* Returns NULL if the file is missing and is one that may be. */
static const char *find_included(workspace *space, const source_dialect *dialect, const char *quoted)
{
    const char *name = workspace_printf(space, "%.*s", (int)strcspn(quoted, "'\""), quoted);
    if (g_path_is_absolute(name))
        return name;
    for (const char *const *folder = dialect->folders; *folder; folder++) {
        const char *path = workspace_printf(space, "%s/%s", *folder, name);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return path;
    }
    const char *slash = strrchr(name, '/');
    return dialect->absent && g_strv_contains(dialect->absent, slash ? slash + 1 : name)
               ? NULL
               : workspace_printf(space, "%s/%s", dialect->folders[0], name);
}

static void expand(workspace *space, const source_statement *statements, guint count,
                   const source_dialect *dialect, int depth, GPtrArray *result)
{
    for (const source_statement *next = statements; next < statements + count; next++) {
        if (result->len == MOST_STATEMENTS)
            refuse(space, next->where, "the routine passes the limit of %d statements", MOST_STATEMENTS);
        if (!g_str_has_prefix(next->text, "include'") && !g_str_has_prefix(next->text, "include\"")) {
            g_ptr_array_add(result, (source_statement *)next);
            continue;
        }
        if (depth == MOST_INCLUDE_DEPTH)
            refuse(space, next->where, "INCLUDEs nest deeper than the limit of %d", MOST_INCLUDE_DEPTH);
        const char *path = find_included(space, dialect, next->text + strlen("include'"));
        GArray *included = path ? source_read(space, path, dialect, next->where) : NULL;
        if (included && included->len)
            expand(space, &g_array_index(included, source_statement, 0), included->len, dialect, depth + 1,
                   result);
    }
}

GPtrArray *source_expand(workspace *space, const source_statement *statements, guint count,
                         const source_dialect *dialect)
{
    GPtrArray *result = workspace_list(space);
    source_dialect inner = *dialect;
    inner.is_included = TRUE;
    if (count)
        expand(space, statements, count, &inner, 0, result);
    return result;
}

gsize source_name_length(const char *text)
{
    return g_ascii_isalpha(*text) ? strspn(text, G_CSET_a_2_z G_CSET_DIGITS "_") : 0;
}

const char *source_find(const char *text, char wanted)
{
    int depth = 0;
    for (char quote = 0; *text; text++) {
        if (quote)
            quote = *text == quote ? 0 : quote;
        else if (depth == 0 && *text == wanted)
            return text;
        else if (*text == '\'' || *text == '"')
            quote = *text;
        else
            depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
    }
    return NULL;
}

GPtrArray *source_list(workspace *space, const char *text, gsize length)
{
    GPtrArray *parts = workspace_list(space);
    char *rest = workspace_copy(space, text, length + 1);
    rest[length] = '\0';
    while (rest && length) {
        g_ptr_array_add(parts, rest);
        if ((rest = (char *)source_find(rest, ',')))
            *rest++ = '\0';
    }
    return parts;
}

gsize source_type_length(const char *text)
{
    static const char *const types[] = {"integer", "logical", "doubleprecision", "doublecomplex",
                                        "real",    "complex", "character"};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!g_str_has_prefix(text, types[i]))
            continue;
        const char *end = text + strlen(types[i]);
        if (end[0] == '*' && end[1] != '(')
            return end + 1 + strspn(end + 1, G_CSET_DIGITS) - text;
        end += *end == '*';
        const char *close = *end == '(' ? source_find(end + 1, ')') : NULL;
        return (close ? close + 1 : end) - text;
    }
    return 0;
}

const char *source_routine_name(workspace *space, const char *heading)
{
    const char *name = heading + source_type_length(heading);
    if (g_str_has_prefix(name, "subroutine"))
        name += strlen("subroutine");
    else if (g_str_has_prefix(name, "function"))
        name += strlen("function");
    else
        return NULL;
    return workspace_printf(space, "%.*s", (int)source_name_length(name), name);
}

gboolean source_is_end(const char *text)
{
    static const char *const ends[] = {"endsubroutine", "endfunction", "endprogram", "endmodule",
                                       "endblockdata"};
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        if (g_str_has_prefix(text, ends[i]))
            return !strchr(text, '=');
    return g_str_equal(text, "end");
}

void source_index(workspace *space, const char *path, GHashTable *routines)
{
    const source_dialect dialect = source_usual_dialect(space, path);
    GArray *statements = source_read(space, path, &dialect, (location){path, 1});
    guint first = 0;
    for (guint i = 0; i < statements->len; i++) {
        if (!source_is_end(g_array_index(statements, source_statement, i).text))
            continue;
        const source_statement *heading = &g_array_index(statements, source_statement, first);
        source_routine routine = {source_routine_name(space, heading->text), heading, i - first};
        if (routine.name && !g_hash_table_contains(routines, routine.name))
            g_hash_table_insert(routines, (char *)routine.name,
                                workspace_copy(space, &routine, sizeof routine));
        first = i + 1;
    }
}
