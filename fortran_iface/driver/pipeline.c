#include "fortran_iface/driver/pipeline.h"

#include "bridge/measure.h"
#include "fortran_iface/driver/entries.h"
#include "fortran_iface/driver/routes.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/state.h"

#include <stdlib.h>

enum {
    MOST_ROLLBACKS = 8, /* after so many for one kernel, it evaluates each event at once */
    XRAN1_WINDOW = 32,  /* events that are evaluated together on guessed numbers of XRAN1 */
};

/* The answer to a request that was not queued. */
typedef struct kept_answer {
    madwarp_answer answer;
    char outputs[];
} kept_answer;

struct madwarp_pipeline {
    madwarp_evaluator_set evaluators;
    const madwarp_queue *first_queue; /* whose backend stands for all */
    long warp_batches, warp_events;

    madwarp_state outputs; /* what SMATRIXn leaves in COMMON for the event's record */
    madwarp_entries kept;
    size_t void_from; /* the first trial that must be rolled back */
    madwarp_evaluator *cause_of_rollback;
};

madwarp_pipeline *madwarp_pipeline_open(void)
{
    madwarp_pipeline *self = madwarp_job_resize(NULL, 1, sizeof *self);
    *self = (madwarp_pipeline){.void_from = MADWARP_NO_TRIAL};
    self->first_queue = madwarp_evaluators_open(&self->evaluators);
    if (!madwarp_host_release()->returns_choices) {
        madwarp_state_add(&self->outputs, madwarp_host_jamp2(),
                          (madwarp_dimensions.maxflow + 1) * sizeof(double));
        madwarp_state_add(&self->outputs, to_helicity_, MADWARP_HEL_BUFF_LENGTH);
    }
    self->kept = madwarp_entries_of_size(sizeof(kept_answer) + self->outputs.size);
    return self;
}

void madwarp_pipeline_close(madwarp_pipeline *self)
{
    madwarp_evaluators_close(&self->evaluators);
    madwarp_state_clear(&self->outputs);
    free(self->kept.bytes);
    free(self);
}

madwarp_pipeline_summary madwarp_pipeline_summarise(const madwarp_pipeline *self)
{
    const madwarp_queue *first = self->first_queue;
    return (madwarp_pipeline_summary){.backend = first ? madwarp_bridge_backend(first->bridge) : "fortran",
                                      .lanes = first ? first->lanes : 1,
                                      .on_kernels = self->evaluators.on_kernels,
                                      .in_fortran = self->evaluators.in_fortran,
                                      .warp_batches = self->warp_batches,
                                      .warp_events = self->warp_events};
}

static bool draws_from_xran1(const madwarp_pipeline *self)
{
    return self->evaluators.helicity_source == MADWARP_HELICITY_FROM_XRAN1;
}

static void hand_over(madwarp_answer answer, const madwarp_call *call)
{
    *call->answer = answer.value;
    if (madwarp_host_release()->returns_choices) {
        *call->helicity = answer.helicity;
        *call->colour = answer.colour;
    }
}

void madwarp_pipeline_answer(madwarp_pipeline *self, int matrix, const madwarp_call *call)
{
    madwarp_evaluator *evaluator = madwarp_evaluator_for(&self->evaluators, matrix);
    hand_over(madwarp_route_follow(madwarp_evaluator_route(evaluator, call), evaluator, call), call);
}

static madwarp_call call_for_event(const madwarp_call *first, int event, int *ivec)
{
    *ivec = event + 1;
    return (madwarp_call){first->momenta + (size_t)event * 4 * madwarp_dimensions.nexternal,
                          first->answer + event,
                          first->helicity_random + event,
                          first->colour_random + event,
                          first->channel + event,
                          ivec,
                          first->helicity + event,
                          first->colour + event};
}

/* Nothing else draws from XRAN1 inside SMATRIXn_MULTI, so its events get consecutive numbers. */
static madwarp_answer answer_in_warp(const madwarp_pipeline *self, madwarp_evaluator *evaluator,
                                     const madwarp_call *call, size_t slot)
{
    if (!draws_from_xran1(self) && !madwarp_queue_is_regular(evaluator->queue, slot))
        return madwarp_route_follow(MADWARP_ROUTE_FORTRAN, evaluator, call);
    const madwarp_route route = madwarp_evaluator_route(evaluator, call);
    if (route != MADWARP_ROUTE_KERNEL)
        return madwarp_route_follow(route, evaluator, call);
    if (draws_from_xran1(self))
        madwarp_route_draw_late(evaluator, slot, evaluator->queue->count, 1);
    return madwarp_route_deliver(evaluator, slot);
}

