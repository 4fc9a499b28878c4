/* The sampler's GPU kernel, for the emulator. */
#include "backends/gpu/emulation.h"

#define TABLE_NAME sampler_for_emulated
#include "physics/phase_space/gpu_kernel.h"
