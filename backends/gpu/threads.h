/* What CUDA and HIP have in common: a block is a cooperative group. See kernels.h. */
#ifndef MADWARP_BACKENDS_GPU_THREADS_H
#define MADWARP_BACKENDS_GPU_THREADS_H

#define GPU_LANES 1
#define VECTOR_BYTES 0
#define DEVICE_FUNCTION static __device__ inline

#ifdef UNBOUNDED
#define KERNEL(name) extern "C" __global__ void name(const gpu_work work)
#else
#define KERNEL(name)                                                                                         \
    extern "C" __global__ void __launch_bounds__(MOST_BLOCK_THREADS) name(const gpu_work work)
#endif
#define SHARED_MEMORY(name) extern __shared__ __attribute__((aligned(GPU_LINE))) char name[]

#define group_rank() cooperative_groups::this_thread_block().thread_rank()
#define group_size() cooperative_groups::this_thread_block().size()
#define MOST_PARTS_PLAYED 1
#define parts_played() 1u
#define plays_backwards() 0u
#define group_wait() cooperative_groups::this_thread_block().sync()
#define block_index() blockIdx.x
#define block_count() gridDim.x
#define add_atomically(sum, term) atomicAdd(sum, term)

#endif
