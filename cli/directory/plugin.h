/* The Python plugin: its copy in an attached directory, and its part in a MadGraph installation. */
#ifndef MADWARP_CLI_DIRECTORY_PLUGIN_H
#define MADWARP_CLI_DIRECTORY_PLUGIN_H

#include "cli/directory/attachment.h"

gboolean plugin_copy_to_directory(const attachment *self, GError **error);

/* `top` holds bin/mg5_aMC. Both can be repeated, and removing restores every byte. */
gboolean plugin_install(const char *top, GError **error);
gboolean plugin_remove(const char *top, GError **error);

#endif
