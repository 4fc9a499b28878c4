/* Writes the notes on objects as they are compiled, and reads them. */
#include "cli/trust/notes.h"

#include "cli/directory/attachment.h"
#include "cli/support/tool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

typedef struct compilation {
    const char *source, *object;
    gboolean links, preprocesses;
    guint source_count;
    GPtrArray *options; /* the compiler's words, without the files */
    GPtrArray *folders;
    source_dialect dialect;
} compilation;

static void compilation_clear(compilation *self)
{
    g_ptr_array_unref(self->options);
    g_ptr_array_unref(self->folders);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(compilation, compilation_clear)

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void read_option(compilation *self, char *word)
{
    const char *length = strstr(word, "fixed-line-length-");
    if (length) {
        const guint64 column = g_ascii_strtoull(length + strlen("fixed-line-length-"), NULL, 10);
        self->dialect.last_column = column ? column : G_MAXINT32;
    }
    self->dialect.has_openmp |= g_str_has_prefix(word, "-fopenmp") || g_str_equal(word, "--openmp");
    self->preprocesses |= g_str_equal(word, "-cpp") || strstr(word, "cpp-input");
    g_ptr_array_add(self->options, word);
}

static compilation read_compilation(char **words)
{
    enum { STANDARD_LAST_COLUMN = 72 };
    compilation self = {.links = TRUE,
                        .options = g_ptr_array_new(),
                        .folders = g_ptr_array_new_with_free_func(g_free),
                        .dialect = {.last_column = STANDARD_LAST_COLUMN}};
    g_ptr_array_add(self.folders, NULL);
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "-c")) {
            self.links = FALSE;
        } else if (g_str_equal(*word, "-o") && word[1]) {
            self.object = *++word;
        } else if (**word != '-' && matches("\\.(?i:f|for|f\\d\\d|c|cc|cpp|cxx)$", *word)) {
            self.source = *word;
            self.source_count++;
        } else {
            if (g_str_has_prefix(*word, "-I"))
                g_ptr_array_add(self.folders, g_strdup((*word)[2] ? *word + 2 : word[1]));
            read_option(&self, *word);
        }
    }
    self.folders->pdata[0] = g_path_get_dirname(self.source ? self.source : ".");
    g_ptr_array_add(self.folders, NULL);
    g_ptr_array_add(self.options, NULL);
    self.dialect.folders = (const char *const *)self.folders->pdata;
    return self;
}

/* Links are followed, so that the P directories' cuts.f has one name. NULL if the file is outside. */
static char *path_from(const char *top, const char *path)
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
    const gboolean is_fixed_form = matches("\\.(?i:f|for)$", path);
    g_autofree char *text = is_fixed_form && command ? preprocess(path, command) : NULL;
    const gboolean is_read =
        is_fixed_form && (text || !command) && outline_file(path, text, dialect, outlines);
    outline *whole = is_read ? NULL : outline_foreign_file(path);
    if (whole)
        g_ptr_array_add(outlines, whole);
    for (guint i = first; i < outlines->len; i++) {
        outline *next = outlines->pdata[i];
        char *inside = path_from(top, next->file);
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

static char *object_of(const compilation *self)
{
    g_autofree char *name = g_path_get_basename(self->source);
    return self->object ? g_strdup(self->object)
                        : g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
}

/* A note that cannot be written is only missing, which the link step mends or reports. */
static void write_note(const char *home, const char *top, const compilation *of, const GPtrArray *outlines)
{
    g_autofree char *object = object_of(of), *relative = path_from(top, object),
                    *digest = notes_digest(object);
    if (!relative || !digest)
        return;
    g_autoptr(GKeyFile) note = g_key_file_new();
    g_key_file_set_string(note, NOTE_OBJECT, "digest", digest);
    g_key_file_set_string_list(note, NOTE_OBJECT, "command", (const char *const *)of->options->pdata,
                               of->options->len - 1);
    for (guint i = 0; i < outlines->len; i++) {
        g_autofree char *group = g_strdup_printf("%u", i + 1);
        outline_save(outlines->pdata[i], note, group);
    }
    g_autofree char *path = g_build_filename(home, ATTACHMENT_NOTES, relative, NULL),
                    *folder = g_path_get_dirname(path);
    g_autofree char *text = g_key_file_to_data(note, NULL, NULL);
    g_mkdir_with_parents(folder, 0777);
    attachment_write(path, text, NULL);
}

int notes_compile(char **words, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program || !*words)
        return program && command_fail(error, "`madwarp note` is run by an attached directory's make");
    g_autofree char *home = g_path_get_dirname(program), *top = g_build_filename(home, "..", "..", NULL);
    g_auto(compilation) self = read_compilation(words);
    g_autoptr(GPtrArray) outlines = g_ptr_array_new_with_free_func((GDestroyNotify)outline_free);
    const gboolean is_noted = !self.links && self.source_count == 1;
    if (is_noted)
        notes_outline(top, self.source, &self.dialect,
                      self.preprocesses || matches("\\.(F|FOR)$", self.source)
                          ? (const char *const *)self.options->pdata
                          : NULL,
                      outlines);
    /* Routines are taken over in machine code, which an object for link-time optimisation lacks. */
    const guint count = g_strv_length(words);
    g_autofree char **command = g_new0(char *, count + 2);
    memcpy(command, words, count * sizeof *words);
    command[count] = self.links ? NULL : (char *)"-fno-lto";
    int status = 0;
    if (!g_spawn_sync(NULL, command, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                      NULL, NULL, NULL, NULL, &status, error))
        return 0;
    if (is_noted && status == 0)
        write_note(home, top, &self, outlines);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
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
