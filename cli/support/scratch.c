/* Temporary folders. */
#include "cli/support/scratch.h"

#include "cli/support/glib_additions.h"
#include "cli/support/tool.h"

char *scratch_make(GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("madwarp-XXXXXX", error);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

void scratch_remove(char *folder)
{
    tool_run(NULL, (const char *[]){"rm", "-rf", "--", folder, NULL}, NULL);
    g_free(folder);
}
