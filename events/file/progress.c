#include "events/file/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static int console(void)
{
    const char *lent = getenv("MADWARP_CONSOLE");
    return lent ? (int)strtol(lent, NULL, 10) : STDERR_FILENO;
}

void madwarp_progress_show(const char *path, size_t bytes_of_text)
{
    const char *slash = strrchr(path, '/');
    if (isatty(console()))
        dprintf(console(), CLEAR_LINE "%zu MB of events for %.50s", bytes_of_text / 1000000,
                slash ? slash + 1 : path);
}

void madwarp_progress_clear(void)
{
    if (isatty(console()))
        dprintf(console(), CLEAR_LINE);
}
