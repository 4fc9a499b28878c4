/* What CUDA and HIP have in common: a block is a cooperative group. The source of a kernel is compiled after
 * one of cuda/shim.h, hip/shim.h and gpu/emulation.h, and uses only what all three define. */
#ifndef MADWARP_BACKENDS_GPU_THREADS_H
#define MADWARP_BACKENDS_GPU_THREADS_H

#define GPU_LANES 1
#define VECTOR_BYTES 0
#define DEVICE_FUNCTION static __device__ inline

/* A kernel has one argument, the struct `work`. */
#ifdef UNBOUNDED
#define KERNEL(name, type, most_threads) extern "C" __global__ void name(const type work)
#else
#define KERNEL(name, type, most_threads)                                                                     \
    extern "C" __global__ void __launch_bounds__(most_threads) name(const type work)
#endif
/* The emulator finds kernels in a table, and a driver by their names. */
#define KERNEL_TABLE(name, type, ...)
#define SHARED_MEMORY(name) extern __shared__ __attribute__((aligned(GPU_LINE))) char name[]

#define group_rank() cooperative_groups::this_thread_block().thread_rank()
#define group_size() cooperative_groups::this_thread_block().size()
/* The threads that the caller stands for: only the emulator plays more than its own. */
#define MOST_PARTS_PLAYED 1
#define parts_played() 1u
#define plays_backwards() 0u
#define group_wait() cooperative_groups::this_thread_block().sync()
#define block_index() blockIdx.x
#define block_count() gridDim.x
#define add_atomically(sum, term) atomicAdd(sum, term)

#endif
