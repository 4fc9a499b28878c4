/* A driver opens a GPU for one process at a time, so many short jobs that all wanted it would stand in a
 * queue for longer than they take on the CPU. They take turns instead, and go on working until they get one.
 */
#ifndef MADWARP_BACKENDS_GPU_TURN_H
#define MADWARP_BACKENDS_GPU_TURN_H

#include <stdbool.h>

typedef struct gpu_turn {
    int socket;
} gpu_turn;

/* Returns false at once if another of the node's jobs is opening this vendor's GPUs. */
bool gpu_turn_take(gpu_turn *self, const char *vendor);
void gpu_turn_end(gpu_turn *self);

#endif
