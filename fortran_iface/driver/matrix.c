/* Stands in for SMATRIXn: decides for each call whether the kernel or the Fortran answers it.
 *
 * Unrecycled Fortran learns its live helicities from its first calls, so it answers those, but for the ones
 * that the `helicities` stand-in takes. The next few calls are answered by the Fortran and compared with the
 * kernel, and so are those in each channel until one has weight. Then the kernel answers alone. */
#include "fortran_iface/driver/matrix.h"

#include "base/counters.h"
#include "fortran_iface/driver/comparison.h"
#include "fortran_iface/driver/evaluator.h"
#include "fortran_iface/driver/helicities.h"
#include "fortran_iface/driver/randoms.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    OWN_LEARNING_CALLS = 10, /* a grouped SMATRIXn sums every helicity this often for each mirror */
    /* Three points must agree, or many if SMATRIXn is not a known one. A picked helicity that vanishes shows
     * little, and earns less. */
    CREDIT_FOR_POINT = 32,
    CREDIT_FOR_ZERO = 1,
    CREDIT_NEEDED = 3 * CREDIT_FOR_POINT,
    CREDIT_NEEDED_IF_UNKNOWN = 100 * CREDIT_FOR_POINT,
    MOST_ZEROS = 100, /* so many compared points in a row show that a channel vanishes */
};

evaluator *madwarp_evaluators;
static madwarp_matrix_summary summary = {.backend = "fortran", .lanes = 1};
static const madwarp_queue *first_queue;
static long goodhel_version = 1;
static bool helicity_grid_ready;

evaluator *madwarp_evaluator_for(int matrix)
{
    const bool by_mirror = madwarp_host.matrices[matrix].form == MADWARP_FORM_BY_MIRROR;
    return &madwarp_evaluators[matrix * MIRRORS + (by_mirror ? to_mirror_.imirror - 1 : 0)];
}

static void leave_to_fortran(evaluator *self)
{
    evaluator *mirrors = self - self->mirror;
    for (int mirror = 0; mirror < MIRRORS; mirror++)
        mirrors[mirror].stays_in_fortran = true;
}

static void fall_back(evaluator *self, const char *reason)
{
    if (madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_FALLBACK, "error"))
        madwarp_job_fail("%s would stay in Fortran, and madwarp_fallback is error: %s", self->matrix->name,
                         reason);
    madwarp_job_warn(MADWARP_REMARK_FALLBACK, "%s stays in Fortran: %s", self->matrix->name, reason);
    leave_to_fortran(self);
}

/* madevent takes one path for a result that is rounding noise, and another for a zero. It draws a helicity
 * for the first only, and DiscreteSampler stops the job if noise follows the zeros that it learnt from. So
 * only the Fortran's own noise will do. That is no fault of the kernel's. */
static void leave_noise_to_fortran(evaluator *self, const char *reason)
{
    madwarp_job_remark(MADWARP_REMARK_STOCK,
                       "%s: %s, so the Fortran supplies the rounding errors that are left",
                       self->matrix->name, reason);
    leave_to_fortran(self);
}

static bool open_queue(evaluator *self)
{
    madwarp_error reason;
    if (!self->queue && !(self->queue = madwarp_queue_open(self->matrix, &reason)))
        fall_back(self, reason.message);
    return self->queue;
}

static const char *obstacle(const madwarp_host_matrix *matrix)
{
    if (!matrix->process)
        return matrix->refusal;
    if (!to_matrix_.multi_channel || to_determine_zero_hel_)
        return "the job runs without multichannel weights";
    if (matrix->form != MADWARP_FORM_RECYCLED && to_matrix_.isum_hel != 0 && to_matrix_.isum_hel != 1)
        return "nhel is neither 0 nor 1";
    return NULL;
}

void madwarp_matrix_start(void)
{
    const bool wanted = !madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_BACKEND, "fortran");
    const int count = madwarp_host.matrix_count * MIRRORS;
    madwarp_evaluators = madwarp_job_resize(NULL, count, sizeof *madwarp_evaluators);
    for (int i = 0; i < count; i++)
        madwarp_evaluators[i] = (evaluator){.matrix = &madwarp_host.matrices[i / MIRRORS],
                                            .mirror = i % MIRRORS,
                                            .stays_in_fortran = !wanted};

    for (evaluator *self = madwarp_evaluators; wanted && self < madwarp_evaluators + count; self += MIRRORS)
        if (obstacle(self->matrix))
            fall_back(self, obstacle(self->matrix));
        else if (!first_queue && open_queue(self))
            first_queue = self->queue;
    if (first_queue)
        summary.lanes = madwarp_bridge_count(first_queue->bridge, MADWARP_COUNT_LANES);
}

