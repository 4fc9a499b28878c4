/* What the GPU kernels need from CUDA. */
#ifndef MADWARP_BACKENDS_CUDA_SHIM_H
#define MADWARP_BACKENDS_CUDA_SHIM_H

#include <cooperative_groups.h>

#include "backends/gpu/threads.h"

/* Left alone, the compiler works out an address in shared memory again at every use. */
DEVICE_FUNCTION char *held_in_register(char *address)
{
    unsigned offset = __shfl_sync(~0u, (unsigned)__cvta_generic_to_shared(address), threadIdx.x % warpSize);
    return (char *)__cvta_shared_to_generic(offset);
}

#define fetch_early(address) asm volatile("prefetch.global.L1 [%0];" ::"l"(address))

#endif
