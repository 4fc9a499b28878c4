/* What `madwarp attach` leaves in a directory, and the settings that hold there. */
#include "config.h"

#include "cli/directory/attachment.h"

#include "cli/directory/vector_file.h"
#include "cli/support/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

void attachment_free(attachment *self)
{
    g_clear_pointer(&self->source, directory_free);
    g_free(self->home);
    g_key_file_unref(self->manifest);
    g_free(self);
}

attachment *attachment_open_any(const char *path, GError **error)
{
    g_autoptr(attachment) self = g_new0(attachment, 1);
    self->manifest = g_key_file_new();
    if (!(self->source = directory_open_any(path, error)))
        return NULL;
    self->home = g_build_filename(self->source->path, ATTACHMENT_HOME, NULL);
    g_autofree char *manifest = g_build_filename(self->home, ATTACHMENT_MANIFEST, NULL);
    g_autofree char *makefile = g_build_filename(self->home, ATTACHMENT_MAKEFILE, NULL);
    self->is_attached = g_key_file_load_from_file(self->manifest, manifest, G_KEY_FILE_NONE, NULL) &&
                        g_file_test(makefile, G_FILE_TEST_EXISTS);

    const int format = g_key_file_get_integer(self->manifest, "attach", "format", NULL);
    if (format <= ATTACHMENT_FORMAT)
        return g_steal_pointer(&self);
    g_autofree char *version = g_key_file_get_string(self->manifest, "attach", "version", NULL);
    command_fail(error,
                 "%s was attached by madwarp %s in format %d, and " PACKAGE_STRING
                 " knows only format %d: use that release or a newer one",
                 path, version ? version : "of a later release", format, ATTACHMENT_FORMAT);
    return NULL;
}

attachment *attachment_open(const char *path, GError **error)
{
    g_autoptr(attachment) self = attachment_open_any(path, error);
    return self && directory_check_sources(self->source, error) ? g_steal_pointer(&self) : NULL;
}

gboolean attachment_is_static(const attachment *self)
{
    return g_key_file_get_boolean(self->manifest, "attach", "static", NULL);
}

void attachment_set_static(attachment *self, gboolean is_static)
{
    g_key_file_set_boolean(self->manifest, "attach", "static", is_static);
}

gboolean attachment_set_default(attachment *self, madwarp_key key, const char *text, const char *option,
                                GError **error)
{
    madwarp_settings parsed;
    madwarp_error problem;
    if (text && madwarp_settings_set(&parsed, key, text, option, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    if (text)
        g_key_file_set_string(self->manifest, "attach", madwarp_settings_name(key), parsed.of[key].value);
    return TRUE;
}

static int apply_defaults(const attachment *self, madwarp_settings *settings, madwarp_error *problem)
{
    const vector_shape host = vector_file_stock_shape(self);
    const long counts[] = {[MADWARP_KEY_WARP_SIZE] = host.warp_size, [MADWARP_KEY_NB_WARP] = host.nb_warp};
    for (madwarp_key key = MADWARP_KEY_WARP_SIZE; key <= MADWARP_KEY_NB_WARP; key++) {
        g_autofree char *value =
            g_key_file_get_string(self->manifest, "attach", madwarp_settings_name(key), NULL);
        const char *origin = value ? "attach" : "vector.inc";
        if (!value && host.warp_size * host.nb_warp > 1)
            value = g_strdup_printf("%ld", counts[key]);
        if (value && madwarp_settings_set(settings, key, value, origin, problem) != 0)
            return -1;
    }
    return 0;
}

gboolean attachment_settings(const attachment *self, madwarp_settings *built, madwarp_settings *in_force,
                             GError **error)
{
    g_autofree char *card = g_build_filename(self->source->path, "Cards", "run_card.dat", NULL);
    madwarp_error problem;
    madwarp_settings_init(built);
    if (apply_defaults(self, built, &problem) != 0 || madwarp_settings_read_card(built, card, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    *in_force = *built;
    if (madwarp_settings_read_environment(in_force, &problem) != 0 ||
        madwarp_settings_check(in_force, vector_file_shape(self).warp_size > 0, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    return TRUE;
}

char *attachment_group_path(const attachment *self, const char *group, const char *name)
{
    return g_build_filename(self->source->path, "SubProcesses", group, name, NULL);
}

int attachment_lock(const attachment *self, GError **error)
{
    g_autofree char *path = g_build_filename(self->home, "lock", NULL);
    const int lock = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0 && lockf(lock, F_LOCK, 0) == 0)
        return lock;
    command_fail(error, "cannot lock %s: %s", path, g_strerror(errno));
    return -1;
}

/* Takes over `path`. The draft has a fixed name, so that a second call finds what a killed one left. */
static char *draft_of(char *path)
{
    g_autofree char *target = path;
    return g_strconcat(target, ATTACHMENT_DRAFT, NULL);
}

static char *target_of(const char *path)
{
    g_autofree char *resolved = realpath(path, NULL);
    return g_strdup(resolved ? resolved : path);
}

void attachment_remove_draft(const char *path)
{
    g_autofree char *draft = draft_of(target_of(path));
    g_remove(draft);
}

gboolean attachment_write(const char *path, const char *contents, GError **error)
{
    g_autofree char *target = target_of(path), *draft = draft_of(g_strdup(target));
    GStatBuf facts;
    FILE *file = fopen(draft, "w");
    gboolean done = file && fputs(contents, file) >= 0;
    done = file && fclose(file) == 0 && done &&
           (g_stat(target, &facts) != 0 || g_chmod(draft, facts.st_mode) == 0) &&
           g_rename(draft, target) == 0;
    if (done)
        return TRUE;
    command_fail(error,
                 "cannot write %s (%s): free some space or get permission to write there, and try again",
                 path, g_strerror(errno));
    g_remove(draft);
    return FALSE;
}
