/* `madwarp prepare DIR`: checks the settings, and puts right the includes that a launch writes from the
 * run_card. */
#include "cli/prepare.h"

#include "cli/vector_file.h"

#include <unistd.h>

int prepare_command(int argc, char **argv, GError **error)
{
    const char *path = command_parse(argc, argv, "A step of an attached directory's make.", NULL, error);
    g_autoptr(attachment) place = path ? attachment_open(path, error) : NULL;
    madwarp_settings built, in_force;
    const int lock = place ? attachment_lock(place, error) : -1;
    if (lock < 0)
        return 0;
    if (attachment_settings(place, &built, &in_force, error))
        vector_file_update(place, &in_force, error);
    close(lock);
    return 0;
}
