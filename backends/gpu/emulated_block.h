/* What the emulator tells a kernel about the block that it runs. */
#ifndef MADWARP_BACKENDS_GPU_EMULATED_BLOCK_H
#define MADWARP_BACKENDS_GPU_EMULATED_BLOCK_H

#include <stddef.h>
#include <stdint.h>

/* The block is a group of one thread, which plays the parts of `threads` in turn. If the results differ
 * `backwards`, those threads would race on a card. */
typedef struct emulated_block {
    uint32_t index, count;
    char *shared;
    size_t threads;
    uint32_t backwards;
} emulated_block;

#endif
