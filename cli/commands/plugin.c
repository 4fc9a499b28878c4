/* `madwarp plugin`. */
#include "cli/directory/plugin.h"
#include "cli/commands/command.h"

int plugin_command(int argc, char **argv, GError **error)
{
    gboolean removes = FALSE;
    const GOptionEntry entries[] = {{"remove", 0, 0, G_OPTION_ARG_NONE, &removes, "Take it out again", NULL},
                                    {0}};
    const char *path =
        command_parse(argc, argv,
                      "Installs madwarp's plugin in the MadGraph installation DIR. Its mg5_aMC then has\n"
                      "`output madwarp`, and launches an attached directory at full speed.",
                      entries, error);
    if (path && (removes ? plugin_remove : plugin_install)(path, error))
        g_print(removes ? "Removed the plugin from %s.\n"
                        : "Installed. In %s/bin/mg5_aMC, use `output madwarp DIR`.\n",
                path);
    return 0;
}
