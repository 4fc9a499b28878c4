/* Decides from the kernel whether a call of SMATRIXn would add to GOODHEL. */
#include "fortran_iface/driver/helicities.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/standins.h"

#include <math.h>

bool madwarp_filter_may_skip(const madwarp_helicity_filter *filter, const madwarp_queue *queue)
{
    /* The call after the last of MAXTRIES starts the integral again. */
    return madwarp_job_uses(MADWARP_FEATURE_helicities) && queue->matrix->is_known && !to_matrix_.isum_hel &&
           *filter->ntry != madwarp_dimensions.maxtries &&
           (filter->this_ntry || queue->matrix->form != MADWARP_FORM_BY_MIRROR);
}

static void weigh(madwarp_queue *queue, const double *weights)
{
    madwarp_error error;
    if (madwarp_bridge_set_helicities(queue->bridge, queue->live, weights, &error) != 0)
        madwarp_job_fail("%s: %s", queue->matrix->name, error.message);
}

/* The sum over the helicities that are not yet live, which bounds each of them. Negative if there are none.
 */
static double sum_of_others(const madwarp_helicity_filter *filter, madwarp_queue *queue, size_t slot)
{
    double weights[queue->rows];
    bool has_others = false;
    for (size_t row = 0; row < queue->rows; row++) {
        weights[row] = filter->goodhel[row] ? 0 : queue->polarisation[row];
        has_others |= weights[row] != 0;
    }
    if (!has_others)
        return -1;
    weigh(queue, weights);
    madwarp_queue_evaluate(queue, slot, 1);
    weigh(queue, queue->polarisation);
    return fabs(queue->matrix_elements[slot]);
}

bool madwarp_filter_skip(const madwarp_helicity_filter *filter, madwarp_queue *queue, size_t slot)
{
    const double others = sum_of_others(filter, queue, slot);
    madwarp_queue_evaluate(queue, slot, 1);
    /* Half of the Fortran's threshold, so that rounding never decides. */
    const double limhel = madwarp_host_limhel(queue->matrix);
    const double total = fabs(queue->matrix_elements[slot]), bound = total * limhel / 2 / (double)queue->rows;
    /* Under a smaller threshold the Fortran's own rounding errors make a helicity live. */
    const bool adds_none = others < 0 || (limhel > 1e-20 && others <= bound);
    /* The Fortran may make exactly zero of a channel that has only rounding errors. */
    const bool has_weight = total > 0 && queue->channel_weights[slot] > 1e-14;
    if (!madwarp_queue_is_regular(queue, slot) || !(has_weight && adds_none))
        return false;
    ++*filter->ntry;
    if (filter->this_ntry)
        ++*filter->this_ntry;
    madwarp_standin_served(MADWARP_FEATURE_helicities);
    return true;
}
