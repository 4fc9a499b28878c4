/* Recognises a leading-order madevent directory and lists its matrix elements. */
#include "cli/directory/directory.h"

#include "cli/support/failure.h"

#include <string.h>

static void subprocess_free(gpointer data)
{
    subprocess *self = data;
    g_free(self->group);
    g_free(self->number);
    g_free(self->name);
    g_free(self->source);
    g_free(self);
}

void directory_free(directory *self)
{
    g_free(self->path);
    g_ptr_array_unref(self->groups);
    g_ptr_array_unref(self->subprocesses);
    g_free(self);
}

static gboolean holds(const directory *self, const char *relative)
{
    g_autofree char *path = g_build_filename(self->path, relative, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean check_kind(const directory *self, const char *path, GError **error)
{
    if (!g_file_test(self->path, G_FILE_TEST_IS_DIR))
        return command_fail(error, "%s is not a directory: give the one that MadGraph's `output` wrote",
                            path);
    if (holds(self, "bin/aMCatNLO") || holds(self, "Cards/FKS_params.dat"))
        return command_fail(error, "%s is an NLO directory: generate the process at leading order", path);
    if (holds(self, "SubProcesses/MadLoop5_resources") || holds(self, "Cards/MadLoopParams.dat"))
        return command_fail(error,
                            "%s is loop-induced: generate a tree-level process, or run it with stock "
                            "MadGraph",
                            path);
    if (!holds(self, "SubProcesses/subproc.mg") || !holds(self, "Source/DHELAS"))
        return command_fail(error,
                            "%s is not a madevent directory (it lacks SubProcesses/subproc.mg or "
                            "Source/DHELAS): give the one that MadGraph's `output` wrote",
                            path);
    return TRUE;
}

/* Recycled output keeps the unrecycled code in _orig.f. */
static gboolean add_subprocess(directory *self, const char *group, const char *number)
{
    const char *const suffixes[] = {"_orig.f", ".f"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *source =
            g_strconcat(self->path, "/SubProcesses/", group, "/matrix", number, suffixes[i], NULL);
        if (!g_file_test(source, G_FILE_TEST_IS_REGULAR))
            continue;
        subprocess *found = g_new(subprocess, 1);
        found->group = g_strdup(group);
        found->number = g_strdup(number);
        found->name = g_strcanon(g_strconcat(group, *number ? "_" : "", number, NULL),
                                 G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        found->source = g_steal_pointer(&source);
        g_ptr_array_add(self->subprocesses, found);
        return TRUE;
    }
    return FALSE;
}

static void add_group(directory *self, const char *group)
{
    guint before = self->subprocesses->len;
    char number[16] = "1";
    while (add_subprocess(self, group, number))
        g_snprintf(number, sizeof number, "%u", self->subprocesses->len - before + 1);
    g_ptr_array_add(self->groups, g_strdup(group));
    if (self->subprocesses->len == before && !add_subprocess(self, group, "") && !self->cleaned_group)
        self->cleaned_group = self->groups->pdata[self->groups->len - 1];
}

gboolean directory_check_sources(const directory *self, GError **error)
{
    return !self->cleaned_group ||
           command_fail(error,
                        "%s/SubProcesses/%s has no matrix element source, as in a finished gridpack: "
                        "generate the directory again, and attach it before making the gridpack",
                        self->path, self->cleaned_group);
}

directory *directory_open_any(const char *path, GError **error)
{
    g_autoptr(directory) self = g_new0(directory, 1);
    self->path = g_canonicalize_filename(path, NULL);
    self->groups = g_ptr_array_new_with_free_func(g_free);
    self->subprocesses = g_ptr_array_new_with_free_func(subprocess_free);

    g_autofree char *list = g_build_filename(self->path, "SubProcesses", "subproc.mg", NULL);
    g_autofree char *text = NULL;
    if (!check_kind(self, path, error) || !g_file_get_contents(list, &text, NULL, error))
        return NULL;
    g_auto(GStrv) groups = g_strsplit_set(text, " \t\r\n", -1);
    for (char **group = groups; *group; group++)
        if (**group)
            add_group(self, *group);
    if (self->groups->len == 0) {
        command_fail(error, "%s lists no subprocess: generate the directory again", list);
        return NULL;
    }
    return g_steal_pointer(&self);
}

directory *directory_open(const char *path, GError **error)
{
    g_autoptr(directory) self = directory_open_any(path, error);
    return self && directory_check_sources(self, error) ? g_steal_pointer(&self) : NULL;
}

GPtrArray *directory_subprocesses(const directory *self, const char *group)
{
    GPtrArray *own = g_ptr_array_new();
    for (guint i = 0; i < self->subprocesses->len; i++)
        if (g_str_equal(((const subprocess *)self->subprocesses->pdata[i])->group, group))
            g_ptr_array_add(own, self->subprocesses->pdata[i]);
    return own;
}

static gint compare_paths(gconstpointer first, gconstpointer second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *directory_find(const directory *self, const char *group, const char *patterns)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    for (char **pattern = list; *pattern; pattern++) {
        g_autofree char *parent = g_path_get_dirname(*pattern), *wanted = g_path_get_basename(*pattern);
        g_autofree char *folder = g_str_equal(parent, "P")
                                      ? g_build_filename(self->path, "SubProcesses", group, NULL)
                                      : g_build_filename(self->path, parent, NULL);
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        for (const char *name; entries && (name = g_dir_read_name(entries));)
            if (g_pattern_match_simple(wanted, name))
                g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}
