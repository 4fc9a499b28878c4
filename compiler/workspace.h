/* The memory of one compilation, which is freed at once, and the way out when the source is refused. */
#ifndef MADWARP_COMPILER_WORKSPACE_H
#define MADWARP_COMPILER_WORKSPACE_H

#include <glib.h>

typedef struct workspace workspace;

typedef struct location {
    const char *file;
    int line;
} location;

workspace *workspace_new(void);
void workspace_free(workspace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(workspace, workspace_free)

/* Zeroed memory. */
void *workspace_allocate(workspace *self, gsize count, gsize size);
#define WORKSPACE_NEW(self, type, count) ((type *)workspace_allocate(self, count, sizeof(type)))
/* The bytes that have been asked for. */
gsize workspace_size(const workspace *self);
void *workspace_copy(workspace *self, const void *data, gsize size);
char *workspace_printf(workspace *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Containers that live as long as the workspace. */
void *workspace_adopt(workspace *self, void *object, GDestroyNotify destroy);
GArray *workspace_array(workspace *self, gsize element_size);
GPtrArray *workspace_list(workspace *self);
GHashTable *workspace_table(workspace *self, GHashFunc hash, GEqualFunc equal);

/* A table keyed by bytes. The slot for a key holds NULL until the caller fills it, and never moves. */
typedef struct memo memo;
memo *memo_new(workspace *self);
void **memo_slot(memo *self, const void *key, gsize size);

/* Refusals name files relative to this folder, so that plans do not depend on where it is. */
void workspace_name_files_from(workspace *self, const char *folder);

/* Runs `step`, and returns NULL or the reason for which it called refuse(). Calls may nest. */
const char *workspace_attempt(workspace *self, void (*step)(void *), void *argument);
_Noreturn void refuse(workspace *self, location where, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* With a reason that an earlier attempt returned. */
_Noreturn void refuse_again(workspace *self, const char *reason);

#endif
