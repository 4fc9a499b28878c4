/* Lets a CPU's compiler build a GPU's kernels, with each block a group of one thread. It defines what
 * threads.h and a vendor's shim do. */
#ifndef MADWARP_BACKENDS_GPU_EMULATION_H
#define MADWARP_BACKENDS_GPU_EMULATION_H

#include "backends/gpu/emulated_block.h"

#define GPU_LANES 1
#define IS_EMULATED
#define VECTOR_BYTES 0
#define DEVICE_FUNCTION static inline

#define KERNEL(name, type, most_threads) static void name(type work, emulated_block emulated)
#define KERNEL_TABLE(name, type, ...) void (*const name[])(type, emulated_block) = {__VA_ARGS__};
#define SHARED_MEMORY(name) char *(name) = emulated.shared

#define group_rank() 0u
#define group_size() 1u
#define MOST_PARTS_PLAYED MOST_BLOCK_THREADS
#define parts_played() ((uint32_t)emulated.threads)
#define plays_backwards() emulated.backwards
#define group_wait() (void)0
#define block_index() emulated.index
#define block_count() emulated.count
#define add_atomically(sum, term) (*(sum) += (term))
#define held_in_register(number) (number)
#define address_in_register(address) (address)
#define scaled_half(word, half, scale, base) (((word) >> 16 * (half)&0xffff) * (scale) + (base))
#define warp_agrees(condition) ((condition) != 0)
#define fetch_early(address) __builtin_prefetch(address)
#define pretend_to_use(word) (void)(word)

#endif
