/* The calls of SMATRIXn that the driver makes while it runs ahead. Those for a kernel wait for the end of the
 * batch. The others are answered at once, and the answer is kept. */
#include "fortran_iface/driver/requests.h"

#include "fortran_iface/driver/evaluator.h"
#include "fortran_iface/driver/randoms.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"
#include "fortran_iface/host/state.h"

#include <string.h>

enum {
    MOST_MISSES = 8, /* after so many batches rolled back for one kernel, it evaluates each event at once */
    UNGROUPED_WINDOW = 32,
};

static size_t first_miss = MADWARP_NO_TRIAL;
static evaluator *first_to_miss;

/* Answers that were found while running ahead: a madwarp_answer, then a copy of `outputs`. */
static struct {
    madwarp_state outputs;
    char *records;
    size_t count, capacity;
} kept;

void madwarp_requests_start(void)
{
    if (madwarp_host.has_vector_loop)
        return;
    madwarp_state_add(&kept.outputs, madwarp_host_jamp2(), (madwarp_dimensions.maxflow + 1) * sizeof(double));
    madwarp_state_add(&kept.outputs, to_helicity_, MADWARP_HEL_BUFF_LENGTH);
}

/* Fortran that draws from the generator that also unweights cannot run ahead of that. */
bool madwarp_requests_are_allowed(void)
{
    return !draws_from_xran1() || madwarp_evaluator_route(madwarp_evaluators) == ROUTE_KERNEL;
}

static madwarp_ticket keep(madwarp_answer answer)
{
    const size_t size = sizeof answer + kept.outputs.size;
    if (kept.count == kept.capacity) {
        kept.capacity = 2 * kept.capacity + 1;
        kept.records = madwarp_job_resize(kept.records, kept.capacity, size);
    }
    char *record = kept.records + kept.count * size;
    memcpy(record, &answer, sizeof answer);
    madwarp_state_save(&kept.outputs, record + sizeof answer);
    return (madwarp_ticket){NULL, kept.count++};
}

bool madwarp_requests_add(int matrix, const madwarp_call *call, size_t trial, madwarp_ticket *ticket)
{
    evaluator *self = madwarp_evaluator_for(matrix);
    const route way = madwarp_evaluator_route_call(self, call);
    if (way == ROUTE_KERNEL && self->misses < MOST_MISSES) {
        *ticket = (madwarp_ticket){self, madwarp_evaluator_defer(self, call, trial)};
        return true;
    }
    /* Learning and comparing cannot be undone, so first make sure that this trial will stand. */
    const bool reversible = way == ROUTE_KERNEL || way == ROUTE_FORTRAN;
    if (reversible || madwarp_requests_evaluate() == MADWARP_NO_TRIAL)
        *ticket = keep(madwarp_evaluator_answer(way, self, call));
    return reversible;
}

size_t madwarp_requests_evaluate(void)
{
    for (int i = 0; !draws_from_xran1() && i < madwarp_host.matrix_count * MIRRORS; i++) {
        evaluator *self = &madwarp_evaluators[i];
        madwarp_queue *queue = self->queue;
        if (!queue || self->evaluated == queue->count)
            continue;
        madwarp_queue_evaluate(queue, self->evaluated, queue->count - self->evaluated);
        for (; self->evaluated < queue->count; self->evaluated++)
            if (!madwarp_queue_is_regular(queue, self->evaluated) &&
                queue->slots[self->evaluated].trial < first_miss) {
                first_miss = queue->slots[self->evaluated].trial;
                first_to_miss = self;
            }
    }
    return first_miss;
}

/* Ungrouped code draws its helicity between the unweighting draws of other events. So a few events are
 * evaluated at a time, with the numbers that they will get if each of them reaches the unweighting. The
 * number that is really drawn decides whether a result is used. */
static void evaluate_ungrouped(evaluator *self, size_t slot)
{
    madwarp_queue *queue = self->queue;
    const double random = queue->fixes_helicity ? 0 : madwarp_xran1_draw();
    if (slot < self->evaluated && queue->randoms[slot] == random)
        return;
    const size_t left = queue->count - slot, draws_an_event = to_unwgt_.twgt >= 0 ? 2 : 1;
    const size_t count = queue->fixes_helicity || left < UNGROUPED_WINDOW ? left : UNGROUPED_WINDOW;
    queue->randoms[slot] = random;
    for (size_t ahead = 1; ahead < count && !queue->fixes_helicity; ahead++)
        queue->randoms[slot + ahead] = madwarp_xran1_peek(ahead * draws_an_event - 1);
    madwarp_queue_evaluate(queue, slot, count);
    self->evaluated = slot + count;
}

madwarp_answer madwarp_requests_serve(madwarp_ticket ticket)
{
    if (!ticket.evaluator) {
        madwarp_answer answer;
        const char *record = kept.records + ticket.slot * (sizeof answer + kept.outputs.size);
        memcpy(&answer, record, sizeof answer);
        madwarp_state_restore(&kept.outputs, record + sizeof answer);
        return answer;
    }
    if (draws_from_xran1())
        evaluate_ungrouped(ticket.evaluator, ticket.slot);
    return madwarp_evaluator_deliver(ticket.evaluator, ticket.slot);
}

void madwarp_requests_clear(void)
{
    if (first_to_miss)
        first_to_miss->misses++;
    first_to_miss = NULL;
    first_miss = MADWARP_NO_TRIAL;
    kept.count = 0;
    for (int i = 0; i < madwarp_host.matrix_count * MIRRORS; i++)
        if (madwarp_evaluators[i].queue)
            madwarp_evaluators[i].evaluated = madwarp_evaluators[i].queue->count = 0;
}
