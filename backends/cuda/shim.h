/* What the GPU kernels need from CUDA. */
#ifndef MADWARP_BACKENDS_CUDA_SHIM_H
#define MADWARP_BACKENDS_CUDA_SHIM_H

#include <cooperative_groups.h>

#include "backends/gpu/threads.h"

/* Left alone, the compiler works out these numbers and addresses again at every use. */
#define held_in_register(number) __shfl_sync(~0u, number, threadIdx.x % warpSize)
#define address_in_register(address)                                                                         \
    ((char *)__cvta_shared_to_generic(held_in_register((unsigned)__cvta_generic_to_shared(address))))

/* One instruction in place of three, on cards that have it. */
#if __CUDA_ARCH__ >= 610
#define scaled_half(word, half, scale, base)                                                                 \
    ((scale) == 1 ? (word) >> 16 * (half)&0xffff : __dp2a_lo(word, (scale) << 8 * (half), base))
#else
#define scaled_half(word, half, scale, base) (((word) >> 16 * (half)&0xffff) * (scale) + (base))
#endif

#define warp_agrees(condition) __any_sync(~0u, condition)
#define fetch_early(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))

/* Brings a word into the first cache, which the prefetch instruction does not reach. A load does, but the
 * compiler drops one whose result is unused. So this compares the word, and at most raises a profiler
 * event. */
#define pretend_to_use(word) asm volatile("{ .reg .pred p; setp.eq.b32 p, %0, 1; @p pmevent 0; }" ::"r"(word))

#endif
