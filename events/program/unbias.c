/* `unbias` divides each weight by its bias, and writes the events below the header on standard input. */
#include "events/combine/editors.h"
#include "events/combine/sources.h"
#include "events/program/combining.h"
#include "events/program/subcommands.h"

int madwarp_unbias_main(int argc, char **argv, madwarp_error *error)
{
    madwarp_rewriting output;
    if (argc != 4 || !madwarp_output_arguments(argc, argv, &output))
        return MADWARP_MISUSED;
    madwarp_chain chain = {.paths = (const char *const *)argv + 3};
    output.next = madwarp_chain_next;
    output.source = &chain;
    output.edit = madwarp_edit_out_bias;
    /* As in MadGraph's file, no newline follows. */
    output.closing = "</LesHouchesEvents>";
    const int status = madwarp_rewrite_after_input(&output, error);
    madwarp_chain_close(&chain);
    return status;
}
