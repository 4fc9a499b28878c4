/* The job's heap. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_HEAP_H
#define MADWARP_FORTRAN_IFACE_HOST_HEAP_H

/* Most jobs of a gridpack are so short that page faults take a tenth of their time. This keeps the heap's
 * first megabytes in the job, and asks for huge pages there. A system that refuses is only slower. Later
 * calls do nothing. */
void madwarp_heap_reserve(void);

#endif