void madwarp_matrix_stop(void)
{
    first_queue = NULL;
    for (int i = 0; madwarp_evaluators && i < madwarp_host.matrix_count * MIRRORS; i++) {
        madwarp_evaluators[i].stays_in_fortran = true;
        if (madwarp_evaluators[i].queue)
            madwarp_bridge_destroy(madwarp_evaluators[i].queue->bridge);
        madwarp_evaluators[i].queue = NULL;
    }
}

const madwarp_matrix_summary *madwarp_matrix_summarise(void)
{
    if (first_queue)
        summary.backend = madwarp_bridge_backend(first_queue->bridge);
    return &summary;
}

/* BLOCK_GOODHEL holds NTRY and then GOODHEL, each with a column for every mirror or every subprocess. */
static int column_of(const evaluator *self)
{
    return self->matrix->form == MADWARP_FORM_BY_MIRROR ? self->mirror
                                                        : (int)(self->matrix - madwarp_host.matrices);
}

static const int *goodhel_of(const evaluator *self)
{
    const int columns = self->matrix->form == MADWARP_FORM_BY_MIRROR ? MIRRORS : madwarp_host.matrix_count;
    return block_goodhel_ + columns + column_of(self) * self->queue->rows;
}

static bool is_learning(const evaluator *self)
{
    const madwarp_form form = self->matrix->form;
    if (form == MADWARP_FORM_RECYCLED)
        return false;
    if (to_matrix_.isum_hel) {
        helicity_grid_ready = helicity_grid_ready || madwarp_host_grid_is_ready("Helicity");
        return !helicity_grid_ready || hel_picked_.hel_picked <= 0;
    }
    return block_goodhel_[column_of(self)] <= madwarp_dimensions.maxtries ||
           (form == MADWARP_FORM_BY_MIRROR && self->learning_calls < OWN_LEARNING_CALLS);
}

route madwarp_evaluator_route(const evaluator *self)
{
    if (is_learning(self))
        return ROUTE_LEARN;
    if (self->stays_in_fortran)
        return ROUTE_FORTRAN;
    const int needed = self->matrix->is_known ? CREDIT_NEEDED : CREDIT_NEEDED_IF_UNKNOWN;
    return self->credit < needed ? ROUTE_COMPARE : ROUTE_KERNEL;
}

/* A kernel may take an internal momentum from either end of a diagram. Edited code can hand it momenta for
 * which the two differ, and only the Fortran knows what it makes of those. */
static bool conserves_momentum(const double (*momenta)[4])
{
    const int legs = madwarp_dimensions.nexternal, incoming = madwarp_dimensions.nincoming;
    double imbalance = 0, energy = 0;
    for (int component = 0; component < 4; component++) {
        double sum = 0;
        for (int leg = 0; leg < legs; leg++)
            sum += leg < incoming ? momenta[leg][component] : -momenta[leg][component];
        imbalance += fabs(sum);
    }
    for (int leg = 0; leg < incoming; leg++)
        energy += fabs(momenta[leg][0]);
    return imbalance <= 1e-10 * energy;
}

/* madevent counts a point whose weight is rounding noise, and not one whose weight is zero. Only the Fortran
 * knows which of the two it makes of a helicity or channel that vanishes. */
route madwarp_evaluator_route_call(const evaluator *self, const madwarp_call *call)
{
    const route way = madwarp_evaluator_route(self);
    if (way != ROUTE_LEARN && madwarp_host.refusals[MADWARP_FEATURE_batches] &&
        !conserves_momentum((const double(*)[4])call->momenta))
        return ROUTE_FORTRAN;
    if (way != ROUTE_KERNEL)
        return way;
    if (self->queue->fixes_helicity)
        return madwarp_pick_vanishes(self->queue, call) ? ROUTE_FORTRAN : way;
    return *madwarp_pick_weight(self->queue, call) == MADWARP_WEIGHT_UNKNOWN ? ROUTE_COMPARE : way;
}

