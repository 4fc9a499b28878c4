/* The lines that `madwarp attach` adds to MadGraph's makefiles and scripts. */
#include "cli/directory/additions.h"

#include "cli/directory/insertion.h"
#include "cli/support/failure.h"

#include <unistd.h>

#define RUN_SCRIPT(purpose, top, script)                                                                     \
    "\n# madwarp: " purpose "\n"                                                                             \
    "madwarp_script = os.path.join(" top ", '" ATTACHMENT_HOME "/" script "')\n"                             \
    "if os.path.exists(madwarp_script):\n"                                                                   \
    "    exec(open(madwarp_script).read(), {'__file__': madwarp_script})\n"
#define START(top) RUN_SCRIPT("load its plugin.", top, ATTACHMENT_START_SCRIPT)
#define RETIRED_START(top) RUN_SCRIPT("fail if a job or a build was stopped.", top, ADDITIONS_RETIRED_SCRIPT)

/* Later releases must find these very words, so a change needs a new ATTACHMENT_FORMAT. In them, the record
 * is the run's log. */
static const insertion edits[] = {
    {"Source/make_opts",
     "\n-include $(dir $(lastword $(MAKEFILE_LIST)))../" ATTACHMENT_HOME "/" ATTACHMENT_NOTES_MAKEFILE "\n",
     NULL},
    {"SubProcesses/makefile", "\n-include ../../" ATTACHMENT_HOME "/" ATTACHMENT_MAKEFILE "\n", NULL},
    {"Source/makefile", "\n-include ../" ATTACHMENT_HOME "/" ATTACHMENT_MAKEFILE "\n", NULL},
    {"bin/internal/Gridpack/run.sh",
     "\n# madwarp: keep a record beside the events, and fail if a job was stopped.\n"
     "export MADWARP_RECORD=$PWD/madwarp.log; : >\"$MADWARP_RECORD\"\n"
     "trap 'if grep \"^madwarp: stopped\" \"$MADWARP_RECORD\" >&2; then exit 1; fi' EXIT\n",
     "\n"},
    {"bin/generate_events", START("root_path"), "\npjoin = "},
    {"bin/madevent", START("os.path.dirname(root_path)"), "\nclass MyOptParser"},
    {"bin/internal/Gridpack/gridrun", START("root_path"), "\nusage = "},
    /* A read-only gridpack discards the output of a job, takes the empty log to mean that madevent was not
     * found, and so runs it 16 times, with 5 s between. */
    {"SubProcesses/refine.sh",
     "\n# madwarp: a job that has run is not run again.\n"
     "((status_code >= 126)) || echo >>log.txt",
     "\n\t     if [ -s log.txt ]"},
};

/* Those of format 2 that are taken out wherever they are found. */
static const insertion retired[] = {
    {"bin/generate_events", RETIRED_START("root_path"), "\npjoin = "},
    {"bin/madevent", RETIRED_START("os.path.dirname(root_path)"), "\nclass MyOptParser"},
};

/* The first edit is made again before each build, since MadGraph and experiments' scripts rewrite make_opts.
 */
enum { RENEWED_EDITS = 1 };

gboolean additions_check(const attachment *self, GError **error)
{
    for (size_t i = RENEWED_EDITS; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *path = g_build_filename(self->source->path, edits[i].path, NULL);
        if (access(path, R_OK) != 0 && !edits[i].anchor)
            return command_fail(error, "cannot read %s: generate the directory again", path);
    }
    return TRUE;
}

static gboolean edit_files(const attachment *self, const insertion *list, size_t count, gboolean adds,
                           GError **error)
{
    for (const insertion *next = list; next < list + count; next++) {
        g_autofree char *path = g_build_filename(self->source->path, next->path, NULL);
        const gboolean is_rewritten_later = next == edits && !g_file_test(path, G_FILE_TEST_EXISTS);
        if (!is_rewritten_later && !insertion_set(next, self->source->path, adds, error))
            return FALSE;
    }
    return TRUE;
}

gboolean additions_insert(const attachment *self, GError **error)
{
    return edit_files(self, retired, G_N_ELEMENTS(retired), FALSE, error) &&
           edit_files(self, edits, G_N_ELEMENTS(edits), TRUE, error);
}

gboolean additions_renew(const attachment *self, GError **error)
{
    return edit_files(self, edits, RENEWED_EDITS, TRUE, error);
}

gboolean additions_remove(const attachment *self, GError **error)
{
    return edit_files(self, retired, G_N_ELEMENTS(retired), FALSE, error) &&
           edit_files(self, edits, G_N_ELEMENTS(edits), FALSE, error);
}
