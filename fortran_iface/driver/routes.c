#include "fortran_iface/driver/routes.h"

#include "base/counters.h"
#include "fortran_iface/host/job.h"
#include "fortran_iface/host/randoms.h"

#include <math.h>

/* The random number by which SMATRIXn would choose this call's helicity, without using it up. */
static double peek_random(const madwarp_evaluator *self, const madwarp_call *call)
{
    switch (self->set->helicity_source) {
    case MADWARP_HELICITY_FROM_RANMAR:
        return madwarp_ranmar_peek();
    case MADWARP_HELICITY_FROM_XRAN1:
        return madwarp_xran1_peek(0);
    default:
        return *call->helicity_random;
    }
}

/* The same number, used up as SMATRIXn would. */
static double draw_random(const madwarp_evaluator *self, const madwarp_call *call)
{
    switch (self->set->helicity_source) {
    case MADWARP_HELICITY_FROM_RANMAR:
        return self->queue->fixes_helicity ? 0 : madwarp_ranmar_draw();
    case MADWARP_HELICITY_FROM_XRAN1:
        return self->queue->fixes_helicity ? 0 : madwarp_xran1_draw();
    default:
        return *call->helicity_random;
    }
}

static bool draws_from_xran1(const madwarp_evaluator *self)
{
    return self->set->helicity_source == MADWARP_HELICITY_FROM_XRAN1;
}

/* The results stay readable until the next event is added. */
static size_t evaluate_alone(madwarp_evaluator *self, const madwarp_call *call, double random,
                             madwarp_summed summed)
{
    const size_t slot = madwarp_evaluator_enqueue(self, call, random, summed);
    madwarp_queue_evaluate(self->queue, slot, 1);
    madwarp_queue_drop_last(self->queue);
    return slot;
}

static madwarp_answer ask_fortran(madwarp_evaluator *self, const madwarp_call *call)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_MATRIX);
    self->matrix->stock(call);
    madwarp_phase_leave(outer);
    self->set->in_fortran++;
    return (madwarp_answer){*call->answer, call->helicity ? *call->helicity : 0,
                            call->colour ? *call->colour : 0};
}

/* The first call of SMATRIX seeds XRAN1 afresh, so that number is known only once the Fortran has drawn it.
 */
static madwarp_answer compare(madwarp_evaluator *self, const madwarp_call *call, madwarp_summed summed)
{
    const double foreseen = draws_from_xran1(self) ? 0 : peek_random(self, call);
    const madwarp_answer answer = ask_fortran(self, call);
    if (isfinite(answer.value) && madwarp_evaluator_has_kernel(self)) {
        const double random = draws_from_xran1(self) ? madwarp_xran1_last() : foreseen;
        madwarp_evaluator_compare(self, call, evaluate_alone(self, call, random, summed), answer, summed);
    }
    return answer;
}

madwarp_answer madwarp_route_deliver(const madwarp_evaluator *self, size_t slot)
{
    /* Grouped code gets such a point back, and decides in its own Fortran. Ungrouped code would stop. */
    if (self->queue->channel_weights[slot] == MADWARP_NO_CHANNEL_WEIGHT &&
        self->queue->matrix_elements[slot] != 0)
        madwarp_job_fail(
            "%s: every channel's weight is zero at a point where the matrix element is not: try nhel=0",
            self->matrix->name);
    self->set->on_kernels++;
    return madwarp_queue_deliver(self->queue, slot);
}

/* Code that draws from XRAN1 does so whatever the result, so the kernel's result always serves. */
static madwarp_answer ask_kernel(madwarp_evaluator *self, const madwarp_call *call)
{
    if (draws_from_xran1(self))
        return madwarp_route_deliver(self,
                                     evaluate_alone(self, call, draw_random(self, call), MADWARP_SUM_LIVE));
    const size_t slot = evaluate_alone(self, call, peek_random(self, call), MADWARP_SUM_LIVE);
    if (!madwarp_queue_is_regular(self->queue, slot))
        return ask_fortran(self, call);
    draw_random(self, call);
    return madwarp_route_deliver(self, slot);
}

/* The kernel answers a call that would teach the Fortran nothing, once all but one of the points that must
 * agree have done so. The last of those is left for the sum over the live helicities. */
static madwarp_answer learn(madwarp_evaluator *self, const madwarp_call *call)
{
    self->learning_calls++;
    self->set->goodhel_version++;
    if (!madwarp_evaluator_has_kernel(self))
        return ask_fortran(self, call);
    const madwarp_helicity_filter filter = madwarp_evaluator_filter(self);
    if (!madwarp_filter_may_skip(&filter, self->queue))
        return ask_fortran(self, call);
    if (!madwarp_evaluator_is_nearly_confirmed(self))
        return compare(self, call, MADWARP_SUM_ALL);

    const size_t slot = madwarp_evaluator_enqueue(self, call, peek_random(self, call), MADWARP_SUM_ALL);
    const bool is_skipped = madwarp_filter_skip(&filter, self->queue, slot);
    madwarp_queue_drop_last(self->queue);
    if (!is_skipped)
        return ask_fortran(self, call);
    draw_random(self, call);
    return madwarp_route_deliver(self, slot);
}

madwarp_answer madwarp_route_follow(madwarp_route route, madwarp_evaluator *self, const madwarp_call *call)
{
    switch (route) {
    case MADWARP_ROUTE_LEARNING:
        return learn(self, call);
    case MADWARP_ROUTE_COMPARING:
        return compare(self, call, MADWARP_SUM_LIVE);
    case MADWARP_ROUTE_KERNEL:
        return ask_kernel(self, call);
    default:
        return ask_fortran(self, call);
    }
}

size_t madwarp_route_defer(madwarp_evaluator *self, const madwarp_call *call)
{
    const double random = draws_from_xran1(self) ? 0 : draw_random(self, call);
    return madwarp_evaluator_enqueue(self, call, random, MADWARP_SUM_LIVE);
}

void madwarp_route_draw_late(madwarp_evaluator *self, size_t slot, size_t window, size_t stride)
{
    madwarp_queue *queue = self->queue;
    const double random = queue->fixes_helicity ? 0 : madwarp_xran1_draw();
    if (slot < queue->evaluated && queue->randoms[slot] == random)
        return;
    const size_t left = queue->count - slot, count = queue->fixes_helicity || left < window ? left : window;
    queue->randoms[slot] = random;
    for (size_t ahead = 1; ahead < count && !queue->fixes_helicity; ahead++)
        queue->randoms[slot + ahead] = madwarp_xran1_peek(ahead * stride - 1);
    madwarp_queue_evaluate(queue, slot, count);
    queue->evaluated = slot + count;
}
