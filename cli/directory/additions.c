/* The lines that `madwarp attach` adds to MadGraph's makefiles and scripts. */
#include "cli/directory/additions.h"

#include "cli/support/failure.h"

#include <string.h>
#include <unistd.h>

/* Each addition starts with a line end of its own, so that taking it away restores any file. Later releases
 * must find these very words, so a change needs a new ATTACHMENT_FORMAT. */
static const struct {
    const char *path, *addition;
    const char *anchor; /* in a script: what the addition goes in front of */
} edits[] = {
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
    {"bin/generate_events",
     "\n# madwarp: fail if a job or a build was stopped.\n"
     "madwarp_script = os.path.join(root_path, '" ATTACHMENT_HOME "/" ATTACHMENT_EXIT_SCRIPT "')\n"
     "if os.path.exists(madwarp_script):\n"
     "    exec(open(madwarp_script).read(), {'__file__': madwarp_script})\n",
     "\npjoin = "},
    {"bin/madevent",
     "\n# madwarp: fail if a job or a build was stopped.\n"
     "madwarp_script = os.path.join(os.path.dirname(root_path), '" ATTACHMENT_HOME "/" ATTACHMENT_EXIT_SCRIPT
     "')\n"
     "if os.path.exists(madwarp_script):\n"
     "    exec(open(madwarp_script).read(), {'__file__': madwarp_script})\n",
     "\nclass MyOptParser"},
    /* A read-only gridpack discards the output of a job, takes the empty log to mean that madevent was not
     * found, and so runs it 16 times, with 5 s between. */
    {"SubProcesses/refine.sh",
     "\n# madwarp: a job that has run is not run again.\n"
     "((status_code >= 126)) || echo >>log.txt",
     "\n\t     if [ -s log.txt ]"},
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

static gboolean edit_files(const attachment *self, size_t count, gboolean adds, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *path = g_build_filename(self->source->path, edits[i].path, NULL), *text = NULL;
        if ((edits[i].anchor || i < RENEWED_EDITS) && !g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        if (!g_file_get_contents(path, &text, NULL, error))
            return FALSE;
        /* A launch drops the last line end of make_opts. */
        g_autofree char *ended = g_strconcat(text, "\n", NULL);
        const char *addition = edits[i].addition, *found = strstr(ended, addition);
        attachment_remove_draft(path);
        const char *anchor = edits[i].anchor ? strstr(text, edits[i].anchor) : NULL;
        if (adds == (found != NULL) || (adds && edits[i].anchor && !anchor))
            continue;
        g_autoptr(GString) edited = g_string_new(text);
        /* A line end stays where more follows. */
        if (found)
            g_string_erase(edited, found - ended,
                           (gssize)strlen(addition) -
                               (!g_str_equal(found + strlen(addition), "\n") && !edits[i].anchor));
        else
            g_string_insert(edited, anchor ? anchor - text : -1, addition);
        if (!attachment_write(path, edited->str, error))
            return FALSE;
    }
    return TRUE;
}

gboolean additions_insert(const attachment *self, GError **error)
{
    return edit_files(self, G_N_ELEMENTS(edits), TRUE, error);
}

gboolean additions_renew(const attachment *self, GError **error)
{
    return edit_files(self, RENEWED_EDITS, TRUE, error);
}

gboolean additions_remove(const attachment *self, GError **error)
{
    return edit_files(self, G_N_ELEMENTS(edits), FALSE, error);
}
