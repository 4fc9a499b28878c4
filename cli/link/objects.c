/* Finds the note of each object that the link command names, in an archive or not. An object without one is
 * compiled again, which gives it one. So is one whose reduced optimisation has lost its reason. */
#include "cli/link/linking.h"
#include "cli/link/optimisation.h"
#include "cli/link/prepare.h"
#include "cli/support/files.h"
#include "cli/support/tool.h"
#include "cli/trust/notes.h"

#include <string.h>
#include <unistd.h>

static void object_free(gpointer data)
{
    linked_object *self = data;
    g_free(self->member);
    g_free(self->digest);
    g_clear_pointer(&self->note, g_key_file_unref);
    g_free(self);
}

static void add_object(GPtrArray *objects, GHashTable *notes, const char *file, const char *member,
                       const char *path)
{
    g_autofree char *digest = notes_digest(path);
    GKeyFile *note = digest ? g_hash_table_lookup(notes, digest) : NULL;
    linked_object *added = g_new(linked_object, 1);
    *added = (linked_object){file, g_strdup(member), g_strdup(digest ? digest : ""),
                             note ? g_key_file_ref(note) : NULL};
    g_ptr_array_add(objects, added);
}

static gboolean add_members(GPtrArray *objects, GHashTable *notes, const char *archive, GError **error)
{
    char *folder = files_make_scratch(error);
    g_autofree char *here = g_get_current_dir(), *path = g_build_filename(here, archive, NULL);
    const gboolean done = folder && tool_run(folder, (const char *[]){"ar", "x", path, NULL}, error);
    g_autoptr(GDir) entries = done ? g_dir_open(folder, 0, NULL) : NULL;
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_hash_table_add(names, g_strdup(name));
    g_auto(GStrv) members = digest_sorted(names);
    for (char **member = members; *member; member++) {
        g_autofree char *copy = g_build_filename(folder, *member, NULL);
        add_object(objects, notes, archive, *member, copy);
    }
    g_clear_pointer(&folder, files_remove_scratch);
    return done;
}

static GPtrArray *list_objects(const linking *self, GError **error)
{
    g_autofree char *own = g_build_filename("SubProcesses", self->group, NULL);
    g_autoptr(GHashTable) notes = notes_read(LINKING_HOME, (const char *[]){"Source", own, NULL});
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(object_free);
    for (guint i = 0; i < self->inputs->len; i++) {
        const char *file = self->inputs->pdata[i];
        if (g_str_has_suffix(file, ".o"))
            add_object(objects, notes, file, NULL, file);
        else if (!add_members(objects, notes, file, error))
            return NULL;
    }
    return g_steal_pointer(&objects);
}

/* The name of the object's source in that folder, or NULL. */
static char *source_in(const char *folder, const char *object)
{
    static const char *const suffixes[] = {"f", "F", "f90", "F90", "cc", "cpp", "c"};
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *name = g_strdup_printf("%.*s%s", (int)strlen(object) - 1, object, suffixes[i]);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&name);
    }
    return NULL;
}

/* Where an archive's member has been compiled: the folder under this one that holds it beside its source. */
static char *find_folder(const char *folder, const char *member, int depth)
{
    g_autofree char *object = g_build_filename(folder, member, NULL), *source = source_in(folder, member);
    if (source && g_file_test(object, G_FILE_TEST_EXISTS))
        return g_strdup(folder);
    g_autoptr(GDir) entries = depth ? g_dir_open(folder, 0, NULL) : NULL;
    char *found = NULL;
    for (const char *name; !found && entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        found = g_file_test(inner, G_FILE_TEST_IS_DIR) ? find_folder(inner, member, depth - 1) : NULL;
    }
    return found;
}

static void add_words(GHashTable *commands, const char *key, const char *const *start, char *word,
                      char *other)
{
    GPtrArray *command = g_hash_table_lookup(commands, key);
    if (!command) {
        g_hash_table_insert(commands, g_strdup(key), command = g_ptr_array_new_with_free_func(g_free));
        for (; *start; start++)
            g_ptr_array_add(command, g_strdup(*start));
    }
    g_ptr_array_add(command, word);
    if (other)
        g_ptr_array_add(command, other);
}

static void run_all(GHashTable *commands)
{
    GHashTableIter each;
    GPtrArray *command;
    for (g_hash_table_iter_init(&each, commands); g_hash_table_iter_next(&each, NULL, (void **)&command);) {
        g_ptr_array_add(command, NULL);
        tool_run(NULL, (const char *const *)command->pdata, NULL);
    }
}

static gboolean needs_optimising(const linking *self, const linked_object *object)
{
    const char *name = object->member ? object->member : object->file;
    return notes_is_reduced(object->note) &&
           (!optimisation_may_be_reduced(&self->in_force) ||
            (self->verdicts && !optimisation_may_stay_reduced(name, self->verdicts)));
}

gboolean linking_needs_optimising(const linking *self, const GPtrArray *objects)
{
    for (guint i = 0; i < objects->len; i++)
        if (needs_optimising(self, objects->pdata[i]))
            return TRUE;
    return FALSE;
}

/* Each folder's own makefile does the work, as if the sources had just changed. Nothing is removed first, so
 * an object that cannot be made again stays, and counts as code that cannot be read. */
static gboolean compile_again(const linking *self, const GPtrArray *objects)
{
    enum { DEEPEST_FOLDER = 2 };
    g_autofree char *jobs = g_strdup_printf("--jobs=%u", g_get_num_processors());
    const char *const in_full = self->verdicts ? OPTIMISATION_IN_FULL "=1" : "--unset=" OPTIMISATION_IN_FULL;
    g_autoptr(GHashTable) makes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) updates =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < objects->len; i++) {
        const linked_object *next = objects->pdata[i];
        const char *name = next->member ? next->member : next->file;
        g_autofree char *folder = next->note && !needs_optimising(self, next) ? NULL
                                  : next->member ? find_folder("../../Source", name, DEEPEST_FOLDER)
                                                 : g_strdup(".");
        g_autofree char *source = folder ? source_in(folder, name) : NULL;
        if (!source)
            continue;
        add_words(makes, folder,
                  (const char *[]){"env", in_full, PREPARE_NESTED "=1", "make", "--keep-going", jobs, "-C",
                                   folder, NULL},
                  g_strconcat("--what-if=", source, NULL), g_strdup(name));
        if (next->member)
            add_words(updates, next->file, (const char *[]){"ar", "rs", next->file, NULL},
                      g_build_filename(folder, name, NULL), NULL);
    }
    run_all(makes);
    run_all(updates);
    return g_hash_table_size(makes) > 0;
}

/* Archives serve all P directories, so one at a time looks at them. */
GPtrArray *linking_note_objects(const linking *self, GError **error)
{
    const int lock = attachment_lock(self->place, error);
    GPtrArray *objects = lock < 0 ? NULL : list_objects(self, error);
    if (objects && compile_again(self, objects)) {
        g_ptr_array_unref(objects);
        objects = list_objects(self, error);
    }
    if (lock >= 0)
        close(lock);
    return objects;
}
