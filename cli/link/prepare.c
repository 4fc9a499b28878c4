/* `madwarp prepare DIR`: checks the settings, and puts right the includes that a launch writes from the
 * run_card. */
#include "cli/link/prepare.h"

#include "cli/directory/additions.h"
#include "cli/directory/fortran_text.h"
#include "cli/directory/vector_file.h"
#include "cli/runs/run_log.h"
#include "cli/support/tool.h"

#include <string.h>
#include <unistd.h>

/* A statement's first line and its continuations. */
#define REST_OF_STATEMENT ".*\\n( {5}\\S.*\\n)*"
#define DECLARATION "^\\s+\\w[\\w ]*\\s(\\w+)(\\([\\d:]*\\))?\\s*!\\s*added by(\\s|\\$|\\nc)*autodef"
#define OUR_KEYS "madwarp_\\w+"
#define OUR_KEYS_BEFORE_3_6 OUR_KEYS "|vector_size|nb_warp"
#define OTHER_NAMES "|warp_size|cudacpp_backend|floating_type"

/* Takes over `text`. MadGraph adds a block whenever the keys change, and leaves the earlier ones in place. */
static char *with_one_user_block(char *text)
{
    g_autofree char *bare = fortran_text_without(
        text, "^c\\s+(start|stop) user common block.*\\n|^\\s+common\\s*/user_custom_run/" REST_OF_STATEMENT);
    GString *mended = g_string_new(bare);
    g_autoptr(GRegex) declaration =
        g_regex_new(DECLARATION, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, bare, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(mended, "      COMMON/USER_CUSTOM_RUN/%s\n", name);
    }
    return g_string_free(mended, FALSE);
}

/* MadGraph makes a Fortran variable of each key that it does not know. Such a variable breaks the build when
 * its key leaves the card or changes its type, and no Fortran reads ours. */
static gboolean remove_our_variables(const attachment *place, GError **error)
{
    const char *keys =
        vector_file_shape(place).warp_size ? OUR_KEYS OTHER_NAMES : OUR_KEYS_BEFORE_3_6 OTHER_NAMES;
    const struct {
        const char *name, *before, *after;
    } includes[] = {{"run.inc", "^ {6,}\\w[\\w ]* ", "(\\([\\d:]*\\))? *! *added by"},
                    {"run_card.inc", "^ {6,}", "(\\(\\d+\\))? *="}};
    for (size_t i = 0; i < G_N_ELEMENTS(includes); i++) {
        g_autofree char *path = g_build_filename(place->source->path, "Source", includes[i].name, NULL),
                        *text = NULL;
        g_autofree char *pattern =
            g_strconcat(includes[i].before, "(", keys, ")", includes[i].after, REST_OF_STATEMENT, NULL);
        if (!g_file_get_contents(path, &text, NULL, NULL))
            continue;
        g_autofree char *edited = fortran_text_without(g_strdup(text), pattern);
        if (i == 0)
            edited = with_one_user_block(g_steal_pointer(&edited));
        if (!g_str_equal(edited, text) && !attachment_write(path, edited, error))
            return FALSE;
    }
    return TRUE;
}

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

int prepare_command(int argc, char **argv, GError **error)
{
    const char *path = command_parse(argc, argv, "A step of an attached directory's make.", NULL, error);
    g_autoptr(attachment) place = path && !g_getenv(PREPARE_NESTED) ? attachment_open(path, error) : NULL;
    madwarp_settings built, in_force;
    const int lock = place ? attachment_lock(place, error) : -1;
    if (lock < 0)
        return 0;
    record_follow_run(place);
    /* The settings are read again because the shape in vector.inc is one of their sources. */
    if (!(additions_renew(place, error) && attachment_settings(place, &built, &in_force, error) &&
          treat_run_card(place, error) && remove_our_variables(place, error) &&
          attachment_settings(place, &built, &in_force, error) &&
          vector_file_update(place, &in_force, error)))
        record_note_failure(place, *error);
    close(lock);
    return 0;
}
