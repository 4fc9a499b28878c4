/* One line that shows how far the writing of a file has come, if there is a terminal. That is standard error,
 * or the descriptor in MADWARP_CONSOLE, by which the plugin lends its own. */
#ifndef MADWARP_EVENTS_FILE_PROGRESS_H
#define MADWARP_EVENTS_FILE_PROGRESS_H

#include <stddef.h>

void madwarp_progress_show(const char *path, size_t bytes_of_text);
void madwarp_progress_clear(void);

#endif
