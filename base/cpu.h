/* How the stand-ins are compiled for the processor. */
#ifndef MADWARP_BASE_CPU_H
#define MADWARP_BASE_CPU_H

/* Code that goes into its caller. The vector sampler's GPU build has its own. */
#ifndef MADWARP_INLINE
#define MADWARP_INLINE static inline __attribute__((always_inline))
#endif

/* Compiles a function for wider vectors too. That never changes a result, because contraction is off.
 * The function is static, because Clang does not export the plain name of one that it has cloned. */
#ifdef __x86_64__
#define MADWARP_FOR_EACH_CPU static __attribute__((target_clones("avx2", "default")))
#else
#define MADWARP_FOR_EACH_CPU static
#endif

#endif
