/* Independent tasks, shared out among threads. */
#ifndef MADWARP_EVENTS_FILE_THREADS_H
#define MADWARP_EVENTS_FILE_THREADS_H

#include <stddef.h>

/* `thread` is below the number of threads, and no two tasks with the same one run at once. */
typedef void madwarp_task(void *context, size_t index, int thread);

/* Runs `task` for each index below `count`, on up to `threads` threads, and returns when all are done. */
void madwarp_share_out(int threads, size_t count, madwarp_task *task, void *context);

#endif
