/* What the GPU kernels need from CUDA. */
#ifndef MADWARP_BACKENDS_CUDA_SHIM_H
#define MADWARP_BACKENDS_CUDA_SHIM_H

#include <cooperative_groups.h>

#include "backends/gpu/threads.h"

#define fetch_early(address) asm volatile("prefetch.global.L1 [%0];" ::"l"(address))

#endif
