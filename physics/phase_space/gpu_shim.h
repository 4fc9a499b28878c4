/* What gpu.c needs from CUDA or HIP, whose calls differ in their prefix. A C compiler gets an emulation. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_GPU_SHIM_H
#define MADWARP_PHYSICS_PHASE_SPACE_GPU_SHIM_H

#define MADWARP_SAMPLER_WARP 1

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define allocate_pinned hipHostMalloc
#define release_pinned hipHostFree
#elif defined(__CUDACC__)
#define GPU(name) cuda##name
#define allocate_pinned cudaMallocHost
#define release_pinned cudaFreeHost
#endif

#ifdef GPU
#define MADWARP_INLINE static __host__ __device__ __forceinline__
#define KERNEL static __global__ void
#define LAUNCH(kernel, blocks, threads, ...) kernel<<<blocks, threads>>>(__VA_ARGS__)
#define thread_index() ((size_t)blockIdx.x * blockDim.x + threadIdx.x)
#else
#include <stdlib.h>
#include <string.h>
#define GPU(name) emulated##name
#define emulatedSuccess 0
#define emulatedGetErrorString(status) "out of memory"
#define emulatedGetDeviceCount(count) (*(count) = 1, 0)
#define emulatedMalloc(memory, size) (!(*(memory) = malloc(size)))
#define emulatedFree free
#define emulatedMemcpy(to, from, size, direction) (memcpy(to, from, size), 0)
#define emulatedGetLastError() 0
#define emulatedDeviceSynchronize() 0
#define allocate_pinned emulatedMalloc
#define release_pinned free
typedef int emulatedError_t;
static size_t emulated_thread;
#define KERNEL static void
#define LAUNCH(kernel, blocks, threads, ...)                                                                 \
    for (emulated_thread = 0; emulated_thread < (size_t)(blocks) * (threads); emulated_thread++)             \
    kernel(__VA_ARGS__)
#define thread_index() emulated_thread
#endif

#endif
