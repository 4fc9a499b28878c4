/* Takes an object from the cache or has it compiled, and leaves its note. */
#include "cli/link/compile.h"

#include "cli/cache/ingredients.h"
#include "cli/cache/objects.h"
#include "cli/cache/store.h"
#include "cli/link/optimisation.h"
#include "cli/trust/notes.h"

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
static ingredients *find_ingredients(const char *top, const compilation *of, char **command)
{
    g_autofree char *path = g_build_filename(top, ATTACHMENT_HOME, ATTACHMENT_MANIFEST, NULL);
    g_autoptr(GKeyFile) manifest = g_key_file_new();
    g_key_file_load_from_file(manifest, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *build = g_key_file_get_string(manifest, "attach", "build", NULL);
    return build ? ingredients_new(of, command, build) : NULL;
}

/* `inputs` may be NULL. Returns the note, or NULL if the compiler has failed. What is kept must be made from
 * the files of its key, so those are read again afterwards. */
static GKeyFile *make(const compilation *of, char **command, ingredients *inputs, int *status, GError **error)
{
    g_autofree char *key = inputs ? ingredients_key(inputs) : NULL;
    const int claim = key ? cache_claim(key) : -1;
    GKeyFile *note = key ? cached_object_take(key, ingredients_products(inputs)) : NULL;
    if (!note) {
        note = notes_begin(of);
        *status = run(command, error);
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

static const char *choose_level(const char *top, const compilation *of, const madwarp_settings *settings)
{
    g_autofree char *folder = notes_path_from(top, "."), *name = compilation_object(of);
    g_autofree char *object = folder ? g_build_filename(folder, name, NULL) : NULL;
    return object ? optimisation_reduced_level(of, object, settings) : NULL;
}

static int compile_one_source(const char *top, const compilation *asked, char **words, GError **error)
{
    madwarp_settings settings;
    const gboolean builds_less = wants_to_build_less(top, &settings);
    const char *level = builds_less ? choose_level(top, asked, &settings) : NULL;
    /* gfortran looks up the line for each message that it tries out and discards. In the 100,000 lines of a
     * recycled matrix element, that is a fifth of its time. */
    const gboolean is_recycled = level && g_str_has_suffix(asked->source, "_optim.f");
    g_autofree char **with_level = with_word(words, level);
    g_autofree char **command = with_word(with_level, is_recycled ? "-fno-diagnostics-show-caret" : NULL);
    g_autoptr(ingredients) inputs = builds_less ? find_ingredients(top, asked, command) : NULL;
    int status = 0;
    g_autoptr(GKeyFile) note = make(asked, command, inputs, &status, error);
    g_autofree char *object = compilation_object(asked);
    if (note) {
        g_key_file_set_boolean(note, NOTE_OBJECT, NOTE_REDUCED, level != NULL);
        notes_finish(note, top, object);
    }
    return status;
}

int compile_object(char **words, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program || !*words)
        return program && command_fail(error, "`madwarp note` is run by an attached directory's make");
    g_autofree char *home = g_path_get_dirname(program), *top = g_build_filename(home, "..", "..", NULL);
    g_auto(compilation) asked = compilation_read(words);
    /* Routines are taken over in machine code, which an object for link-time optimisation lacks. */
    g_autofree char **command = with_word(words, asked.links ? NULL : "-fno-lto");
    return !asked.links && asked.source_count == 1 ? compile_one_source(top, &asked, command, error)
                                                   : run(command, error);
}
