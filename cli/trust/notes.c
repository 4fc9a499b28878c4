/* Writes the notes on objects as they are compiled, and reads them. */
#include "cli/trust/notes.h"

#include "cli/directory/attachment.h"
#include "cli/support/tool.h"

#include <stdlib.h>
#include <string.h>

char *notes_path_from(const char *top, const char *path)
{
    g_autofree char *real = realpath(path, NULL), *real_top = realpath(top, NULL);
    const gboolean is_inside =
        real && real_top && g_str_has_prefix(real, real_top) && real[strlen(real_top)] == '/';
    return is_inside ? g_strdup(real + strlen(real_top) + 1) : NULL;
}

static char *preprocess(const char *path, const char *const *command)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const char *const *word = command; *word; word++)
        g_ptr_array_add(words, (char *)*word);
    const char *const more[] = {"-cpp", "-E", "-P", path, NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(more); i++)
        g_ptr_array_add(words, (char *)more[i]);
    return tool_output((const char *const *)words->pdata, NULL);
}

gboolean notes_outline(const char *top, const char *path, const source_dialect *dialect,
                       const char *const *command, GPtrArray *outlines)
{
    const guint first = outlines->len;
    const gboolean is_fixed_form = g_regex_match_simple("\\.(?i:f|for)$", path, G_REGEX_RAW, 0);
    g_autofree char *text = is_fixed_form && command ? preprocess(path, command) : NULL;
    const gboolean is_read =
        is_fixed_form && (text || !command) && outline_file(path, text, dialect, outlines);
    outline *whole = is_read ? NULL : outline_foreign_file(path);
    if (whole)
        g_ptr_array_add(outlines, whole);
    for (guint i = first; i < outlines->len; i++) {
        outline *next = outlines->pdata[i];
        char *inside = top ? notes_path_from(top, next->file) : NULL;
        if (inside) {
            g_free(next->file);
            next->file = inside;
        }
    }
    return is_read;
}

char *notes_digest(const char *object)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(object, FALSE, NULL);
    return file ? digest_of(g_mapped_file_get_length(file) ? g_mapped_file_get_contents(file) : "",
                            (gssize)g_mapped_file_get_length(file))
                : NULL;
}

GKeyFile *notes_begin(const compilation *of)
{
    const char *const *command = (const char *const *)of->options->pdata;
    g_autoptr(GPtrArray) outlines = g_ptr_array_new_with_free_func((GDestroyNotify)outline_free);
    notes_outline(NULL, of->source, &of->dialect, of->preprocesses ? command : NULL, outlines);
    GKeyFile *note = g_key_file_new();
    g_key_file_set_string_list(note, NOTE_OBJECT, "command", command, of->options->len - 1);
    for (guint i = 0; i < outlines->len; i++) {
        g_autofree char *group = g_strdup_printf("%u", i + 1);
        outline_save(outlines->pdata[i], note, group);
    }
    return note;
}

void notes_finish(GKeyFile *note, const char *top, const char *object)
{
    g_autofree char *relative = notes_path_from(top, object), *digest = notes_digest(object);
    if (!relative || !digest)
        return;
    g_key_file_set_string(note, NOTE_OBJECT, "digest", digest);
    g_auto(GStrv) groups = g_key_file_get_groups(note, NULL);
    for (char **group = groups; *group; group++) {
        g_autofree char *file = g_key_file_get_string(note, *group, "file", NULL);
        g_autofree char *inside = file ? notes_path_from(top, file) : NULL;
        g_autofree char *valid = inside ? g_utf8_make_valid(inside, -1) : NULL;
        if (valid)
            g_key_file_set_string(note, *group, "file", valid);
    }
    g_autofree char *path = g_build_filename(top, ATTACHMENT_HOME, ATTACHMENT_NOTES, relative, NULL);
    g_autofree char *folder = g_path_get_dirname(path), *text = g_key_file_to_data(note, NULL, NULL);
    g_mkdir_with_parents(folder, 0777);
    attachment_write(path, text, NULL);
}

gboolean notes_is_reduced(GKeyFile *note)
{
    return note && g_key_file_get_boolean(note, NOTE_OBJECT, NOTE_REDUCED, NULL);
}

static void read_notes_under(const char *path, GHashTable *notes)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        read_notes_under(inner, notes);
    }
    g_autoptr(GKeyFile) note = g_key_file_new();
    char *digest = !entries && g_key_file_load_from_file(note, path, G_KEY_FILE_NONE, NULL)
                       ? g_key_file_get_string(note, NOTE_OBJECT, "digest", NULL)
                       : NULL;
    if (digest)
        g_hash_table_insert(notes, digest, g_steal_pointer(&note));
}

GHashTable *notes_read(const char *home, const char *const *folders)
{
    GHashTable *notes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_key_file_unref);
    for (const char *const *folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(home, ATTACHMENT_NOTES, *folder, NULL);
        read_notes_under(path, notes);
    }
    return notes;
}
