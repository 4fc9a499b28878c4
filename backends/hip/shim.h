/* What the GPU kernels need from HIP. */
#ifndef MADWARP_BACKENDS_HIP_SHIM_H
#define MADWARP_BACKENDS_HIP_SHIM_H

#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

#include "backends/gpu/threads.h"

#define held_in_register(address) (address)

/* AMD's cards have no instruction for this. */
#define fetch_early(address) (void)(address)

#endif
