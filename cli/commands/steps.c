/* The commands that an attached directory's makefiles run, and the one that lists a new release's routines.
 */
#include "cli/commands/command.h"
#include "cli/link/compile.h"
#include "cli/link/link.h"
#include "cli/link/prepare.h"
#include "cli/trust/forecast.h"

int prepare_command(int argc, char **argv, GError **error)
{
    const char *path = command_parse(argc, argv, "A step of an attached directory's make.", NULL, error);
    return !(path && prepare_directory(path, error));
}

int link_command(G_GNUC_UNUSED int argc, char **argv, GError **error)
{
    return !link_madevent(argv + 1, error);
}

int link_stock_command(G_GNUC_UNUSED int argc, char **argv, GError **error)
{
    return !link_stock_program(argv + 1, error);
}

int note_command(G_GNUC_UNUSED int argc, char **argv, GError **error)
{
    return compile_object(argv + 1, error);
}

int routines_command(int argc, char **argv, GError **error)
{
    const char *path =
        command_parse(argc, argv, "Prints the lines that known_routines.h lacks.", NULL, error);
    g_autoptr(attachment) place = path ? attachment_open(path, error) : NULL;
    g_auto(GStrv) lines = place ? forecast_unknown_routines(place) : NULL;
    for (char **line = lines; line && *line; line++)
        g_print("%s", *line);
    return 0;
}
