/* Copies of madevent's COMMON blocks, chosen by their role. */
#include "fortran_iface/madevent/state.h"

#include "fortran_iface/madevent/commons.h"
#include "fortran_iface/madevent/job.h"

#include <string.h>

void madwarp_state_add(madwarp_state *state, void *address, size_t size)
{
    state->spans = madwarp_job_resize(state->spans, state->count + 1, sizeof *state->spans);
    state->spans[state->count++] = (madwarp_span){address, size};
    state->size += size;
}

void madwarp_state_add_blocks(madwarp_state *state, unsigned roles)
{
    for (const madwarp_host_block *block = madwarp_host.blocks; block->name; block++)
        if (block->address && block->role & roles)
            madwarp_state_add(state, block->address, block->size);
}

static madwarp_span served_part(const madwarp_host_block *block)
{
    if (strcmp(block->name, "to_mconfigs") == 0)
        return (madwarp_span){(char *)madwarp_host_iconfig(), sizeof(int)};
    if (strcmp(block->name, "cl_val") == 0) {
        char *start = (char *)madwarp_host_clustering();
        return (madwarp_span){start, (size_t)((char *)(madwarp_host_igraphs() + 2) - start)};
    }
    return (madwarp_span){block->address, block->size};
}

void madwarp_state_add_served_parts(madwarp_state *state, unsigned roles)
{
    for (const madwarp_host_block *block = madwarp_host.blocks; block->name; block++)
        if (block->address && block->role & roles) {
            madwarp_span part = served_part(block);
            madwarp_state_add(state, part.address, part.size);
        }
}

void madwarp_state_save(const madwarp_state *state, char *copy)
{
    for (const madwarp_span *span = state->spans; span < state->spans + state->count; span++) {
        memcpy(copy, span->address, span->size);
        copy += span->size;
    }
}

void madwarp_state_restore(const madwarp_state *state, const char *copy)
{
    for (const madwarp_span *span = state->spans; span < state->spans + state->count; span++) {
        memcpy(span->address, copy, span->size);
        copy += span->size;
    }
}