/* Once the kernel may answer one event of madevent's own loop, it evaluates all the rest. */
void madwarp_pipeline_answer_warps(madwarp_pipeline *self, int matrix, const madwarp_call *first, int count)
{
    madwarp_evaluator *evaluator = madwarp_evaluator_for(&self->evaluators, matrix);
    int start = 0, ivec;
    for (; start < count && madwarp_evaluator_state(evaluator) != MADWARP_ROUTE_KERNEL; start++) {
        const madwarp_call call = call_for_event(first, start, &ivec);
        madwarp_pipeline_answer(self, matrix, &call);
    }
    if (start == count)
        return;
    for (int event = start; event < count; event++) {
        const madwarp_call call = call_for_event(first, event, &ivec);
        madwarp_route_defer(evaluator, &call);
    }
    if (!draws_from_xran1(self))
        madwarp_queue_evaluate(evaluator->queue, 0, evaluator->queue->count);
    for (int event = start; event < count; event++) {
        const madwarp_call call = call_for_event(first, event, &ivec);
        hand_over(answer_in_warp(self, evaluator, &call, (size_t)(event - start)), &call);
    }
    madwarp_queue_clear(evaluator->queue);
    self->warp_batches++;
    self->warp_events += count - start;
}

/* Fortran that draws from XRAN1 cannot run ahead of the unweighting, which draws from it too. Such code is
 * ungrouped, and so has one evaluator in use. */
bool madwarp_pipeline_takes_requests(const madwarp_pipeline *self)
{
    return !draws_from_xran1(self) ||
           madwarp_evaluator_state(&self->evaluators.members[0]) == MADWARP_ROUTE_KERNEL;
}

static madwarp_ticket keep(madwarp_pipeline *self, madwarp_evaluator *evaluator, madwarp_answer answer)
{
    kept_answer *entry = madwarp_entries_spare(&self->kept);
    entry->answer = answer;
    madwarp_state_save(&self->outputs, entry->outputs);
    return (madwarp_ticket){MADWARP_TICKET_ANSWERED, evaluator, self->kept.count++};
}

bool madwarp_pipeline_request(madwarp_pipeline *self, int matrix, const madwarp_call *call, size_t trial,
                              madwarp_ticket *ticket)
{
    madwarp_evaluator *evaluator = madwarp_evaluator_for(&self->evaluators, matrix);
    const madwarp_route route = madwarp_evaluator_route(evaluator, call);
    if (route == MADWARP_ROUTE_KERNEL && evaluator->rollbacks < MOST_ROLLBACKS) {
        *ticket = (madwarp_ticket){MADWARP_TICKET_QUEUED, evaluator, madwarp_route_defer(evaluator, call)};
        evaluator->queue->slots[ticket->place].trial = trial;
        return true;
    }
    /* Learning and comparing cannot be undone, so first make sure that this trial will stand. */
    const bool is_reversible = route == MADWARP_ROUTE_KERNEL || route == MADWARP_ROUTE_FORTRAN;
    if (is_reversible || madwarp_pipeline_evaluate(self) == MADWARP_NO_TRIAL)
        *ticket = keep(self, evaluator, madwarp_route_follow(route, evaluator, call));
    return is_reversible;
}

void madwarp_pipeline_expect(madwarp_pipeline *self, size_t events, double other_flops)
{
    if (self->first_queue)
        madwarp_bridge_expect_flops(self->first_queue->bridge, other_flops);
    for (int i = 0; i < self->evaluators.count; i++)
        if (self->evaluators.members[i].queue)
            madwarp_bridge_expect(self->evaluators.members[i].queue->bridge, events);
}

static void evaluate_queue(madwarp_pipeline *self, madwarp_evaluator *evaluator)
{
    madwarp_queue *queue = evaluator->queue;
    if (!queue || queue->evaluated == queue->count)
        return;
    madwarp_queue_evaluate(queue, queue->evaluated, queue->count - queue->evaluated);
    for (; queue->evaluated < queue->count; queue->evaluated++)
        if (!madwarp_queue_is_regular(queue, queue->evaluated) &&
            queue->slots[queue->evaluated].trial < self->void_from) {
            self->void_from = queue->slots[queue->evaluated].trial;
            self->cause_of_rollback = evaluator;
        }
}

/* Events that wait for their number of XRAN1 are evaluated only as they are served. */
size_t madwarp_pipeline_evaluate(madwarp_pipeline *self)
{
    for (int i = 0; !draws_from_xran1(self) && i < self->evaluators.count; i++)
        evaluate_queue(self, &self->evaluators.members[i]);
    return self->void_from;
}

madwarp_answer madwarp_pipeline_serve(madwarp_pipeline *self, madwarp_ticket ticket)
{
    if (ticket.state == MADWARP_TICKET_ANSWERED) {
        const kept_answer *entry = madwarp_entries_at(&self->kept, ticket.place);
        madwarp_state_restore(&self->outputs, entry->outputs);
        return entry->answer;
    }
    /* The guess is that every event reaches UNWGT, which takes a number too while TWGT is not negative. */
    if (draws_from_xran1(self))
        madwarp_route_draw_late(ticket.evaluator, ticket.place, XRAN1_WINDOW, to_unwgt_.twgt >= 0 ? 2 : 1);
    return madwarp_route_deliver(ticket.evaluator, ticket.place);
}

void madwarp_pipeline_clear(madwarp_pipeline *self)
{
    if (self->cause_of_rollback)
        self->cause_of_rollback->rollbacks++;
    self->cause_of_rollback = NULL;
    self->void_from = MADWARP_NO_TRIAL;
    self->kept.count = 0;
    for (int i = 0; i < self->evaluators.count; i++)
        if (self->evaluators.members[i].queue)
            madwarp_queue_clear(self->evaluators.members[i].queue);
}
