/* IPDGCL(legs, graph, subprocess), in COMMON /CL_VAL/, has the flavour of each line of each graph. It takes
 * megabytes with three jets, and an event changes one *column* of it: that of its own graph and subprocess.
 * So a batch that may be rolled back copies only the columns that it is about to change. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_FLAVOURS_H
#define MADWARP_FORTRAN_IFACE_HOST_FLAVOURS_H

#include "fortran_iface/host/state.h"

/* Takes the table out of the state, and looks after it from then on. It stays there unless its layout and all
 * the code that writes it are known, and the other functions then do nothing. */
void madwarp_flavours_take_over(madwarp_state *state);

/* The present table is the one to go back to. */
void madwarp_flavours_mark(void);

/* Must come before any change to the column of that graph, in the present subprocess. */
void madwarp_flavours_keep(int graph);

void madwarp_flavours_go_back(void);

#endif
