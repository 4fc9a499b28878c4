/* The step before each build: checks the settings, and puts right the includes that a launch writes from the
 * run_card. */
#include "cli/link/prepare.h"

#include "cli/directory/additions.h"
#include "cli/directory/card_variables.h"
#include "cli/directory/vector_file.h"
#include "cli/runs/run_log.h"
#include "cli/support/tool.h"

#include <unistd.h>

/* Source/makefile has a rule that writes the includes again when the card is newer. That would undo this
 * command's work in the middle of a build, so it is done now. */
static gboolean treat_run_card(const attachment *place, GError **error)
{
    g_autofree char *folder = g_build_filename(place->source->path, "Source", NULL);
    const char *const script =
        "[ -x ../bin/madevent ] || exit 0; "
        "if [ ! -e run_card.inc ] || [ ../Cards/run_card.dat -nt run_card.inc ]; then " PREPARE_NESTED
        "=1 ../bin/madevent treatcards run </dev/null && touch -c run_card.inc; fi";
    return tool_run(folder, (const char *[]){"sh", "-c", script, NULL}, error);
}

gboolean prepare_directory(const char *path, GError **error)
{
    if (g_getenv(PREPARE_NESTED))
        return TRUE;
    g_autoptr(attachment) place = attachment_open(path, error);
    const int lock = place ? attachment_lock(place, error) : -1;
    if (lock < 0)
        return FALSE;
    run_log_follow(place);
    /* The settings are read again because the shape in vector.inc is one of their sources. */
    madwarp_settings built, in_force;
    const gboolean done =
        additions_renew(place, error) && attachment_settings(place, &built, &in_force, error) &&
        treat_run_card(place, error) && card_variables_remove(place, error) &&
        attachment_settings(place, &built, &in_force, error) && vector_file_update(place, &in_force, error);
    if (!done)
        run_log_note_failure(place, *error);
    close(lock);
    return done;
}