/* It draws from RANMAR unless every helicity vanishes. This assumes that it does. */
static double take_random(const evaluator *self, const madwarp_call *call)
{
    if (call->helicity_random)
        return *call->helicity_random;
    return madwarp_host.is_grouped && !self->queue->fixes_helicity ? madwarp_ranmar_draw() : 0;
}

/* GOODHEL may be shared, so it can still grow while another subprocess learns. */
static size_t enqueue(evaluator *self, const madwarp_call *call, double random, size_t trial)
{
    madwarp_queue *queue = self->queue;
    if (self->is_sifting) {
        madwarp_queue_set_live(queue, NULL);
    } else if (self->goodhel_version != goodhel_version && self->matrix->form != MADWARP_FORM_RECYCLED &&
               !queue->fixes_helicity) {
        madwarp_queue_set_live(queue, goodhel_of(self));
        self->goodhel_version = goodhel_version;
    }
    return madwarp_queue_add(queue, call, random, trial);
}

size_t madwarp_evaluator_defer(evaluator *self, const madwarp_call *call, size_t trial)
{
    return enqueue(self, call, take_random(self, call), trial);
}

/* The results stay readable until the next event is added. */
static size_t evaluate_alone(evaluator *self, const madwarp_call *call, double random)
{
    const size_t slot = enqueue(self, call, random, MADWARP_NO_TRIAL);
    madwarp_queue_evaluate(self->queue, slot, 1);
    self->queue->count--;
    return slot;
}

static madwarp_answer ask_fortran(evaluator *self, const madwarp_call *call)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_MATRIX);
    self->matrix->stock(call);
    madwarp_phase_leave(outer);
    summary.in_fortran++;
    return (madwarp_answer){*call->answer, call->helicity ? *call->helicity : 0,
                            call->colour ? *call->colour : 0};
}

static double peek_random(const madwarp_call *call)
{
    return call->helicity_random ? *call->helicity_random : madwarp_ranmar_peek();
}

static void count_agreement(evaluator *self, const madwarp_call *call)
{
    self->credit += CREDIT_FOR_POINT;
    self->zeros = 0;
    /* A diagram may have weight only in the helicities that sifting is about to drop. */
    if (!self->queue->fixes_helicity && !self->is_sifting)
        *madwarp_pick_weight(self->queue, call) = MADWARP_WEIGHT_SOME;
}

static void count_zero(evaluator *self)
{
    if (self->queue->fixes_helicity)
        self->credit += CREDIT_FOR_ZERO;
    else if (++self->zeros == MOST_ZEROS)
        leave_noise_to_fortran(self, "it vanishes in a channel");
}

static madwarp_answer compare(evaluator *self, const madwarp_call *call)
{
    const double random = peek_random(call);
    const madwarp_answer answer = ask_fortran(self, call);
    if (!isfinite(answer.value) || !open_queue(self))
        return answer;
    const size_t slot = evaluate_alone(self, call, draws_from_xran1() ? madwarp_xran1_last() : random);
    madwarp_error difference;
    const bool agrees = madwarp_slot_agrees(self->queue, slot, answer, &difference);
    if (agrees && answer.value != 0)
        count_agreement(self, call);
    else if (agrees || madwarp_slot_vanishes(self->queue, slot, answer))
        count_zero(self);
    else if (madwarp_slot_cancels(self->queue, slot, answer))
        leave_noise_to_fortran(self, "its terms cancel");
    else
        fall_back(self, difference.message);
    return answer;
}

madwarp_answer madwarp_evaluator_deliver(const evaluator *self, size_t slot)
{
    /* Grouped code decides this case in its own Fortran. Ungrouped code stops, and so does the job here. */
    if (self->queue->channel_weights[slot] == MADWARP_NO_CHANNEL_WEIGHT &&
        self->queue->matrix_elements[slot] != 0 && draws_from_xran1())
        madwarp_job_fail(
            "%s: every channel's weight is zero at a point where the matrix element is not: try nhel=0",
            self->matrix->name);
    summary.on_kernels++;
    return madwarp_queue_deliver(self->queue, slot);
}

static madwarp_answer ask_kernel(evaluator *self, const madwarp_call *call)
{
    if (draws_from_xran1())
        return madwarp_evaluator_deliver(
            self, evaluate_alone(self, call, self->queue->fixes_helicity ? 0 : madwarp_xran1_draw()));
    const size_t slot = evaluate_alone(self, call, peek_random(call));
    if (!madwarp_queue_is_regular(self->queue, slot))
        return ask_fortran(self, call);
    take_random(self, call);
    return madwarp_evaluator_deliver(self, slot);
}

