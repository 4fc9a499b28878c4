#include "fortran_iface/host/flavours.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <string.h>

static struct {
    char *start;
    size_t column_size, graph_count, column_count;
    bool *is_kept;
    size_t *kept, kept_count; /* columns, in the order of their copies */
    char *copies;
} table;

void madwarp_flavours_take_over(madwarp_state *state)
{
    const madwarp_host_block *block = madwarp_host_block_find("cl_val"),
                             *graphs = madwarp_host_block_find("res_map");
    if (!block || !graphs || madwarp_host.is_trusted || madwarp_host.release > MADWARP_RELEASE_3_6)
        return;
    const size_t column_size = madwarp_dimensions.n_max_cl * sizeof(int),
                 graph_count = graphs->size / column_size;
    const size_t column_count = graph_count * madwarp_dimensions.maxsproc;
    /* It lies between IGRAPHS(0:graphs) and one LOGICAL, which may be padded. */
    char *start = (char *)(madwarp_host_igraphs() + 1 + graph_count);
    const size_t rest = block->size - (size_t)(start - (char *)block->address) - column_count * column_size;
    if (rest < sizeof(int) || rest > 2 * sizeof(double) ||
        !madwarp_state_leave_out(state, start, column_count * column_size))
        return;
    table =
        (__typeof__(table)){.start = start,
                            .column_size = column_size,
                            .graph_count = graph_count,
                            .column_count = column_count,
                            .is_kept = memset(madwarp_job_resize(table.is_kept, column_count, sizeof(bool)),
                                              0, column_count * sizeof(bool)),
                            .kept = madwarp_job_resize(table.kept, column_count, sizeof *table.kept),
                            .copies = madwarp_job_resize(table.copies, column_count, column_size)};
}

void madwarp_flavours_mark(void)
{
    while (table.kept_count > 0)
        table.is_kept[table.kept[--table.kept_count]] = false;
}

/* Without clustering the graph can be 0. Stock then writes just ahead of the column, and so does the count
 * here: in the first subprocess that is outside the table, and still in the state. */
void madwarp_flavours_keep(int graph)
{
    const size_t column = (size_t)(to_mirror_.iproc - 1) * table.graph_count + (size_t)graph - 1;
    if (column >= table.column_count || table.is_kept[column])
        return;
    memcpy(table.copies + table.kept_count * table.column_size, table.start + column * table.column_size,
           table.column_size);
    table.is_kept[column] = true;
    table.kept[table.kept_count++] = column;
}

void madwarp_flavours_go_back(void)
{
    for (size_t i = 0; i < table.kept_count; i++)
        memcpy(table.start + table.kept[i] * table.column_size, table.copies + i * table.column_size,
               table.column_size);
}
