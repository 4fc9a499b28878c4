/* How the stand-ins are compiled for the processor. */
#ifndef MADWARP_BASE_CPU_H
#define MADWARP_BASE_CPU_H

/* In a GPU's kernels, the shim has defined this already. */
#ifndef DEVICE_FUNCTION
#define DEVICE_FUNCTION static inline
#endif

/* Code that goes into its caller. */
#define MADWARP_INLINE DEVICE_FUNCTION __attribute__((always_inline))

/* Unrolls the next loop. nvcc lacks GCC's pragma, and unrolls short loops by itself. */
#ifdef __CUDACC__
#define MADWARP_UNROLL(times)
#else
#define MADWARP_UNROLL(times) MADWARP_PRAGMA(GCC unroll times)
#define MADWARP_PRAGMA(words) _Pragma(#words)
#endif

/* Compiles a function for wider vectors too. That never changes a result, because contraction is off.
 * The function is static, because Clang does not export the plain name of one that it has cloned. */
#ifdef __x86_64__
#define MADWARP_FOR_EACH_CPU static __attribute__((target_clones("avx2", "default")))
#else
#define MADWARP_FOR_EACH_CPU static
#endif

#endif
