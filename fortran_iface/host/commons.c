/* Look-ups in the table that the link step wrote for this P directory. */
#include "fortran_iface/host/commons.h"

#include <string.h>

void madwarp_host_read_dimensions(madwarp_host_dimensions *bounds);
int sampler_status(const char *dimension, size_t length) __asm__("__discretesampler_MOD_ds_get_dim_status");

madwarp_host_dimensions madwarp_dimensions;

__attribute__((constructor(101))) static void read_dimensions(void)
{
    madwarp_host_read_dimensions(&madwarp_dimensions);
}

const madwarp_host_block *madwarp_host_block_find(const char *name)
{
    for (const madwarp_host_block *block = madwarp_host.blocks; block->name; block++)
        if (block->address && strcmp(block->name, name) == 0)
            return block;
    return NULL;
}

void *madwarp_host_address(const char *name)
{
    const madwarp_host_block *block = madwarp_host_block_find(name);
    return block ? block->address : NULL;
}

bool madwarp_host_grid_is_ready(const char *dimension)
{
    return sampler_status(dimension, strlen(dimension)) > 0;
}
