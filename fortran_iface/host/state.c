/* Copies of madevent's COMMON blocks, chosen by their role. */
#include "fortran_iface/host/state.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <stdint.h>
#include <stdlib.h>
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

bool madwarp_state_leave_out(madwarp_state *state, char *address, size_t size)
{
    for (madwarp_span *span = state->spans; span < state->spans + state->count; span++) {
        const size_t before = (uintptr_t)address - (uintptr_t)span->address;
        if (before > span->size || size > span->size - before)
            continue;
        const size_t after = span->size - before - size;
        span->size = before;
        state->size -= size + after;
        madwarp_state_add(state, address + size, after);
        return true;
    }
    return false;
}

void madwarp_state_clear(madwarp_state *state)
{
    free(state->spans);
    *state = (madwarp_state){0};
}

/* Most spans are a few words long, and a call of memcpy() would cost more than moving them. */
static inline void move(char *to, const char *from, size_t size)
{
    if (size > 64 || size < 4) {
        memcpy(to, from, size);
        return;
    }
#define MOVE_BOTH_ENDS(part) (memcpy(to, from, part), memcpy(to + size - part, from + size - part, part))
    if (size >= 32)
        MOVE_BOTH_ENDS(32);
    else if (size >= 16)
        MOVE_BOTH_ENDS(16);
    else if (size >= 8)
        MOVE_BOTH_ENDS(8);
    else
        MOVE_BOTH_ENDS(4);
}

void madwarp_state_save(const madwarp_state *state, char *copy)
{
    for (const madwarp_span *span = state->spans; span < state->spans + state->count; span++) {
        move(copy, span->address, span->size);
        copy += span->size;
    }
}

void madwarp_state_restore(const madwarp_state *state, const char *copy)
{
    for (const madwarp_span *span = state->spans; span < state->spans + state->count; span++) {
        move(span->address, copy, span->size);
        copy += span->size;
    }
}
