/* `madwarp cache`. */
#include "cli/cache/store.h"
#include "cli/commands/command.h"

#define MEGABYTE 1e6

int cache_command(int argc, char **argv, GError **error)
{
    gboolean clears = FALSE;
    const GOptionEntry entries[] = {
        {"clear", 0, 0, G_OPTION_ARG_NONE, &clears, "Empty it, which is safe even during a launch", NULL},
        {0}};
    if (!command_parse_options(argc, argv, "Shows what builds have kept for later ones.", entries, error) ||
        (clears && !cache_clear(error)))
        return 0;
    g_autofree char *folder = cache_folder();
    g_print("%s holds at most %.0f MB:\n", folder, CACHE_MOST_BYTES / MEGABYTE);
    for (cache_shelf shelf = 0; shelf < CACHE_SHELF_COUNT; shelf++) {
        const cache_usage usage = cache_measure(shelf);
        g_print("  %-9s%6u %-8s%7.1f MB\n", cache_shelf_name(shelf), usage.entries,
                usage.entries == 1 ? "entry" : "entries", (double)usage.bytes / MEGABYTE);
    }
    return 0;
}
