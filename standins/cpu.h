#ifndef MADWARP_STANDINS_CPU_H
#define MADWARP_STANDINS_CPU_H

/* Compiles a function for wider vectors too. That never changes a result, because contraction is off. */
#ifdef __x86_64__
#define MADWARP_FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define MADWARP_FOR_EACH_CPU
#endif

#endif
