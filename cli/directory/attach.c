/* `madwarp attach` copies the run time into a directory and makes its makefiles include ours; `madwarp
 * detach` undoes that. After each step of either the directory can be launched, and each step can be
 * repeated. */
#include "config.h"

#include "cli/directory/attach.h"

#include "cli/check/acceptance.h"
#include "cli/commands/status.h"
#include "cli/directory/additions.h"
#include "cli/directory/fortran_compiler.h"
#include "cli/directory/vector_file.h"
#include "cli/kernels/kernels.h"
#include "cli/support/installation.h"
#include "cli/support/tool.h"
#include "cli/trust/notes.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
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
static gboolean check_release(const attachment *self, GError **error)
{
    g_autofree char *path = g_build_filename(self->source->path, "SubProcesses", "genps.f", NULL),
                    *text = NULL;
    return !g_file_get_contents(path, &text, NULL, NULL) ||
           g_regex_match_simple("get_channel_cut", text, G_REGEX_RAW | G_REGEX_CASELESS, 0) ||
           command_fail(
               error,
               "%s has no GET_CHANNEL_CUT, so its MadGraph is older than 2.9, the oldest that madwarp "
               "works with: generate the directory with 2.9 or later",
               path);
}

static gboolean remove_file(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_remove(path) == 0 || errno == ENOENT ||
           command_fail(error, "cannot remove %s: %s", path, g_strerror(errno));
}

