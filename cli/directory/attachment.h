/* What `madwarp attach` leaves in a directory, and the settings that hold there. */
#ifndef MADWARP_CLI_DIRECTORY_ATTACHMENT_H
#define MADWARP_CLI_DIRECTORY_ATTACHMENT_H

#include "cli/directory/directory.h"
#include "vector_inc/settings.h"

/* Raised when a later release must treat the files differently. Format 2 had no plugin, and left
 * Source/make_opts alone. */
enum { ATTACHMENT_FORMAT = 3 };

#define ATTACHMENT_HOME "lib/madwarp"
#define ATTACHMENT_MANIFEST "attachment.ini"
#define ATTACHMENT_START_SCRIPT "start.py"
#define ATTACHMENT_MAKEFILE "madwarp.mk" /* written last and removed first: it switches the hooks on */
#define ATTACHMENT_NOTES_MAKEFILE "notes.mk"
#define ATTACHMENT_NOTES "notes" /* a note's path in here is its object's path in the directory */
#define ATTACHMENT_KERNELS "kernels"
#define ATTACHMENT_WORK "madwarp"         /* in each P directory: the link step's folder */
#define ATTACHMENT_DRAFT ".madwarp-draft" /* ends the name of a file while it is being written */

/* A group of the manifest. For each P directory it lists the digests of the sources that the user has
 * accepted. The copy in which `attach --trust` compares events accepts any. */
#define ATTACHMENT_TRUST "trust"
#define ATTACHMENT_TRUST_ANY "any"

typedef struct attachment {
    directory *source;
    char *home;         /* DIR/lib/madwarp */
    GKeyFile *manifest; /* its group `attach` has format, version, build, static, vector_size and nb_warp */
    gboolean is_attached;
} attachment;

/* Works on a directory that is not attached too. Refuses one that a newer release attached. */
attachment *attachment_open(const char *path, GError **error);
/* Also one whose sources were cleaned. */
attachment *attachment_open_any(const char *path, GError **error);
void attachment_free(attachment *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(attachment, attachment_free)

gboolean attachment_is_static(const attachment *self);
void attachment_set_static(attachment *self, gboolean is_static);

/* Puts a default into the manifest, unless `text` is NULL. An error names `option` as its origin. */
gboolean attachment_set_default(attachment *self, madwarp_key key, const char *text, const char *option,
                                GError **error);

/* Applies the directory's defaults and its run_card to `built`, and then the environment to `in_force`. */
gboolean attachment_settings(const attachment *self, madwarp_settings *built, madwarp_settings *in_force,
                             GError **error);

/* The path of a file in the P directory `group`. Free it with g_free(). */
char *attachment_group_path(const attachment *self, const char *group, const char *name);

/* Waits until no other build holds the directory. Returns a file descriptor to close(), or -1. */
int attachment_lock(const attachment *self, GError **error);

/* Gives `path` these contents in one step, and keeps its mode. A link's target is what changes. */
gboolean attachment_write(const char *path, const char *contents, GError **error);

/* Removes what a killed attachment_write() left. */
void attachment_remove_draft(const char *path);

#endif
