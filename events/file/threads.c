/* Independent tasks, shared out among threads. */
#include "events/file/threads.h"

#include "events/file/buffer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct tasks {
    madwarp_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
} tasks;

typedef struct worker {
    tasks *shared;
    int number;
    pthread_t thread;
} worker;

static void *work(void *argument)
{
    const worker *self = argument;
    for (size_t index; (index = atomic_fetch_add(&self->shared->next, 1)) < self->shared->count;)
        self->shared->task(self->shared->context, index, self->number);
    return NULL;
}

void madwarp_share_out(int threads, size_t count, madwarp_task *task, void *context)
{
    tasks shared = {task, context, count, 0};
    worker *workers = madwarp_allocate((size_t)threads, sizeof *workers);
    int started = 1;
    /* Where the system grants fewer threads, those do all the work. */
    for (; started < threads && (size_t)started < count; started++) {
        workers[started] = (worker){.shared = &shared, .number = started};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    work(&(worker){.shared = &shared});
    while (--started)
        pthread_join(workers[started].thread, NULL);
    free(workers);
}