/* Takes over `from`. Binaries leave their debugging information behind, since gridpacks carry them. */
static gboolean install(const attachment *self, char *from, const char *name, gboolean is_binary,
                        GError **error)
{
    g_autofree char *source = from, *path = g_build_filename(self->home, name, NULL);
    g_autofree char *draft = g_build_filename(self->home, "draft", NULL);
    const char *const strip[] = {"objcopy", "--strip-debug", "--", source, draft, NULL};
    const char *const copy[] = {"cp", "--no-preserve=mode", "--", source, draft, NULL};
    if (!remove_file(self->home, "draft", error) || !tool_run(NULL, is_binary ? strip : copy, error)) {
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
           install_source(self, "host.h", error) && install_source(self, "host_dimensions.f", error) &&
           install_source(self, ATTACHMENT_EXIT_SCRIPT, error) &&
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
    g_autofree char *earlier_build = g_key_file_get_string(self->record, "attach", "build", NULL);
    g_autofree char *notes = g_build_filename(self->home, NOTES_FOLDER, NULL);
    /* Another release may make other notes of the same source. */
    if (!build || (g_strcmp0(build, earlier_build) != 0 &&
                   !tool_run(NULL, (const char *[]){"rm", "-rf", "--", notes, NULL}, error)))
        return FALSE;
    g_key_file_set_integer(self->record, "attach", "format", ATTACHMENT_FORMAT);
    g_key_file_set_string(self->record, "attach", "version", PACKAGE_VERSION);
    g_key_file_set_string(self->record, "attach", "build", build);
    g_autofree char *record = g_key_file_to_data(self->record, NULL, NULL);
    g_autofree char *record_path = g_build_filename(self->home, ATTACHMENT_RECORD, NULL);
    if (g_mkdir_with_parents(self->home, 0777) != 0)
        return command_fail(error, "cannot make %s: %s", self->home, g_strerror(errno));
    return self->is_attached =
               remove_file(self->home, ATTACHMENT_MAKEFILE, error) && install_run_time(self, error) &&
               attachment_write(record_path, record, error) && additions_insert(self, error) &&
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
    return tool_run(NULL, (const char *[]){"rm", "-rf", "--", work, NULL}, error);
}

static gboolean detach_files(attachment *self, GError **error)
{
    self->is_attached = FALSE;
    if (!remove_file(self->home, ATTACHMENT_MAKEFILE, error) ||
        !remove_file(self->home, ATTACHMENT_NOTES_MAKEFILE, error))
        return FALSE;
    for (guint i = 0; i < self->source->groups->len; i++)
        if (!clean_group(self, self->source->groups->pdata[i], error))
            return FALSE;
    return vector_file_restore(self, error) && additions_remove(self, error) &&
           tool_run(NULL, (const char *[]){"rm", "-rf", "--", self->home, NULL}, error);
}

static gboolean set_default(attachment *self, madwarp_key key, const char *text, const char *option,
                            GError **error)
{
    madwarp_settings parsed;
    madwarp_error problem;
    if (text && madwarp_settings_set(&parsed, key, text, option, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    if (text)
        g_key_file_set_string(self->record, "attach", madwarp_settings_name(key), parsed.of[key].value);
    return TRUE;
}

static gboolean is_unpacked_gridpack(const attachment *self)
{
    g_autofree char *runner = g_build_filename(self->source->path, "bin", "gridrun", NULL);
    g_autofree char *script = g_build_filename(self->source->path, "..", "run.sh", NULL);
    return g_file_test(runner, G_FILE_TEST_EXISTS) && g_file_test(script, G_FILE_TEST_EXISTS);
}

int attach_command(int argc, char **argv, GError **error)
{
    gboolean is_static = FALSE, is_shared = FALSE, trusts = FALSE, is_accepted = FALSE;
    g_autofree char *warp_size = NULL, *nb_warp = NULL;
    const GOptionEntry entries[] = {
        {"static", 0, 0, G_OPTION_ARG_NONE, &is_static,
         "Link all into madevent, for every instruction set: jobs then need no file of ours", NULL},
        {"shared", 0, 0, G_OPTION_ARG_NONE, &is_shared, "Undo an earlier --static", NULL},
        {"trust", 0, 0, G_OPTION_ARG_NONE, &trusts,
         "Speed up edited sources too, as they are now, if every channel gives stock's events", NULL},
        {"vector-size", 0, 0, G_OPTION_ARG_STRING, &warp_size, "Events in a warp, unless the run_card says",
         "N"},
        {"nb-warp", 0, 0, G_OPTION_ARG_STRING, &nb_warp, "Warps in a batch, unless the run_card says", "N"},
        {0}};
    const char *path = command_parse(argc, argv,
                                     "Hooks madwarp into DIR's build, and lists what it will speed up.\n"
                                     "It is safe to repeat, and keeps the options of an earlier call.",
                                     entries, error);
    g_autoptr(attachment) self = path ? attachment_open(path, error) : NULL;
    if (!self)
        return 0;
    if (is_static && is_shared)
        return command_fail(error, "give --static or --shared, not both");
    g_key_file_set_boolean(self->record, "attach", "static",
                           is_static || (attachment_is_static(self) && !is_shared));
    madwarp_settings built, in_force;
    if (!check_release(self, error) ||
        !set_default(self, MADWARP_KEY_WARP_SIZE, warp_size, "--vector-size", error) ||
        !set_default(self, MADWARP_KEY_NB_WARP, nb_warp, "--nb-warp", error) ||
        !attachment_settings(self, &built, &in_force, error) || !check_writable(self, error) ||
        !fortran_compiler_check_directory(self->source, error))
        return 0;
    g_autoptr(GKeyFile) kernels = kernels_foresee(self->source, &in_force, error);
    if (!kernels || (trusts && !acceptance_seek(self, kernels, &is_accepted, error)))
        return 0;
    if (trusts && !is_accepted) {
        g_print(
            "With every speed-up on, these sources do not give stock's results. Nothing has changed in %s.\n",
            path);
        return EXIT_FAILURE;
    }
    if (!attach_files(self, error))
        return 0;
    status_print_speed_ups(self, kernels, &in_force);
    g_print("Attached. Launch %s as always.\n", path);
    if (is_unpacked_gridpack(self))
        g_print("This is an unpacked gridpack. Its run.sh builds nothing, and keeps the programs that it "
                "came with: "
                "attach the directory that made it, and make the gridpack again.\n");
    return 0;
}

int detach_command(int argc, char **argv, GError **error)
{
    const char *path =
        command_parse(argc, argv, "Takes madwarp out of DIR. Cards, grids and events stay.", NULL, error);
    g_autoptr(attachment) self = path ? attachment_open(path, error) : NULL;
    const gboolean was_attached = self && g_file_test(self->home, G_FILE_TEST_EXISTS);
    if (self && (!was_attached || check_writable(self, error)) && detach_files(self, error))
        g_print(was_attached ? "Detached %s.\n" : "%s was not attached.\n", path);
    return 0;
}
