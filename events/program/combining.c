/* What the subcommands of the combine step share. */
#include "events/program/combining.h"

#include "events/file/writer.h"
#include "events/program/subcommands.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* One thread reads, so more than these would only wait. */
enum { MOST_THREADS = 16 };

bool madwarp_real_argument(const char *argument, double *value)
{
    madwarp_span text = {argument, argument + strlen(argument)};
    return madwarp_take_real(&text, value) && text.start == text.end;
}

bool madwarp_output_arguments(int argc, char **argv, madwarp_rewriting *rewriting)
{
    double threads;
    if (argc < 3 || !madwarp_real_argument(argv[1], &threads) || threads < 1)
        return false;
    *rewriting = (madwarp_rewriting){
        .path = argv[2], .threads = (int)fmin(threads, MOST_THREADS), .closing = MADWARP_CLOSING_TAG};
    return true;
}

int madwarp_rewrite_after_input(madwarp_rewriting *rewriting, madwarp_error *error)
{
    madwarp_buffer header = {0};
    char piece[BUFSIZ];
    do
        madwarp_buffer_add(&header, piece, fread(piece, 1, sizeof piece, stdin));
    while (!feof(stdin) && !ferror(stdin));
    rewriting->header = header.text;
    const madwarp_outcome outcome = madwarp_rewrite(rewriting, error);
    rewriting->header = NULL;
    madwarp_buffer_free(&header);
    return outcome == MADWARP_WRITTEN      ? MADWARP_DONE
           : outcome == MADWARP_UNREADABLE ? MADWARP_DECLINED
                                           : MADWARP_FAILED;
}
