/* Stands in for SMATRIXn: decides for each call whether the kernel or the Fortran answers it. That depends
 * only on the calls before it, so it is the same at every batch size. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_MATRIX_H
#define MADWARP_FORTRAN_IFACE_DRIVER_MATRIX_H

#include "fortran_iface/host/host.h"

typedef struct madwarp_matrix_summary {
    const char *backend; /* "fortran" if no subprocess has a kernel */
    long lanes;
    long on_kernels, in_fortran;    /* answers given so far */
    long warp_batches, warp_events; /* those that came through SMATRIXn_MULTI */
} madwarp_matrix_summary;

/* Reports each fallback that is known at the start of the job. */
void madwarp_matrix_start(void);

/* Closes the kernels, so that no thread is still opening a GPU when the program ends. */
void madwarp_matrix_stop(void);
const madwarp_matrix_summary *madwarp_matrix_summarise(void);

/* Does what SMATRIXn does. */
void madwarp_matrix_now(int matrix, const madwarp_call *call);

#endif
