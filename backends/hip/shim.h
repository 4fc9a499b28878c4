/* What the GPU kernels need from HIP. */
#ifndef MADWARP_BACKENDS_HIP_SHIM_H
#define MADWARP_BACKENDS_HIP_SHIM_H

#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

#include "backends/gpu/threads.h"

#define held_in_register(number) (number)
#define address_in_register(address) (address)
#define scaled_half(word, half, scale, base) (((word) >> 16 * (half)&0xffff) * (scale) + (base))
#define warp_agrees(condition) __any(condition)

/* AMD's cards have no instruction for these. */
#define fetch_early(address) (void)(address)
#define pretend_to_use(word) (void)(word)

#endif
