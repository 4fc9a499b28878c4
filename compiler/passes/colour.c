/* Arranges the colour sum. A Walsh-Hadamard transform over each orbit of the matrix's symmetries leaves flows
 * of different parities uncoupled, so k symmetries divide the work by 2^k. The matrix is transformed exactly
 * and only what then vanishes is dropped: a wrong symmetry would cost time, not accuracy. */
#include "compiler/passes/passes.h"

#include <stdlib.h>

/* With fewer flows the transform costs more than it saves. */
enum { FEWEST_BLOCKED_FLOWS = 4 };

/* The matrix for the sum and the difference of two flows, in their place. */
static void butterfly(double *matrix, gsize size, guint first, guint second)
{
    for (int side = 0; side < 2; side++) {
        gsize along = side ? size : 1, across = side ? 1 : size;
        for (gsize i = 0; i < size; i++) {
            double *a = &matrix[first * across + i * along], *b = &matrix[second * across + i * along];
            double sum = *a + *b;
            *b = (*a - *b) / 2;
            *a = sum / 2;
        }
    }
}

static void transform_orbits(workspace *space, const GPtrArray *symmetries, double *matrix, guint size,
                             colour_sum *result)
{
    gboolean *reached = WORKSPACE_NEW(space, gboolean, size);
    for (guint start = 0; start < size; start++) {
        if (reached[start])
            continue;
        guint orbit[PLAN_LARGEST_ORBIT], length = 1;
        reached[orbit[0] = start] = TRUE;
        for (guint i = 0; i < symmetries->len; i++) {
            const int *images = symmetries->pdata[i];
            if (reached[images[start]])
                continue;
            for (guint j = 0; j < length; j++)
                reached[orbit[length + j] = images[orbit[j]]] = TRUE;
            length *= 2;
        }
        for (guint step = 1; step < length; step *= 2)
            for (guint j = 0; j < length; j++)
                if (!(j & step))
                    butterfly(matrix, size, orbit[j], orbit[j + step]);
        g_array_append_vals(result->orbits, &(plan_range){result->orbit_flows->len, length}, 1);
        g_array_append_vals(result->orbit_flows, orbit, length);
    }
}

static void drop_rounding(double *matrix, gsize size)
{
    double largest = 0;
    for (gsize i = 0; i < size * size; i++)
        largest = MAX(largest, fabs(matrix[i]));
    for (gsize i = 0; i < size * size; i++)
        matrix[i] = fabs(matrix[i]) > 1e-15 * largest ? matrix[i] : 0;
}

static int compare_flows(const void *left, const void *right)
{
    guint a = *(const guint *)left, b = *(const guint *)right;
    return (a > b) - (a < b);
}

/* Lists the flows block by block, and each block in rising order. */
static guint *order_flows(workspace *space, const double *matrix, gsize size)
{
    guint *order = WORKSPACE_NEW(space, guint, size), count = 0;
    gboolean *listed = WORKSPACE_NEW(space, gboolean, size);
    for (guint start = 0, next = 0; start < size; start++) {
        guint first = count;
        if (!listed[start])
            listed[order[count++] = start] = TRUE;
        for (; next < count; next++)
            for (guint flow = 0; flow < size; flow++)
                if (!listed[flow] && matrix[order[next] * size + flow] != 0)
                    listed[order[count++] = flow] = TRUE;
        qsort(order + first, count - first, sizeof *order, compare_flows);
    }
    return order;
}

static colour_sum arrange_colour_sum(const intermediate *self, gboolean in_blocks)
{
    workspace *space = self->process->space;
    gsize size = self->basis.flows->len;
    colour_sum result = {workspace_array(space, sizeof(guint32)), workspace_array(space, sizeof(plan_range)),
                         workspace_array(space, sizeof(colour_entry))};
    double *matrix = workspace_copy(space, self->basis.matrix, size * size * sizeof(double));
    const GPtrArray *symmetries = in_blocks && size >= FEWEST_BLOCKED_FLOWS
                                      ? find_colour_symmetries(space, matrix, size)
                                      : workspace_list(space);
    transform_orbits(space, symmetries, matrix, size, &result);
    if (symmetries->len)
        drop_rounding(matrix, size);
    const guint *order = order_flows(space, matrix, size);
    for (gsize i = 0; i < size; i++)
        for (gsize j = i; j < size; j++) {
            colour_entry entry = {order[i], order[j], matrix[order[i] * size + order[j]] * (i == j ? 1 : 2)};
            if (entry.weight != 0)
                g_array_append_val(result.entries, entry);
        }
    return result;
}

void sum_colours_in_blocks(intermediate *self)
{
    self->colours = arrange_colour_sum(self, TRUE);
}

void sum_colours_as_written(intermediate *self)
{
    self->colours = arrange_colour_sum(self, FALSE);
}
