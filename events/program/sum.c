/* `sum` prints a line of JSON for each file: its number of events, the sum of its absolute weights, and each
 * process with the sum of its weights. `sum-unbiased` first divides each weight by its bias. */
#include "events/combine/totals.h"
#include "events/program/subcommands.h"

#include <stdio.h>
#include <stdlib.h>

static void print_totals(const madwarp_totals *totals)
{
    printf("{\"events\": %zu, \"absolute\": %.16e, \"sums\": [", totals->events, totals->absolute);
    for (size_t row = 0; row < totals->process_count; row++)
        printf("%s[%d, %.16e]", row ? ", " : "", totals->processes[row].process, totals->processes[row].sum);
    puts("]}");
}

static int sum_files(int argc, char **argv, bool without_bias, madwarp_error *error)
{
    for (int file = 1; file < argc; file++) {
        madwarp_totals totals = {0};
        const int status = madwarp_totals_read(&totals, argv[file], without_bias, error);
        if (status == 0)
            print_totals(&totals);
        free(totals.processes);
        if (status != 0)
            return MADWARP_DECLINED;
    }
    return argc > 1 ? MADWARP_DONE : MADWARP_MISUSED;
}

int madwarp_sum_main(int argc, char **argv, madwarp_error *error)
{
    return sum_files(argc, argv, false, error);
}

int madwarp_sum_unbiased_main(int argc, char **argv, madwarp_error *error)
{
    return sum_files(argc, argv, true, error);
}
