/* `madwarp attach` copies the run time into a directory and makes its makefiles include ours; `madwarp
 * detach` undoes that. After each step of either the directory can be launched, and each step can be
 * repeated. */
#include "config.h"

#include "cli/directory/attach.h"

#include "cli/directory/additions.h"
#include "cli/directory/fortran_compiler.h"
#include "cli/directory/plugin.h"
#include "cli/directory/vector_file.h"
#include "cli/support/failure.h"
#include "cli/support/files.h"
#include "cli/support/installation.h"
#include "cli/support/tool.h"
#include "compiler/fortran/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static gboolean check_writable(const attachment *self, GError **error)
{
    const char *const folders[] = {".", "lib", "Source", "SubProcesses"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_canonicalize_filename(folders[i], self->source->path);
        GStatBuf facts;
        if (g_stat(path, &facts) != 0)
            return command_fail(error, "%s is missing: generate the directory again", path);
        if (access(path, W_OK) != 0 || !(facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
            return command_fail(error, "%s is read-only: make the directory writable, or use a copy", path);
    }
    return additions_check(self, error);
}

/* The hooks rely on the COMMON blocks that came with MadGraph 2.9's channel weights. */
gboolean attach_check_release(const attachment *self, GError **error)
{
    g_autofree char *path = g_build_filename(self->source->path, "SubProcesses", "genps.f", NULL);
    g_autoptr(fortran_file) file = fortran_file_read(path);
    return file->refusal || fortran_file_find(file, "get_channel_cut") ||
           command_fail(
               error,
               "%s has no GET_CHANNEL_CUT, so its MadGraph is older than 2.9, the oldest that madwarp "
               "works with: generate the directory with 2.9 or later",
               path);
}

gboolean attach_check(const attachment *self, GError **error)
{
    return attach_check_release(self, error) && check_writable(self, error) &&
           fortran_compiler_check_directory(self->source, error);
}

static gboolean remove_file(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return files_remove(path, error);
}

/* Takes over `from`. Binaries leave their debugging information behind, since gridpacks carry them. */
static gboolean install(const attachment *self, char *from, const char *name, gboolean is_binary,
                        GError **error)
{
    g_autofree char *source = from, *path = g_build_filename(self->home, name, NULL);
    g_autofree char *draft = g_build_filename(self->home, "draft", NULL);
    const char *const strip[] = {"objcopy", "--strip-debug", "--", source, draft, NULL};
    if (!files_remove(draft, error) ||
        !(is_binary ? tool_run(NULL, strip, error) : files_copy(source, draft, FALSE, error))) {
        g_remove(draft);
        g_prefix_error(error, "cannot write %s; mend the cause, and attach again: ", path);
        return FALSE;
    }
    return g_rename(draft, path) == 0 || command_fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean install_source(const attachment *self, const char *name, GError **error)
{
    g_autofree char *relative = g_build_filename("fortran_iface", "host", name, NULL);
    return install(self, installation_source(relative), name, FALSE, error);
}

static gboolean install_run_time(const attachment *self, GError **error)
{
    const char *library = attachment_is_static(self) ? "libmadwarp.a" : "libmadwarp.so.0";
    return install(self, g_file_read_link("/proc/self/exe", NULL), "madwarp", TRUE, error) &&
           install(self, installation_library(library), library, TRUE, error) &&
           install(self, installation_archive("libmadwarp_hooks.a"), "libmadwarp_hooks.a", TRUE, error) &&
           install(self, installation_archive("madwarp-events"), "madwarp-events", TRUE, error) &&
           install_source(self, "host.h", error) && install_source(self, "host_dimensions.f", error) &&
           plugin_copy_to_directory(self, error) &&
           remove_file(self->home, ADDITIONS_RETIRED_SCRIPT, error) &&
           install_source(self, ATTACHMENT_NOTES_MAKEFILE, error);
}

/* Kernels are built again when this changes. */
static char *checksum_of_command(GError **error)
{
    g_autoptr(GMappedFile) program = g_mapped_file_new("/proc/self/exe", FALSE, error);
    g_autoptr(GBytes) bytes = program ? g_mapped_file_get_bytes(program) : NULL;
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes) : NULL;
}

gboolean attach_files(attachment *self, GError **error)
{
    g_autofree char *build = checksum_of_command(error);
    g_autofree char *earlier_build = g_key_file_get_string(self->manifest, "attach", "build", NULL);
    g_autofree char *notes = g_build_filename(self->home, ATTACHMENT_NOTES, NULL);
    /* Another release may make other notes of the same source. */
    if (!build || (g_strcmp0(build, earlier_build) != 0 && !files_remove(notes, error)))
        return FALSE;
    g_key_file_set_integer(self->manifest, "attach", "format", ATTACHMENT_FORMAT);
    g_key_file_set_string(self->manifest, "attach", "version", PACKAGE_VERSION);
    g_key_file_set_string(self->manifest, "attach", "build", build);
    g_autofree char *manifest = g_key_file_to_data(self->manifest, NULL, NULL);
    g_autofree char *manifest_path = g_build_filename(self->home, ATTACHMENT_MANIFEST, NULL);
    if (g_mkdir_with_parents(self->home, 0777) != 0)
        return command_fail(error, "cannot make %s: %s", self->home, g_strerror(errno));
    return self->is_attached =
               remove_file(self->home, ATTACHMENT_MAKEFILE, error) && install_run_time(self, error) &&
               attachment_write(manifest_path, manifest, error) && additions_insert(self, error) &&
               install_source(self, ATTACHMENT_MAKEFILE, error);
}

/* A madevent that holds our hooks goes; the next launch links stock's. */
static gboolean clean_group(const attachment *self, const char *group, GError **error)
{
    g_autofree char *folder = attachment_group_path(self, group, NULL);
    g_autofree char *work = attachment_group_path(self, group, ATTACHMENT_WORK);
    const char *const programs[] = {"madevent", "madevent_fortran"};
    if (!g_file_test(work, G_FILE_TEST_IS_DIR))
        return TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *draft = g_strconcat(programs[i], ATTACHMENT_DRAFT, NULL);
        if (!remove_file(folder, programs[i], error) || !remove_file(folder, draft, error))
            return FALSE;
    }
    return files_remove(work, error);
}

gboolean detach_files(attachment *self, GError **error)
{
    if (g_file_test(self->home, G_FILE_TEST_EXISTS) && !check_writable(self, error))
        return FALSE;
    self->is_attached = FALSE;
    if (!remove_file(self->home, ATTACHMENT_MAKEFILE, error) ||
        !remove_file(self->home, ATTACHMENT_NOTES_MAKEFILE, error))
        return FALSE;
    for (guint i = 0; i < self->source->groups->len; i++)
        if (!clean_group(self, self->source->groups->pdata[i], error))
            return FALSE;
    return vector_file_restore(self, error) && additions_remove(self, error) &&
           files_remove(self->home, error);
}

gboolean attach_meets_gridpack(const attachment *self)
{
    g_autofree char *runner = g_build_filename(self->source->path, "bin", "gridrun", NULL);
    g_autofree char *script = g_build_filename(self->source->path, "..", "run.sh", NULL);
    return g_file_test(runner, G_FILE_TEST_EXISTS) && g_file_test(script, G_FILE_TEST_EXISTS);
}
