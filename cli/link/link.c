/* `madwarp link COMMAND...`: runs stock's command for linking madevent, with the hooks and kernels added. */
#include "cli/link/link.h"

#include "cli/cache/store.h"
#include "cli/directory/fortran_compiler.h"
#include "cli/kernels/kernels.h"
#include "cli/link/linking.h"
#include "cli/link/optimisation.h"
#include "cli/runs/run_log.h"
#include "cli/support/tool.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#define WORK(name) ATTACHMENT_WORK "/" name

static void block_clear(gpointer data)
{
    linked_block *block = data;
    g_free(block->name);
    g_free(block->symbol);
}

static void linking_clear(linking *self)
{
    g_clear_pointer(&self->place, attachment_free);
    g_free(self->group);
    g_ptr_array_unref(self->inputs);
    g_clear_pointer(&self->symbols, g_ptr_array_unref);
    g_clear_pointer(&self->kernels, g_key_file_unref);
    g_hash_table_unref(self->copies);
    g_ptr_array_unref(self->extras);
    g_array_unref(self->blocks);
    g_clear_pointer(&self->routines, program_free);
    g_clear_pointer(&self->verdicts, g_key_file_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(linking, linking_clear)

static gboolean read_command(linking *self, GError **error)
{
    for (guint i = 0; self->command[i]; i++) {
        const char *word = self->command[i];
        /* MadGraph puts a link to LHAPDF's archive in lib, and that is still a library from outside. */
        g_autofree char *archive = g_str_has_prefix(word, "-l") && !g_str_equal(word, "-lLHAPDF")
                                       ? g_strconcat("../../lib/lib", word + 2, ".a", NULL)
                                       : NULL;
        if (g_str_equal(word, "-o") && self->command[i + 1])
            self->output_index = i + 1;
        else if (g_str_has_suffix(word, ".o"))
            g_ptr_array_add(self->inputs, g_strdup(word));
        else if (archive && g_file_test(archive, G_FILE_TEST_EXISTS))
            g_ptr_array_add(self->inputs, g_steal_pointer(&archive));
    }
    return (self->output_index > 1 && self->inputs->len > 0) ||
           command_fail(error, "`madwarp link` is run by an attached directory's make: launch the directory");
}

static void add_file_facts(GString *text, const char *path)
{
    GStatBuf facts = {0};
    g_stat(path, &facts);
    g_string_append_printf(text, "%s %lld %lld.%09ld\n", path, (long long)facts.st_size,
                           (long long)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

/* Where the program looks for the run time. HTCondor runs a copy of it in a scratch folder, even on a shared
 * disk, and from there only the whole path leads back. */
static const char *run_time_path(const linking *self)
{
    const char *const relative = "$ORIGIN/" LINKING_HOME;
    if (attachment_is_static(self->place) || !linking_may_use_cluster())
        return relative;
    g_autofree char *home = realpath(LINKING_HOME, NULL);
    g_autofree char *both = g_strjoin(":", relative, home, NULL);
    return g_intern_string(both);
}

/* A text that changes with any input of the link, or with the program itself. While it stays the same,
 * nothing is linked. */
static char *describe(const linking *self, const char *kernel_checksum)
{
    g_autofree char *command = g_strjoinv(" ", self->command);
    GString *text = g_string_new("");
    g_string_append_printf(text, "%s\n%s\n%s\n", command, kernel_checksum, run_time_path(self));
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++)
        g_string_append_printf(text, "%s, %s\n", self->built.of[key].value, self->built.of[key].origin);
    g_string_append(text, optimisation_may_be_reduced(&self->in_force) ? "reduced optimisation\n"
                                                                       : "full optimisation\n");
    for (guint i = 0; i < self->inputs->len; i++)
        add_file_facts(text, self->inputs->pdata[i]);
    add_file_facts(text, LINKING_HOME "/" ATTACHMENT_MANIFEST);
    add_file_facts(text, self->command[self->output_index]);
    return g_string_free(text, FALSE);
}

/* Runs the Fortran compiler, which is what comes before -o in stock's command. */
static gboolean run_compiler(const linking *self, const char *const *arguments, GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    for (guint i = 0; i + 1 < self->output_index; i++)
        g_ptr_array_add(command, self->command[i]);
    do
        g_ptr_array_add(command, (char *)*arguments);
    while (*arguments++);
    return tool_run(NULL, (const char *const *)command->pdata, error);
}

/* The compiler's driver compiles C too. */
static gboolean compile_table(const linking *self, GError **error)
{
    g_autofree char *source = linking_table_source(self, error);
    return source && g_file_set_contents(WORK("host_table.c"), source, -1, error) &&
           run_compiler(self,
                        (const char *[]){"-fPIC", "-I" LINKING_HOME, "-c", WORK("host_table.c"), "-o",
                                         WORK("host_table.o"), NULL},
                        error);
}

static gboolean compile_dimensions(const linking *self, GError **error)
{
    return run_compiler(self,
                        (const char *[]){"-fPIC", "-w", "-ffixed-line-length-132", "-I.", "-I../../Source",
                                         "-c", LINKING_DIMENSIONS, "-o", WORK("host_dimensions.o"), NULL},
                        error);
}

/* Ours go ahead of the first library, since they call into those. */
static void add_ours(const linking *self, GPtrArray *words)
{
    const char *const ours[] = {WORK("host_table.o"),     WORK("host_dimensions.o"),
                                "-Wl,--whole-archive",    self->hooks,
                                "-Wl,--no-whole-archive", LINKING_KERNELS "/" KERNELS_ARCHIVE};
    for (guint i = 0; i < self->extras->len; i++)
        g_ptr_array_add(words, self->extras->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        g_ptr_array_add(words, (char *)ours[i]);
    if (attachment_is_static(self->place)) {
        g_ptr_array_add(words, LINKING_HOME "/libmadwarp.a");
        /* Before glibc 2.34 these are not part of libc. */
        g_ptr_array_add(words, "-ldl");
        g_ptr_array_add(words, "-lpthread");
    } else {
        const char *const shared[] = {LINKING_HOME "/libmadwarp.so.0", "-Xlinker", "-rpath", "-Xlinker",
                                      run_time_path(self)};
        for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
            g_ptr_array_add(words, (char *)shared[i]);
        /* The run time was linked for the machine's glibc, and conda's compilers see only an older one. */
        g_ptr_array_add(words, "-Wl,--allow-shlib-undefined");
    }
}

static gboolean link_program(const linking *self, const char *output, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "-o");
    g_ptr_array_add(words, (char *)output);
    gboolean has_ours = FALSE;
    for (char **word = self->command + self->output_index + 1;; word++) {
        if (!has_ours && (!*word || g_str_has_prefix(*word, "-l"))) {
            add_ours(self, words);
            has_ours = TRUE;
        }
        char *copy = *word ? g_hash_table_lookup(self->copies, *word) : NULL;
        g_ptr_array_add(words, copy ? copy : *word);
        if (!*word)
            break;
    }
    return compile_table(self, error) && run_compiler(self, (const char *const *)words->pdata, error);
}

static void remove_objects(void)
{
    g_autoptr(GDir) entries = g_dir_open(ATTACHMENT_WORK, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(ATTACHMENT_WORK, name, NULL);
        if (g_str_has_suffix(name, ".o") || g_str_has_suffix(name, ".a"))
            g_remove(path);
    }
}

static void judge(linking *self)
{
    g_autoptr(compiler) reader = compiler_new(self->place->source->path, NULL, NULL);
    g_clear_pointer(&self->verdicts, g_key_file_unref);
    self->verdicts = verdicts_reach(self->place, self->group, self->routines, self->kernels, reader);
}

/* Returns the objects that it was read from. */
static GPtrArray *read_program(linking *self, GError **error)
{
    g_clear_pointer(&self->symbols, g_ptr_array_unref);
    g_clear_pointer(&self->routines, program_free);
    g_autoptr(GPtrArray) objects = linking_note_objects(self, error);
    return objects && (self->symbols = symbols_read(self->inputs, error)) &&
                   (self->routines = linking_read_program(self, objects, error))
               ? g_steal_pointer(&objects)
               : NULL;
}

/* If a kernel and its object differ, the kernel may be the stale one, since the checksum of the sources
 * misses files that are included from elsewhere. So the kernels are built again once. */
static gboolean judge_with_fresh_kernels(linking *self, GError **error)
{
    judge(self);
    g_autofree char *reasons = g_key_file_to_data(self->verdicts, NULL, NULL);
    if (!strstr(reasons, STALE_OBJECT))
        return TRUE;
    linking_forget_kernels();
    g_autofree char *checksum = linking_update_kernels(self, error);
    if (checksum)
        judge(self);
    return checksum != NULL;
}

/* A subprocess that stays in Fortran has its objects compiled again in full, and then those are judged. */
static gboolean reach_verdicts(linking *self, GError **error)
{
    g_clear_pointer(&self->verdicts, g_key_file_unref);
    g_autoptr(GPtrArray) objects = read_program(self, error);
    if (!objects || !judge_with_fresh_kernels(self, error))
        return FALSE;
    if (!linking_needs_optimising(self, objects))
        return TRUE;
    g_autoptr(GPtrArray) optimised = read_program(self, error);
    return optimised && judge_with_fresh_kernels(self, error);
}

/* Without the hook on SAMPLE_FULL, a job could not stop itself. */
static gboolean check_fallback(const linking *self, GError **error)
{
    return linking_is_hooked(self, "sample_full") ||
           !madwarp_settings_is(&self->in_force, MADWARP_KEY_FALLBACK, "error") ||
           madwarp_settings_is(&self->in_force, MADWARP_KEY_BACKEND, "fortran") ||
           command_fail(error,
                        "%s would stay in Fortran, and madwarp_fallback is error: SAMPLE_FULL takes other "
                        "arguments than in the known releases",
                        self->group);
}

static gboolean build(linking *self, GError **error)
{
    const char *output = self->command[self->output_index];
    g_autofree char *draft = g_strconcat(output, ATTACHMENT_DRAFT, NULL);
    if (!reach_verdicts(self, error) || !check_fallback(self, error) || !linking_hook_routines(self, error) ||
        !compile_dimensions(self, error) || !link_program(self, draft, error) ||
        !g_key_file_save_to_file(self->verdicts, WORK(VERDICTS_FILE), error))
        return FALSE;
    remove_objects();
    cache_trim();
    return g_rename(draft, output) == 0 ||
           command_fail(error, "cannot write %s: %s", output, g_strerror(errno));
}

/* If the user has exported FC, make hands it on with this very step in front. The makes that the step starts
 * need the compiler alone. */
static void restore_compiler_variable(const linking *self)
{
    g_auto(GStrv) words = g_new0(char *, self->output_index);
    for (guint i = 0; i + 1 < self->output_index; i++)
        words[i] = g_strdup(self->command[i]);
    g_autofree char *compiler_alone = g_strjoinv(" ", words);
    if (g_getenv("FC"))
        g_setenv("FC", compiler_alone, TRUE);
}

static gboolean read_request(linking *self, GError **error)
{
    if (!read_command(self, error))
        return FALSE;
    restore_compiler_variable(self);
    return (self->place = attachment_open("../..", error)) &&
           attachment_settings(self->place, &self->built, &self->in_force, error);
}

static gboolean update(linking *self, GError **error)
{
    if (!read_request(self, error) || !fortran_compiler_check(self->command[0], error))
        return FALSE;
    if (g_mkdir_with_parents(ATTACHMENT_WORK, 0777) != 0)
        return command_fail(error, "cannot write in %s: %s", self->group, g_strerror(errno));
    g_autofree char *kernel_checksum = linking_update_kernels(self, error), *last = NULL;
    if (!kernel_checksum)
        return FALSE;
    g_autofree char *before = describe(self, kernel_checksum);
    self->verdicts = g_key_file_new();
    if (!g_file_get_contents(WORK("linked.txt"), &last, NULL, NULL) || !g_str_equal(last, before) ||
        !g_key_file_load_from_file(self->verdicts, WORK(VERDICTS_FILE), G_KEY_FILE_NONE, NULL)) {
        g_autofree char *after = build(self, error) ? describe(self, kernel_checksum) : NULL;
        if (!after || !g_file_set_contents(WORK("linked.txt"), after, -1, error))
            return FALSE;
    }
    run_log_note_build(self->place, self->group, &self->in_force, self->verdicts);
    return TRUE;
}

static linking linking_new(char **command)
{
    g_autofree char *here = g_get_current_dir();
    linking self = {.group = g_path_get_basename(here),
                    .command = command,
                    .hooks = LINKING_HOME "/" LINKING_HOOKS,
                    .inputs = g_ptr_array_new_with_free_func(g_free),
                    .copies = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                    .extras = g_ptr_array_new_with_free_func(g_free),
                    .blocks = g_array_new(FALSE, FALSE, sizeof(linked_block))};
    g_array_set_clear_func(self.blocks, block_clear);
    return self;
}

gboolean link_madevent(char **command, GError **error)
{
    g_auto(linking) self = linking_new(command);
    /* An older program may hold stale kernels, so it must not outlive a failure. */
    const gboolean done = update(&self, error);
    if (!done && self.place) {
        g_remove(self.command[self.output_index]);
        run_log_note_failure(self.place, *error);
    }
    return done;
}

gboolean link_stock_program(char **command, GError **error)
{
    g_auto(linking) self = linking_new(command);
    if (!read_request(&self, error))
        return FALSE;
    const gboolean may_stay = optimisation_may_be_reduced(&self.in_force);
    g_autoptr(GPtrArray) objects = may_stay ? NULL : linking_note_objects(&self, error);
    return (may_stay || objects) && tool_run(NULL, (const char *const *)command, error);
}
