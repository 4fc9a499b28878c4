/* Takes an object from the cache or has it compiled, and leaves its note. */
#include "cli/link/compile.h"

#include "cli/cache/ingredients.h"
#include "cli/cache/objects.h"
#include "cli/cache/source_text.h"
#include "cli/cache/store.h"
#include "cli/link/optimisation.h"
#include "cli/trust/notes.h"
#include "compiler/compiler.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The strings are not copied. `word` may be NULL. */
static char **with_word(char **words, const char *word)
{
    const guint count = g_strv_length(words);
    char **longer = g_new0(char *, count + 2);
    memcpy(longer, words, count * sizeof *words);
    longer[count] = (char *)word;
    return longer;
}

static int run(char **command, GError **error)
{
    int status = 0;
    return g_spawn_sync(NULL, command, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                        NULL, NULL, NULL, NULL, &status, error) &&
                   WIFEXITED(status)
               ? WEXITSTATUS(status)
               : EXIT_FAILURE;
}

/* Settings that cannot be read are for `madwarp prepare` to report. */
static gboolean wants_to_build_less(const char *top, madwarp_settings *settings)
{
    g_autofree char *card = g_build_filename(top, "Cards", "run_card.dat", NULL);
    madwarp_settings_init(settings);
    return madwarp_settings_read_card(settings, card, NULL) == 0 &&
           madwarp_settings_read_environment(settings, NULL) == 0 &&
           madwarp_settings_wants_step(settings, "build");
}

/* A cached note must be by this very build of madwarp, whose checksum the manifest has. */
static ingredients *find_ingredients(const char *top, const compilation *of, char **command,
                                     const char *original)
{
    g_autofree char *path = g_build_filename(top, ATTACHMENT_HOME, ATTACHMENT_MANIFEST, NULL);
    g_autoptr(GKeyFile) manifest = g_key_file_new();
    g_key_file_load_from_file(manifest, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *build = g_key_file_get_string(manifest, "attach", "build", NULL);
    g_autofree char *salt =
        build ? cache_key_of_sources(build, (const char *[]){original, NULL}, NULL) : NULL;
    return salt ? ingredients_new(of, command, salt) : NULL;
}

/* The matrixN_orig.f of a recycled file that is long enough to be worth rolling up, or NULL. */
static char *original_of(const char *source)
{
    enum { LONG_SOURCE_BYTES = 100000 };
    GStatBuf facts;
    return g_regex_match_simple("^matrix\\d+_optim\\.f$", source, G_REGEX_RAW, 0) &&
                   g_stat(source, &facts) == 0 && facts.st_size > LONG_SOURCE_BYTES
               ? g_strdup_printf("%.*s_orig.f", (int)strcspn(source, "_"), source)
               : NULL;
}

typedef struct request {
    const char *top;
    const compilation *of;
    char **command;
    const char *original; /* NULL unless the source is to be rolled up */
} request;

/* The rolled source lies in the link's folder, since make compiles any matrix*.f of a P directory. */
static int compile(const request *self, GError **error)
{
    if (!self->original)
        return run(self->command, error);
    const char *source = self->of->source, *digits = source + strlen("matrix");
    g_autofree char *number = g_strndup(digits, strspn(digits, G_CSET_DIGITS));
    g_autoptr(compiler) reader = compiler_new(self->top, NULL, NULL);
    g_autofree char *text = compiler_roll_up(reader, self->original, source, number);
    g_autofree char *path = g_strdup_printf(ATTACHMENT_WORK "/rolled%s.f", number);
    if (!text || g_mkdir_with_parents(ATTACHMENT_WORK, 0777) != 0 ||
        !g_file_set_contents(path, text, -1, NULL))
        return run(self->command, error);
    g_autofree char *object = compilation_object(self->of);
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    /* The P directory comes first for includes, as it does for its own files. */
    gboolean has_own_folder = FALSE;
    for (char **word = self->command; *word; word++) {
        if (!has_own_folder && **word == '-') {
            g_ptr_array_add(command, "-I.");
            has_own_folder = TRUE;
        }
        g_ptr_array_add(command, *word == source ? path : *word);
    }
    if (!self->of->object) {
        g_ptr_array_add(command, "-o");
        g_ptr_array_add(command, object);
    }
    g_ptr_array_add(command, NULL);
    const int status = run((char **)command->pdata, error);
    g_remove(path);
    return status;
}

/* `inputs` may be NULL. Returns the note, or NULL if the compiler has failed. What is kept must be made from
 * the files of its key, so those are read again afterwards. */
static GKeyFile *make(const request *self, ingredients *inputs, int *status, GError **error)
{
    g_autofree char *key = inputs ? ingredients_key(inputs) : NULL;
    const int claim = key ? cache_claim(key) : -1;
    GKeyFile *note = key ? cached_object_take(key, ingredients_products(inputs)) : NULL;
    if (!note) {
        note = notes_begin(self->of);
        *status = compile(self, error);
        g_autofree char *key_afterwards = key && *status == 0 ? ingredients_key(inputs) : NULL;
        if (key_afterwards && g_str_equal(key_afterwards, key))
            cached_object_put(key, ingredients_products(inputs), note);
    }
    if (claim >= 0)
        close(claim);
    if (*status != 0)
        g_clear_pointer(&note, g_key_file_unref);
    return note;
}

static int compile_one_source(const char *top, const compilation *asked, char **words, GError **error)
{
    madwarp_settings settings;
    const gboolean builds_less = wants_to_build_less(top, &settings);
    g_autofree char *folder = notes_path_from(top, "."), *object = compilation_object(asked);
    g_autofree char *path = folder ? g_build_filename(folder, object, NULL) : NULL;
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(command, *word);
    const gboolean is_reduced = builds_less && path && optimisation_reduce(asked, path, &settings, command);
    g_ptr_array_add(command, NULL);
    g_autofree char *original = is_reduced ? original_of(asked->source) : NULL;
    const request work = {top, asked, (char **)command->pdata, original};
    g_autoptr(ingredients) inputs = builds_less ? find_ingredients(top, asked, work.command, original) : NULL;
    int status = 0;
    g_autoptr(GKeyFile) note = make(&work, inputs, &status, error);
    if (note) {
        g_key_file_set_boolean(note, NOTE_OBJECT, NOTE_REDUCED, is_reduced);
        notes_finish(note, top, object);
    }
    return status;
}

/* For a resonance whose daughters have no colour, stock's ADDMOTHERS reads ICOLMP unset, and stops the job if
 * it finds 1000 there. What the stack holds depends on which routines have run, and madwarp's are not
 * stock's. */
static const char *option_against_unset_variables(const compilation *of)
{
    return of->source && g_str_has_suffix(of->source, "addmothers.f") ? "-finit-integer=0" : NULL;
}

int compile_object(char **words, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program || !*words)
        return program && command_fail(error, "`madwarp note` is run by an attached directory's make");
    g_autofree char *home = g_path_get_dirname(program), *top = g_build_filename(home, "..", "..", NULL);
    g_auto(compilation) asked = compilation_read(words);
    /* Routines are taken over in machine code, which an object for link-time optimisation lacks. */
    g_autofree char **hookable = with_word(words, asked.links ? NULL : "-fno-lto");
    g_autofree char **command = with_word(hookable, option_against_unset_variables(&asked));
    return !asked.links && asked.source_count == 1 ? compile_one_source(top, &asked, command, error)
                                                   : run(command, error);
}
