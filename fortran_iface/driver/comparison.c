#include "fortran_iface/driver/comparison.h"

#include "base/error.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <float.h>
#include <math.h>

enum { MARGIN = 100 }; /* rounding errors may be so many times their estimate */

static double epsilon_of_job(void)
{
    return madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_PRECISION, "double") ? DBL_EPSILON
                                                                                        : FLT_EPSILON;
}

static bool has_same_colour_weights(const madwarp_queue *queue, size_t slot, double tolerance)
{
    const double *jamp2 = madwarp_host_jamp2(), *weights = queue->colour_weights + slot * queue->flows;
    if (jamp2[0] != (double)queue->flows)
        return false;
    double total = 0, deviation = 0;
    for (size_t flow = 0; flow < queue->flows; flow++) {
        total += fabs(jamp2[flow + 1]);
        deviation += fabs(jamp2[flow + 1] - weights[flow]);
    }
    return deviation <= tolerance * total;
}

/* The tolerances are far above rounding, even where gauge cancellations magnify it, and below any fault of
 * the kind that this is to catch: a kernel built from other source than the Fortran that is linked. */
static bool agrees(const madwarp_queue *queue, size_t slot, madwarp_answer fortran, madwarp_error *difference)
{
    const bool is_double = madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_PRECISION, "double");
    const double tolerance = is_double ? 1e-6 : 1e-2, ours = madwarp_queue_value(queue, slot);
    if (!(fabs(fabs(ours) - fabs(fortran.value)) <= tolerance * fabs(fortran.value)))
        return !madwarp_error_set(difference, "its kernel gave %.12g where the Fortran gave %.12g", ours,
                                  fortran.value);
    if (fortran.value == 0)
        return true;
    if (!madwarp_host_release()->returns_choices && !has_same_colour_weights(queue, slot, tolerance))
        return !madwarp_error_set(difference, "its kernel's colour weights are not the Fortran's");
    /* In the other precisions, rounding moves a draw to the next helicity too often. */
    if (is_double && (ours * fortran.value < 0 || !madwarp_queue_has_choices(queue, slot, fortran)))
        return !madwarp_error_set(difference,
                                  "its kernel chose another helicity, colour or sign than the Fortran");
    return true;
}

/* The size of the rounding errors shows in how far the result moves when the momenta change in their last
 * digits. A kernel may also cancel exactly what the Fortran does not: the colour flows give the scale then.
 */
static bool cancels(madwarp_queue *queue, size_t slot, madwarp_answer fortran)
{
    enum { NUDGES = 4 };
    const double epsilon = epsilon_of_job(), ours = fabs(madwarp_queue_value(queue, slot));
    double terms = 0, move = 0;
    for (size_t flow = 0; flow < queue->flows; flow++)
        terms += fabs(queue->colour_weights[slot * queue->flows + flow]);
    terms *= fabs(queue->channel_weights[slot] * queue->slots[slot].jacobian);
    for (int nudge = 0; nudge < NUDGES; nudge++) {
        for (size_t i = 0; i < 4 * queue->legs; i++)
            queue->momenta[slot * 4 * queue->legs + i] *= 1 + 3 * epsilon;
        madwarp_queue_evaluate(queue, slot, 1);
        move = fmax(move, fabs(fabs(madwarp_queue_value(queue, slot)) - ours));
    }
    return ours <= MARGIN * fmax(move, epsilon * terms) &&
           fabs(fortran.value) <= MARGIN * fmax(move, DBL_EPSILON * terms);
}

/* If not, the slot is left with the sum over helicities, which is what cancels() must then judge. */
bool madwarp_slot_vanishes(madwarp_queue *queue, size_t slot, madwarp_answer fortran)
{
    const bool is_single = madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_PRECISION, "single");
    const double negligible = is_single ? 1e-10 : 1e-20, ours = madwarp_queue_value(queue, slot);
    if (queue->fixes_helicity && cancels(queue, slot, fortran))
        return true;
    const int channel = queue->channels[slot];
    queue->fixed_helicities[slot] = queue->channels[slot] = 0;
    madwarp_queue_evaluate(queue, slot, 1);
    const double both = fabs(ours) + fabs(fortran.value), whole = fabs(madwarp_queue_value(queue, slot));
    if (queue->fixes_helicity)
        return both <= negligible * whole;
    /* A kernel squares a diagram by Gram matrices. So one that vanishes leaves a square of the order of
     * epsilon, where a squared amplitude would leave epsilon squared. */
    queue->channels[slot] = channel;
    madwarp_queue_evaluate(queue, slot, 1);
    return both <= MARGIN * epsilon_of_job() * whole;
}

madwarp_comparison madwarp_slot_compare(madwarp_queue *queue, size_t slot, madwarp_answer fortran,
                                        madwarp_error *difference)
{
    if (agrees(queue, slot, fortran, difference))
        return fortran.value != 0 ? MADWARP_BOTH_AGREE : MADWARP_BOTH_VANISH;
    if (madwarp_slot_vanishes(queue, slot, fortran))
        return MADWARP_BOTH_VANISH;
    return cancels(queue, slot, fortran) ? MADWARP_BOTH_CANCEL : MADWARP_BOTH_DIFFER;
}
