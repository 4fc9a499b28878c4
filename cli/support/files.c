/* Copying files, and making and removing folders. */
#include "cli/support/files.h"

#include "cli/support/failure.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

gboolean files_copy(const char *from, const char *to, gboolean keeps_mode, GError **error)
{
    /* The default file system would load the desktop's modules. */
    g_autoptr(GFile) source = g_vfs_get_file_for_path(g_vfs_get_local(), from);
    g_autoptr(GFile) target = g_vfs_get_file_for_path(g_vfs_get_local(), to);
    g_unlink(to);
    return g_file_copy(source, target, keeps_mode ? G_FILE_COPY_NONE : G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL,
                       NULL, NULL, error);
}

gboolean files_remove(const char *path, GError **error)
{
    g_autoptr(GDir) entries = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!files_remove(inner, error))
            return FALSE;
    }
    return g_remove(path) == 0 || errno == ENOENT ||
           command_fail(error, "cannot remove %s: %s", path, g_strerror(errno));
}

char *files_make_scratch(GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("madwarp-XXXXXX", error);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

void files_remove_scratch(char *folder)
{
    files_remove(folder, NULL);
    g_free(folder);
}
