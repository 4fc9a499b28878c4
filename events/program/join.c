/* `join` puts the events of a channel's jobs one after another, and `merge` those of several runs, below the
 * header on standard input. Both give each event a weight of size WEIGHT, and print how many there were. */
#include "events/combine/editors.h"
#include "events/combine/sources.h"
#include "events/file/writer.h"
#include "events/program/combining.h"
#include "events/program/subcommands.h"

#include <stdio.h>

enum { WEIGHT = 3, FIRST_FILE };

static int concatenate(int argc, char **argv, madwarp_editor *edit, const char *closing, madwarp_error *error)
{
    madwarp_rewriting output;
    double weight;
    if (argc <= FIRST_FILE || !madwarp_output_arguments(argc, argv, &output) ||
        !madwarp_real_argument(argv[WEIGHT], &weight) || weight < 0)
        return MADWARP_MISUSED;
    madwarp_chain chain = {.paths = (const char *const *)argv + FIRST_FILE};
    output.next = madwarp_chain_next;
    output.source = &chain;
    output.edit = edit;
    output.editor = argv[WEIGHT];
    output.closing = closing;
    const int status = madwarp_rewrite_after_input(&output, error);
    madwarp_chain_close(&chain);
    if (status == MADWARP_DONE)
        printf("%zu\n", output.count);
    return status;
}

int madwarp_join_main(int argc, char **argv, madwarp_error *error)
{
    return concatenate(argc, argv, madwarp_edit_for_joining, "", error);
}

int madwarp_merge_main(int argc, char **argv, madwarp_error *error)
{
    return concatenate(argc, argv, madwarp_edit_for_merging, MADWARP_CLOSING_TAG, error);
}
