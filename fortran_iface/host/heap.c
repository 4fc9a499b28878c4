#include "fortran_iface/host/heap.h"

#include "fortran_iface/host/job.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The reserve has room for a PDF's file, a usual batch, the schedules, and the candidate and selected events.
 */
enum {
    HUGE_PAGE = 2 << 20,
    FIRST_BLOCK = HUGE_PAGE / 4,
    LARGEST_BLOCK = 5 * HUGE_PAGE,
    RESERVE = 16 * HUGE_PAGE
};

static bool is_unlimited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

void madwarp_heap_reserve(void)
{
    /* It takes up the heap as far as the first huge page, and is never used. */
    static char *filler;
    /* Such limits count the reserve even where it is not used. */
    if (filler || !is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA))
        return;
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TOP_PAD, RESERVE);
    /* The heap has no room for this block yet, so it grows by the block and the reserve. malloc() writes just
     * behind the block, and a page that has been touched cannot be huge. */
    filler = madwarp_job_resize(NULL, 1, FIRST_BLOCK);
    const size_t size = FIRST_BLOCK + HUGE_PAGE - (uintptr_t)(filler + FIRST_BLOCK) % HUGE_PAGE;
    (void)madvise(filler + size, RESERVE - HUGE_PAGE, MADV_HUGEPAGE);
    filler = madwarp_job_resize(filler, 1, size);
}
