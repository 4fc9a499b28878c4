/* madwarp-events does the work of the plugin's steps on event files. Gridpacks carry it, so it has no GLib.
 */
#include "events/file/writer.h"
#include "events/program/subcommands.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *arguments;
    madwarp_subcommand *run;
} SUBCOMMANDS[] = {
    {"copy", "IN OUT", madwarp_copy_main},
    {"sum", "IN...", madwarp_sum_main},
    {"join", "THREADS OUT WEIGHT IN...", madwarp_join_main},
    {"combine", "THREADS OUT STYLE TARGET TRUNCATION WEIGHT SHORTFALL [IN CROSS_SECTION]...",
     madwarp_combine_main},
    {"sum-unbiased", "IN...", madwarp_sum_unbiased_main},
    {"unbias", "THREADS OUT IN", madwarp_unbias_main},
    {"merge", "THREADS OUT WEIGHT IN...", madwarp_merge_main},
    {"systematics", "IN OUT [--NAME=VALUE...]", madwarp_systematics_main},
    {"reweight", "THREADS BACKEND JOB HEADER IN OUT", madwarp_reweight_main},
};
enum { SUBCOMMAND_COUNT = sizeof SUBCOMMANDS / sizeof *SUBCOMMANDS };

static void stop(int signal_number)
{
    madwarp_writer_remove_draft(); /* NOLINT(bugprone-signal-handler): it only calls unlink() */
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void leave_no_draft(void)
{
    static const int SIGNALS[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t index = 0; index < sizeof SIGNALS / sizeof *SIGNALS; index++)
        if (signal(SIGNALS[index], stop) == SIG_IGN)
            signal(SIGNALS[index], SIG_IGN);
    /* A limit on the size of files then fails a write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    atexit(madwarp_writer_remove_draft);
}

static void print_usage(int row)
{
    fprintf(stderr, "usage: madwarp-events %s %s\n", SUBCOMMANDS[row].name, SUBCOMMANDS[row].arguments);
}

int main(int argc, char **argv)
{
    for (int row = 0; argc > 1 && row < SUBCOMMAND_COUNT; row++) {
        if (strcmp(argv[1], SUBCOMMANDS[row].name) != 0)
            continue;
        leave_no_draft();
        madwarp_error error = {""};
        const int status = SUBCOMMANDS[row].run(argc - 1, argv + 1, &error);
        if (status != MADWARP_DONE && *error.message)
            fprintf(stderr, "%s\n", error.message);
        if (status == MADWARP_MISUSED)
            print_usage(row);
        return status;
    }
    for (int row = 0; row < SUBCOMMAND_COUNT; row++)
        print_usage(row);
    return MADWARP_MISUSED;
}
