#include "fortran_iface/host/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The reserve has room for a usual batch, the schedules, and the candidate and selected events. */
enum { HUGE_PAGE = 2 << 20, LARGEST_BLOCK = 5 * HUGE_PAGE, RESERVE = 12 * HUGE_PAGE };

void madwarp_heap_reserve(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TOP_PAD, RESERVE);
    /* The heap has no room for this block yet, so it grows by the block and the reserve. */
    void *start = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
    (void)madvise(start, RESERVE, MADV_HUGEPAGE);
    free(start);
}
