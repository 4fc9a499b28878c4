/* Copies of madevent's COMMON blocks, chosen by their role. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_STATE_H
#define MADWARP_FORTRAN_IFACE_HOST_STATE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_span {
    char *address;
    size_t size;
} madwarp_span;

/* Pieces of madevent's memory. A copy of them takes `size` bytes. */
typedef struct madwarp_state {
    madwarp_span *spans;
    size_t count, size;
} madwarp_state;

void madwarp_state_add(madwarp_state *state, void *address, size_t size);

/* Adds every block with one of the roles in the mask. */
void madwarp_state_add_blocks(madwarp_state *state, unsigned roles);

/* Likewise, but of a large block only the part that serving an event reads. */
void madwarp_state_add_served_parts(madwarp_state *state, unsigned roles);

/* Cuts these bytes out of the piece that holds them all. False if there is none. */
bool madwarp_state_leave_out(madwarp_state *state, char *address, size_t size);

/* Forgets the pieces. */
void madwarp_state_clear(madwarp_state *state);

void madwarp_state_save(const madwarp_state *state, char *copy);
void madwarp_state_restore(const madwarp_state *state, const char *copy);

#endif
