/* Sets of graphs, which are madevent's configurations: the diagrams that have a channel. Graph g is bit g - 1
 * of an array of `words` words. */
#ifndef MADWARP_PHYSICS_CLUSTERING_GRAPHS_H
#define MADWARP_PHYSICS_CLUSTERING_GRAPHS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
