/* Takes the variables that MadGraph made of madwarp's keys out of its includes. */
#include "cli/directory/card_variables.h"

#include "cli/directory/vector_file.h"
#include "compiler/fortran/file.h"

#include <string.h>

/* These two match the comments by which MadGraph marks what it adds. It may wrap the first. */
#define ADDED_VARIABLE "!\\s*added by(\\s|\\$|\\nc)*autodef"
#define BLOCK_MARK "^c\\s+(start|stop) user common block.*\\n"

static const GRegexCompileFlags comment_flags = G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW;

/* From MadGraph 3.6 on, the shape of a batch is MadGraph's own setting. */
static gboolean is_our_key(const char *name, gboolean has_vector_loop)
{
    const char *const other_names[] = {"warp_size", "cudacpp_backend", "floating_type", NULL};
    const char *const shape[] = {"vector_size", "nb_warp", NULL};
    return g_str_has_prefix(name, "madwarp_") || g_strv_contains(other_names, name) ||
           (!has_vector_loop && g_strv_contains(shape, name));
}

static char *first_name(const char *text)
{
    return g_strndup(text, source_name_length(text));
}

/* MadGraph adds a COMMON statement whenever the keys change, and leaves the earlier ones in place. So those
 * all go, and each variable that stays is put in the block once. */
static char *without_declarations(const fortran_file *file, gboolean has_vector_loop)
{
    g_autoptr(GString) text = g_string_new(fortran_file_head(file)), block = g_string_new("");
    for (guint i = 0; i < file->count; i++) {
        const char *statement = file->statements[i].text, *lines = fortran_file_lines(file, i);
        const gsize type = source_type_length(statement);
        const gboolean is_added = type && g_regex_match_simple(ADDED_VARIABLE, lines, comment_flags, 0);
        g_autofree char *name = first_name(statement + type), *capitals = g_ascii_strup(name, -1);
        if (g_str_has_prefix(statement, "common/user_custom_run/") ||
            (is_added && is_our_key(name, has_vector_loop)))
            continue;
        g_string_append(text, lines);
        if (is_added)
            g_string_append_printf(block, "      COMMON/USER_CUSTOM_RUN/%s\n", capitals);
    }
    g_string_append(text, block->str);
    g_autoptr(GRegex) mark = g_regex_new(BLOCK_MARK, comment_flags, 0, NULL);
    return g_regex_replace_literal(mark, text->str, -1, 0, "", 0, NULL);
}

static char *without_assignments(const fortran_file *file, gboolean has_vector_loop)
{
    GString *text = g_string_new(fortran_file_head(file));
    for (guint i = 0; i < file->count; i++) {
        const char *statement = file->statements[i].text;
        g_autofree char *name = first_name(statement);
        if (!source_find(statement, '=') || !is_our_key(name, has_vector_loop))
            g_string_append(text, fortran_file_lines(file, i));
    }
    return g_string_free(text, FALSE);
}

/* An include that is missing or is no Fortran is left for the build to report. */
static gboolean edit(const attachment *place, const char *name,
                     char *(*rewrite)(const fortran_file *, gboolean), GError **error)
{
    g_autofree char *path = g_build_filename(place->source->path, "Source", name, NULL);
    g_autoptr(fortran_file) file = fortran_file_read(path);
    if (file->refusal)
        return TRUE;
    g_autofree char *edited = rewrite(file, vector_file_shape(place).warp_size > 0);
    return g_str_equal(edited, file->text) || attachment_write(path, edited, error);
}

gboolean card_variables_remove(const attachment *place, GError **error)
{
    return edit(place, "run.inc", without_declarations, error) &&
           edit(place, "run_card.inc", without_assignments, error);
}
