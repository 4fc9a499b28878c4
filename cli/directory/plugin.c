/* Copies the plugin's Python to where MadGraph's scripts load it from. */
#include "cli/directory/plugin.h"

#include "cli/directory/insertion.h"
#include "cli/support/failure.h"
#include "cli/support/files.h"
#include "cli/support/installation.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define INSTALLED "PLUGIN/madwarp"

/* MadGraph imports what is in PLUGIN only when it looks something up there, which `launch` may never do. */
static const insertion loader = {
    "bin/mg5_aMC",
    "\n# madwarp: load its plugin.\n"
    "if sys.version_info >= (3, 7) and os.path.exists(os.path.join(root_path, '" INSTALLED
    "/__init__.py')):\n"
    "    __import__('PLUGIN.madwarp')\n",
    "\nimport logging\n"};

static gboolean copy_source(const char *relative, const char *folder, GError **error)
{
    g_autofree char *from = installation_source(relative), *name = g_path_get_basename(relative);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    return files_copy(from, to, FALSE, error);
}

/* A package counts from when it has an __init__.py, so that comes last. */
static gboolean start_package(const char *folder, GError **error)
{
    g_autofree char *first = g_build_filename(folder, "__init__.py", NULL);
    return files_remove(first, error) && files_remove(folder, error) &&
           (g_mkdir_with_parents(folder, 0777) == 0 ||
            command_fail(error, "cannot make %s: %s", folder, g_strerror(errno)));
}

static gboolean copy_package(const char *package, const char *folder, GError **error)
{
    g_autofree char *source = installation_source(package);
    g_autofree char *last = g_build_filename(package, "__init__.py", NULL);
    g_autoptr(GDir) listing = g_dir_open(source, 0, error);
    if (!listing || !start_package(folder, error))
        return FALSE;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *relative = g_build_filename(package, name, NULL);
        g_autofree char *mark = g_build_filename(source, name, "__init__.py", NULL);
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        const gboolean belongs = g_regex_match_simple("\\.(py|txt|F)$", name, G_REGEX_RAW, 0);
        if (g_file_test(mark, G_FILE_TEST_EXISTS) && !copy_package(relative, inner, error))
            return FALSE;
        if (belongs && !g_str_equal(relative, last) && !copy_source(relative, folder, error))
            return FALSE;
    }
    return copy_source(last, folder, error);
}

gboolean plugin_copy_to_directory(const attachment *self, GError **error)
{
    g_autofree char *folder = g_build_filename(self->home, "plugin", NULL);
    return copy_package("plugin/madwarp", folder, error) &&
           copy_source("plugin/" ATTACHMENT_START_SCRIPT, self->home, error);
}

static gboolean check_installation(const char *top, GError **error)
{
    g_autofree char *script = g_build_filename(top, loader.path, NULL), *text = NULL;
    g_autofree char *plugins = g_build_filename(top, "PLUGIN", NULL), *scripts = g_path_get_dirname(script);
    if (!g_file_get_contents(script, &text, NULL, NULL) || !g_file_test(plugins, G_FILE_TEST_IS_DIR))
        return command_fail(
            error, "%s is no MadGraph installation: name the folder that has bin/mg5_aMC and PLUGIN", top);
    if (!strstr(text, loader.anchor) || !strstr(text, "\nroot_path = "))
        return command_fail(
            error, "%s is not as in the known releases: use each directory's own bin/generate_events",
            script);
    return (access(plugins, W_OK) == 0 && access(scripts, W_OK) == 0) ||
           command_fail(
               error, "%s is read-only: use a copy of it, or each directory's own bin/generate_events", top);
}

/* Users also clone or link sources into PLUGIN. What an installation leaves, even one that was cut short, is
 * an empty folder or has the file `command`. */
static gboolean check_ownership(const char *folder, GError **error)
{
    static const char *const own_names[] = {"command", "imports.py", "__init__.py", "__pycache__", NULL};
    g_autofree char *note = g_build_filename(folder, "command", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    gboolean is_own =
        !g_file_test(folder, G_FILE_TEST_IS_SYMLINK) && (listing || !g_file_test(folder, G_FILE_TEST_EXISTS));
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        is_own &= g_strv_contains(own_names, name) && g_file_test(note, G_FILE_TEST_IS_REGULAR);
    return is_own ||
           command_fail(error, "%s holds what `madwarp plugin` did not write: move it elsewhere", folder);
}

gboolean plugin_install(const char *top, GError **error)
{
    g_autofree char *folder = g_build_filename(top, INSTALLED, NULL);
    g_autofree char *note = g_build_filename(folder, "command", NULL);
    g_autofree char *command = check_installation(top, error) && check_ownership(folder, error)
                                   ? g_file_read_link("/proc/self/exe", error)
                                   : NULL;
    return command && start_package(folder, error) && g_file_set_contents(note, command, -1, error) &&
           copy_source("plugin/madwarp/imports.py", folder, error) &&
           copy_source("plugin/installation/__init__.py", folder, error) &&
           insertion_set(&loader, top, TRUE, error);
}

gboolean plugin_remove(const char *top, GError **error)
{
    g_autofree char *folder = g_build_filename(top, INSTALLED, NULL);
    return check_installation(top, error) && check_ownership(folder, error) &&
           insertion_set(&loader, top, FALSE, error) && files_remove(folder, error);
}
