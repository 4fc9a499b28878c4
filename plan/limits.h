/* The limits that the compiler keeps to, the loader checks, and the kernels rely on. */
#ifndef MADWARP_PLAN_LIMITS_H
#define MADWARP_PLAN_LIMITS_H

enum {
    /* Complex components of a current. A vector has 4, and a spin-2 tensor 16. */
    PLAN_MOST_COMPONENTS = 32,
    /* Values, colour flows or diagrams. */
    PLAN_MOST_ITEMS = 1 << 24,
    /* Colour flows in one Walsh-Hadamard transform, which a kernel does in registers. */
    PLAN_LARGEST_ORBIT = 16,
    /* Groups of whole rows of the colour matrix, which a GPU gives to different threads. */
    PLAN_MOST_COLOUR_GROUPS = 16,
    /* Colour flows of a process whose colour sum is codelets. */
    PLAN_MOST_FLOWS_IN_LINE = 128,
    /* Flops of each such codelet, if a GPU is to have it. More would not fit in its registers. */
    PLAN_MOST_COLOUR_FLOPS_ON_GPU = 1000
};

#endif
