#include "fortran_iface/host/heap.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The reserve has room for a PDF's file, a usual batch, the schedules, and the candidate and selected events.
 */
enum { HUGE_PAGE = 2 << 20, LARGEST_BLOCK = 5 * HUGE_PAGE, RESERVE = 12 * HUGE_PAGE };

static bool is_unlimited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

void madwarp_heap_reserve(void)
{
    static bool is_reserved;
    /* Such limits count the reserve even where it is not used. */
    if (is_reserved || !is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA))
        return;
    is_reserved = true;
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TOP_PAD, RESERVE);
    /* The heap has no room for this block yet, so it grows by the block and the reserve. */
    void *start = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
    (void)madvise(start, RESERVE, MADV_HUGEPAGE);
    free(start);
}
