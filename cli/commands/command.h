/* The subcommands of `madwarp`, and what they have in common. They read options and print; the other folders
 * do the work. */
#ifndef MADWARP_CLI_COMMANDS_COMMAND_H
#define MADWARP_CLI_COMMANDS_COMMAND_H

#include "cli/check/harness.h"
#include "cli/check/job_copy.h"
#include "cli/commands/formats/tap.h"
#include "cli/support/failure.h"

/* A subcommand gets its own name as argv[0] and returns the exit status. If it sets `error`, main() prints
 * the message and exits with status 2. */
typedef int command_function(int argc, char **argv, GError **error);

command_function attach_command, detach_command, compile_command, check_command, bench_command,
    status_command, plugin_command;
command_function systematics_command, cache_command, reweight_command, reweight_kernels_command;
/* steps.c: those that `madwarp --help` does not list. */
command_function prepare_command, link_command, link_stock_command, note_command, recycled_command;
command_function routines_command;

/* Parses `entries`, --help and --version, and returns the one DIR argument, or NULL after an error. */
const char *command_parse(int argc, char **argv, const char *summary, const GOptionEntry *entries,
                          GError **error);

/* The same for several, which `names` lists with blanks between. Returns the first's place in `argv`. */
char **command_parse_paths(int argc, char **argv, const char *names, const char *summary,
                           const GOptionEntry *entries, GError **error);

/* The same for a command that takes no argument. */
gboolean command_parse_options(int argc, char **argv, const char *summary, const GOptionEntry *entries,
                               GError **error);

void command_print_version(void);

/* `own`, followed by the entries for the options that `check` and `bench` share. Free it with g_free(). */
GOptionEntry *command_harness_entries(harness_options *options, const GOptionEntry *own);

/* check.c. Reports for each of the copy's channels whether our job gives stock's events. */
gboolean check_print_events(const job_copy *copy, tap *tests, GError **error);

/* bench_jobs.c. `madwarp bench --jobs`. */
gboolean bench_print_jobs(const char *path, gboolean as_json, GError **error);

/* status.c. A line for each subprocess, with its backend or why it stays in Fortran, and one for each other
 * speed-up that is off. `kernels` is the report of kernels.h. */
void status_print_speed_ups(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings);

#endif
