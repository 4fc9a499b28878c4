/* Linked into a madevent with --wrap=madwarp_flavours_mark. At each batch it takes back the one before, and
 * says whether that has restored all of IPDGCL. */
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/flavours.h"
#include "fortran_iface/host/job.h"

#include <stdio.h>
#include <string.h>

void mark(void) __asm__("__real_madwarp_flavours_mark");
void check_and_mark(void) __asm__("__wrap_madwarp_flavours_mark");

void check_and_mark(void)
{
    static char *marked, *present;
    const size_t graphs_size = madwarp_host_block_find("res_map")->size,
                 size = graphs_size * madwarp_dimensions.maxsproc;
    int *table = madwarp_host_igraphs() + 1 + graphs_size / sizeof(int) / madwarp_dimensions.n_max_cl;
    if (marked) {
        memcpy(present, table, size);
        madwarp_flavours_go_back();
        printf("flavours: %s, %s\n", memcmp(present, marked, size) != 0 ? "changed" : "unchanged",
               memcmp(table, marked, size) != 0 ? "lost" : "restored");
        memcpy(table, present, size);
    }
    present = madwarp_job_resize(present, 1, size);
    marked = memcpy(madwarp_job_resize(marked, 1, size), table, size);
    mark();
}
