/* Which of a subprocess's diagrams allow a set of legs to be clustered, as sets of bits. */
#ifndef MADWARP_PHYSICS_CLUSTERING_GRAPHS_H
#define MADWARP_PHYSICS_CLUSTERING_GRAPHS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A set of legs is a mask, as in madevent. Graph g is bit g - 1 of a set of `words` words. */
typedef struct madwarp_graphs {
    int count;
    size_t words;
    uint64_t *with_propagator; /* [subprocess][legs] */
    uint64_t *with_resonance;  /* [legs] */
} madwarp_graphs;

/* From madevent's tables, which the first call of PASSCUTS fills. NULL if they have another layout. */
const madwarp_graphs *madwarp_graphs_get(void);

static inline bool madwarp_graphs_meet(const uint64_t *one, const uint64_t *other, size_t words)
{
    uint64_t common = 0;
    for (size_t word = 0; word < words; word++)
        common |= one[word] & other[word];
    return common != 0;
}

static inline void madwarp_graphs_keep(uint64_t *set, const uint64_t *allowed, size_t words)
{
    for (size_t word = 0; word < words; word++)
        set[word] &= allowed[word];
}

static inline void madwarp_graphs_add(uint64_t *set, int graph)
{
    set[(graph - 1) / 64] |= (uint64_t)1 << (graph - 1) % 64;
}

static inline bool madwarp_graphs_has(const uint64_t *set, int graph)
{
    return set[(graph - 1) / 64] >> (graph - 1) % 64 & 1;
}

#endif
