/* Turns madevent's lists of diagrams into sets of bits. */
#include "physics/clustering/graphs.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/standins.h"

#include <string.h>

/* ID_CL(subprocess, legs, 0:graphs), a count and then a list; RESMAP(legs, graph). */
extern int cl_map_[], res_map_[];

static uint64_t *empty_sets(size_t count, size_t words)
{
    return memset(madwarp_job_resize(NULL, count, words * sizeof(uint64_t)), 0,
                  count * words * sizeof(uint64_t));
}

static bool read_tables(madwarp_graphs *graphs)
{
    const size_t masks = madwarp_dimensions.n_max_cl, subprocesses = madwarp_dimensions.maxsproc;
    const size_t count = madwarp_host_block_find("res_map")->size / sizeof(int) / masks;
    if (madwarp_host_block_find("cl_map")->size != (subprocesses * masks * (count + 1) + count) * sizeof(int))
        return false;
    const size_t words = (count + 63) / 64;
    *graphs = (madwarp_graphs){(int)count, words, empty_sets(subprocesses * masks, words),
                               empty_sets(masks, words)};
    for (size_t legs = 1; legs < masks; legs++) {
        for (size_t subprocess = 0; subprocess < subprocesses; subprocess++) {
            const int *list = cl_map_ + (legs - 1) * subprocesses + subprocess;
            for (int entry = 1; entry <= list[0]; entry++)
                madwarp_graphs_add(graphs->with_propagator + (subprocess * masks + legs) * words,
                                   list[entry * masks * subprocesses]);
        }
        for (int graph = 1; graph <= graphs->count; graph++)
            if (res_map_[(graph - 1) * masks + legs - 1])
                madwarp_graphs_add(graphs->with_resonance + legs * words, graph);
    }
    return true;
}

const madwarp_graphs *madwarp_graphs_get(void)
{
    static madwarp_graphs graphs;
    static bool is_read, is_usable;
    if (!is_read)
        is_usable = read_tables(&graphs);
    is_read = true;
    return is_usable ? &graphs : NULL;
}