static madwarp_filter filter_of(const evaluator *self)
{
    char name[32];
    snprintf(name, sizeof name, "smatrix%d.this_ntry", (int)(self->matrix - madwarp_host.matrices) + 1);
    const madwarp_host_block *own = madwarp_host_block_find(name);
    return (madwarp_filter){block_goodhel_ + column_of(self), own ? (int *)own->address + self->mirror : NULL,
                            goodhel_of(self)};
}

/* All but one of the points that must agree come first. The last is left for the live helicities. */
static madwarp_answer sift(evaluator *self, const madwarp_call *call, const madwarp_filter *filter)
{
    if (self->credit < CREDIT_NEEDED - CREDIT_FOR_POINT)
        return compare(self, call);
    const size_t slot =
        enqueue(self, call, draws_from_xran1() ? madwarp_xran1_peek(0) : peek_random(call), MADWARP_NO_TRIAL);
    const bool passes = madwarp_filter_pass(filter, self->queue, slot);
    self->queue->count--;
    if (!passes)
        return ask_fortran(self, call);
    (void)(draws_from_xran1() ? madwarp_xran1_draw() : take_random(self, call));
    return madwarp_evaluator_deliver(self, slot);
}

static madwarp_answer learn(evaluator *self, const madwarp_call *call)
{
    self->learning_calls++;
    goodhel_version++;
    if (self->stays_in_fortran || !open_queue(self))
        return ask_fortran(self, call);
    const madwarp_filter filter = filter_of(self);
    self->is_sifting = madwarp_filter_is_sifting(&filter, self->queue);
    const madwarp_answer answer = self->is_sifting ? sift(self, call, &filter) : ask_fortran(self, call);
    self->is_sifting = false;
    return answer;
}

madwarp_answer madwarp_evaluator_answer(route way, evaluator *self, const madwarp_call *call)
{
    switch (way) {
    case ROUTE_LEARN:
        return learn(self, call);
    case ROUTE_COMPARE:
        return compare(self, call);
    case ROUTE_KERNEL:
        return ask_kernel(self, call);
    default:
        return ask_fortran(self, call);
    }
}

static void hand_over(madwarp_answer answer, const madwarp_call *call)
{
    *call->answer = answer.value;
    if (madwarp_host.has_vector_loop) {
        *call->helicity = answer.helicity;
        *call->colour = answer.colour;
    }
}

void madwarp_matrix_now(int matrix, const madwarp_call *call)
{
    if (!madwarp_evaluators) {
        madwarp_host.matrices[matrix].stock(call);
        return;
    }
    evaluator *self = madwarp_evaluator_for(matrix);
    hand_over(madwarp_evaluator_answer(madwarp_evaluator_route_call(self, call), self, call), call);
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

/* Once the kernel may answer one event of madevent's own loop, it evaluates all the rest. */
void madwarp_matrix_warps(int matrix, const madwarp_call *first, int count)
{
    evaluator *self = madwarp_evaluator_for(matrix);
    int start = 0, ivec;
    for (; start < count && madwarp_evaluator_route(self) != ROUTE_KERNEL; start++) {
        const madwarp_call call = call_for_event(first, start, &ivec);
        madwarp_matrix_now(matrix, &call);
    }
    if (start == count)
        return;
    for (int event = start; event < count; event++) {
        const madwarp_call call = call_for_event(first, event, &ivec);
        enqueue(self, &call, *call.helicity_random, MADWARP_NO_TRIAL);
    }
    madwarp_queue_evaluate(self->queue, 0, self->queue->count);
    for (int event = start; event < count; event++) {
        const madwarp_call call = call_for_event(first, event, &ivec);
        const size_t slot = (size_t)(event - start);
        const route way = madwarp_queue_is_regular(self->queue, slot)
                              ? madwarp_evaluator_route_call(self, &call)
                              : ROUTE_FORTRAN;
        hand_over(way == ROUTE_KERNEL ? madwarp_evaluator_deliver(self, slot)
                                      : madwarp_evaluator_answer(way, self, &call),
                  &call);
    }
    self->queue->count = 0;
    summary.warp_batches++;
    summary.warp_events += count - start;
}
