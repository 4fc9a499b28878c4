/* `madwarp cache`, and the step by which the plugin uses the cache. */
#include "cli/cache/source_text.h"
#include "cli/cache/store.h"
#include "cli/commands/command.h"

#include <stdio.h>
#include <stdlib.h>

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

/* `recycled take|put SALT SOURCE...`: the entry goes to standard output, or comes from standard input. */
int recycled_command(int argc, char **argv, GError **error)
{
    enum { ACTION = 1, SALT, SOURCES };
    if (argc <= SOURCES)
        return command_fail(error, "`madwarp recycled` is run by a launch");
    g_autofree char *key = cache_key_of_sources(argv[SALT], (const char *const *)argv + SOURCES, error);
    gsize size = 0;
    if (g_str_equal(argv[ACTION], "put")) {
        char *text = NULL;
        g_autoptr(GBytes) given = key && g_file_get_contents("/dev/stdin", &text, &size, error)
                                      ? g_bytes_new_take(text, size)
                                      : NULL;
        if (given)
            cache_put(CACHE_RECYCLED, key, given);
        return 0;
    }
    g_autoptr(GBytes) entry = key ? cache_take(CACHE_RECYCLED, key) : NULL;
    const void *data = entry ? g_bytes_get_data(entry, &size) : NULL;
    return data && fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
