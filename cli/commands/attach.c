/* `madwarp attach` and `madwarp detach`. */
#include "cli/directory/attach.h"
#include "cli/check/acceptance.h"
#include "cli/commands/command.h"
#include "cli/kernels/kernels.h"
#include "cli/link/optimisation.h"

#include <stdlib.h>
#include <unistd.h>

/* Prints TAP. Returns whether every channel gave stock's events. */
static gboolean seek_trust(attachment *place, GError **error)
{
    g_autoptr(GKeyFile) kernels = kernels_build(place->source, NULL, NULL, error);
    if (!kernels)
        return FALSE;
    g_auto(acceptance) sources = acceptance_open(place, kernels, error);
    tap tests = {0};
    if (!sources.copy || !check_print_events(sources.copy, &tests, error))
        return FALSE;
    tap_finish(&tests);
    if (tests.failures == 0)
        acceptance_grant(&sources, place);
    return tests.failures == 0;
}

/* The first link starts from these plans. */
static GKeyFile *plan_kernels(const attachment *place, GError **error)
{
    g_autofree char *output = g_build_filename(place->home, ATTACHMENT_KERNELS, NULL);
    const int lock = attachment_lock(place, error);
    if (lock < 0)
        return NULL;
    GKeyFile *report = kernels_plan_ahead(place->source, output, error);
    close(lock);
    return report;
}

int attach_command(int argc, char **argv, GError **error)
{
    gboolean is_static = FALSE, is_shared = FALSE, trusts = FALSE;
    g_autofree char *warp_size = NULL, *nb_warp = NULL;
    const GOptionEntry entries[] = {
        {"static", 0, 0, G_OPTION_ARG_NONE, &is_static,
         "Link all into madevent, for every instruction set: jobs then need no file of ours", NULL},
        {"shared", 0, 0, G_OPTION_ARG_NONE, &is_shared, "Undo an earlier --static", NULL},
        {"trust", 0, 0, G_OPTION_ARG_NONE, &trusts,
         "Speed up edited sources too, as they are now, if every channel gives stock's events", NULL},
        {"vector-size", 0, 0, G_OPTION_ARG_STRING, &warp_size, "Events in a warp, unless the run_card says",
         "N"},
        {"nb-warp", 0, 0, G_OPTION_ARG_STRING, &nb_warp, "Warps in a batch, unless the run_card says", "N"},
        {0}};
    const char *path = command_parse(argc, argv,
                                     "Hooks madwarp into DIR's build, and lists what it will speed up.\n"
                                     "It is safe to repeat, and keeps the options of an earlier call.",
                                     entries, error);
    g_autoptr(attachment) self = path ? attachment_open(path, error) : NULL;
    if (!self)
        return 0;
    if (is_static && is_shared)
        return command_fail(error, "give --static or --shared, not both");
    attachment_set_static(self, is_static || (attachment_is_static(self) && !is_shared));
    madwarp_settings built, in_force;
    if (!attachment_set_default(self, MADWARP_KEY_WARP_SIZE, warp_size, "--vector-size", error) ||
        !attachment_set_default(self, MADWARP_KEY_NB_WARP, nb_warp, "--nb-warp", error) ||
        !attachment_settings(self, &built, &in_force, error) || !attach_check(self, error) ||
        !kernels_check_backend(&in_force, error))
        return 0;
    if (trusts && !seek_trust(self, error)) {
        if (!*error)
            g_print("With every speed-up on, these sources do not give stock's results. Nothing has changed "
                    "in %s.\n",
                    path);
        return EXIT_FAILURE;
    }
    g_autoptr(GKeyFile) kernels = attach_files(self, error) ? plan_kernels(self, error) : NULL;
    if (!kernels)
        return 0;
    status_print_speed_ups(self, kernels, &in_force);
    g_print("Attached. Launch %s as always.\n", path);
    if (attach_meets_gridpack(self))
        g_print("This is an unpacked gridpack. Its run.sh builds nothing, and keeps the programs that it "
                "came with: "
                "attach the directory that made it, and make the gridpack again.\n");
    return 0;
}

int detach_command(int argc, char **argv, GError **error)
{
    const char *path =
        command_parse(argc, argv, "Takes madwarp out of DIR. Cards, grids and events stay.", NULL, error);
    g_autoptr(attachment) self = path ? attachment_open(path, error) : NULL;
    const gboolean was_attached = self && g_file_test(self->home, G_FILE_TEST_EXISTS);
    if (was_attached)
        optimisation_expire_reduced(self);
    if (self && detach_files(self, error))
        g_print(was_attached ? "Detached %s.\n" : "%s was not attached.\n", path);
    return 0;
}
