/* Stands in for SMATRIXn: decides for each call whether the kernel or the Fortran answers it.
 *
 * Unrecycled Fortran learns its live helicities from its first calls, so it answers those. The next few
 * calls are answered by the Fortran and compared with the kernel. Then the kernel answers alone. */
#include "fortran_iface/madevent/matrix.h"

#include "fortran_iface/madevent/commons.h"
#include "fortran_iface/madevent/job.h"
#include "fortran_iface/madevent/queue.h"
#include "fortran_iface/madevent/randoms.h"
#include "fortran_iface/madevent/state.h"

#include <math.h>
#include <string.h>

enum {
    MIRRORS = 2,
    OWN_LEARNING_CALLS = 10, /* a grouped SMATRIXn sums every helicity this often for each mirror */
    /* Three points must agree. One at which both give zero shows little, and earns less. */
    CREDIT_FOR_POINT = 32,
    CREDIT_FOR_ZERO = 1,
    CREDIT_NEEDED = 3 * CREDIT_FOR_POINT,
    MOST_MISSES = 8, /* after so many batches rolled back for one kernel, it evaluates each event at once */
    UNGROUPED_WINDOW = 32,
};

/* One SMATRIXn, or one mirror of it where the live helicities depend on the mirror. */
typedef struct madwarp_evaluator {
    const madwarp_host_matrix *matrix;
    int mirror; /* from 0 */
    bool stays_in_fortran;
    madwarp_queue *queue; /* opened when first needed */
    size_t evaluated;     /* the slots before this one have results */
    long learning_calls, goodhel_version;
    int credit, misses;
} evaluator;

typedef enum route { ROUTE_LEARN, ROUTE_FORTRAN, ROUTE_COMPARE, ROUTE_KERNEL } route;

static evaluator *evaluators; /* [matrix][mirror] */
static madwarp_matrix_summary summary = {.backend = "fortran", .lanes = 1};
static long goodhel_version = 1;
static bool helicity_grid_ready;

static size_t first_miss = MADWARP_NO_TRIAL;
static evaluator *first_to_miss;

/* Answers that were found while running ahead: ANS, then a copy of `outputs`. */
static struct {
    madwarp_state outputs;
    char *records;
    size_t count, capacity;
} kept;

static evaluator *evaluator_for(int matrix)
{
    const bool by_mirror = madwarp_host.matrices[matrix].form == MADWARP_FORM_FILTERED;
    return &evaluators[matrix * MIRRORS + (by_mirror ? to_mirror_.imirror - 1 : 0)];
}

static void fall_back(evaluator *self, const char *reason)
{
    if (madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_FALLBACK, "error"))
        madwarp_job_fail("%s would stay in Fortran, and madwarp_fallback is error: %s", self->matrix->name,
                         reason);
    madwarp_job_warn("fallback: %s stays in Fortran: %s", self->matrix->name, reason);
    evaluator *mirrors = self - self->mirror;
    for (int mirror = 0; mirror < MIRRORS; mirror++)
        mirrors[mirror].stays_in_fortran = true;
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
    evaluators = madwarp_job_resize(NULL, count, sizeof *evaluators);
    for (int i = 0; i < count; i++)
        evaluators[i] = (evaluator){.matrix = &madwarp_host.matrices[i / MIRRORS],
                                    .mirror = i % MIRRORS,
                                    .stays_in_fortran = !wanted};

    const madwarp_queue *opened = NULL;
    for (evaluator *self = evaluators; wanted && self < evaluators + count; self += MIRRORS)
        if (obstacle(self->matrix))
            fall_back(self, obstacle(self->matrix));
        else if (!opened && open_queue(self))
            opened = self->queue;
    if (opened) {
        summary.backend = madwarp_bridge_backend(opened->bridge);
        summary.lanes = madwarp_bridge_count(opened->bridge, MADWARP_COUNT_LANES);
    }
    madwarp_state_add(&kept.outputs, madwarp_host_jamp2(), (madwarp_dimensions.maxflow + 1) * sizeof(double));
    madwarp_state_add(&kept.outputs, to_helicity_, sizeof to_helicity_);
}

const madwarp_matrix_summary *madwarp_matrix_summarise(void)
{
    return &summary;
}

/* BLOCK_GOODHEL holds NTRY and then GOODHEL, each once for every mirror that the form tells apart. */
static const int *goodhel_of(const evaluator *self)
{
    const int mirrors = self->matrix->form == MADWARP_FORM_FILTERED ? MIRRORS : 1;
    return block_goodhel_ + mirrors + self->mirror * self->queue->rows;
}

static bool is_learning(const evaluator *self)
{
    const madwarp_form form = self->matrix->form;
    if (form == MADWARP_FORM_RECYCLED || form == MADWARP_FORM_UNKNOWN)
        return form == MADWARP_FORM_UNKNOWN;
    if (to_matrix_.isum_hel) {
        helicity_grid_ready = helicity_grid_ready || madwarp_host_grid_is_ready("Helicity");
        return !helicity_grid_ready || hel_picked_.hel_picked <= 0;
    }
    return block_goodhel_[self->mirror] <= madwarp_dimensions.maxtries ||
           (form == MADWARP_FORM_FILTERED && self->learning_calls < OWN_LEARNING_CALLS);
}

static route route_of(const evaluator *self)
{
    if (is_learning(self))
        return ROUTE_LEARN;
    if (self->stays_in_fortran)
        return ROUTE_FORTRAN;
    return self->credit < CREDIT_NEEDED ? ROUTE_COMPARE : ROUTE_KERNEL;
}

/* GOODHEL is shared, so it can still grow while another subprocess learns. */
static size_t enqueue(evaluator *self, const double *momenta, double random, size_t trial)
{
    madwarp_queue *queue = self->queue;
    if (self->goodhel_version != goodhel_version && self->matrix->form != MADWARP_FORM_RECYCLED &&
        !queue->fixes_helicity) {
        madwarp_queue_set_live(queue, goodhel_of(self));
        self->goodhel_version = goodhel_version;
    }
    return madwarp_queue_add(queue, momenta, random, trial);
}

/* The results stay readable until the next event is added. */
static size_t evaluate_alone(evaluator *self, const double *momenta, double random)
{
    const size_t slot = enqueue(self, momenta, random, MADWARP_NO_TRIAL);
    madwarp_queue_evaluate(self->queue, slot, 1);
    self->queue->count--;
    return slot;
}

static double ask_fortran(evaluator *self, double *momenta)
{
    double answer;
    self->matrix->stock(momenta, &answer);
    summary.in_fortran++;
    return answer;
}

static double compare(evaluator *self, double *momenta)
{
    const bool ungrouped = self->matrix->form == MADWARP_FORM_UNGROUPED;
    const double next_ranmar = madwarp_ranmar_peek();
    const double answer = ask_fortran(self, momenta);
    if (!isfinite(answer) || !open_queue(self))
        return answer;
    const size_t slot = evaluate_alone(self, momenta, ungrouped ? madwarp_xran1_last() : next_ranmar);
    madwarp_error difference;
    if (madwarp_queue_agrees(self->queue, slot, answer, &difference))
        self->credit += answer != 0 ? CREDIT_FOR_POINT : CREDIT_FOR_ZERO;
    else
        fall_back(self, difference.message);
    return answer;
}

static double ask_kernel(evaluator *self, double *momenta)
{
    const bool draws = !self->queue->fixes_helicity;
    size_t slot;
    if (self->matrix->form == MADWARP_FORM_UNGROUPED) {
        slot = evaluate_alone(self, momenta, draws ? madwarp_xran1_draw() : 0);
    } else {
        slot = evaluate_alone(self, momenta, madwarp_ranmar_peek());
        if (!madwarp_queue_is_regular(self->queue, slot))
            return ask_fortran(self, momenta);
        if (draws)
            madwarp_ranmar_draw();
    }
    summary.on_kernels++;
    return madwarp_queue_deliver(self->queue, slot);
}

static double answer_by(route way, evaluator *self, double *momenta)
{
    switch (way) {
    case ROUTE_LEARN:
        self->learning_calls++;
        goodhel_version++;
        return ask_fortran(self, momenta);
    case ROUTE_COMPARE:
        return compare(self, momenta);
    case ROUTE_KERNEL:
        return ask_kernel(self, momenta);
    default:
        return ask_fortran(self, momenta);
    }
}

double madwarp_matrix_now(int matrix, double *momenta)
{
    if (!evaluators) {
        double answer;
        madwarp_host.matrices[matrix].stock(momenta, &answer);
        return answer;
    }
    evaluator *self = evaluator_for(matrix);
    return answer_by(route_of(self), self, momenta);
}

/* Ungrouped Fortran draws from the generator that also unweights, so it cannot run ahead of that. */
bool madwarp_matrix_takes_requests(void)
{
    return madwarp_host_is_grouped() || route_of(evaluators) == ROUTE_KERNEL;
}

static madwarp_ticket keep(double answer)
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

bool madwarp_matrix_request(int matrix, double *momenta, size_t trial, madwarp_ticket *ticket)
{
    evaluator *self = evaluator_for(matrix);
    const route way = route_of(self);
    if (way == ROUTE_KERNEL && self->misses < MOST_MISSES) {
        /* A grouped SMATRIXn draws unless every helicity vanishes. Assume that it does. */
        const bool draws = self->matrix->form != MADWARP_FORM_UNGROUPED && !self->queue->fixes_helicity;
        *ticket = (madwarp_ticket){self, enqueue(self, momenta, draws ? madwarp_ranmar_draw() : 0, trial)};
        return true;
    }
    /* Learning and comparing cannot be undone, so first make sure that this trial will stand. */
    const bool reversible = way == ROUTE_KERNEL || way == ROUTE_FORTRAN;
    if (reversible || madwarp_matrix_evaluate() == MADWARP_NO_TRIAL)
        *ticket = keep(answer_by(way, self, momenta));
    return reversible;
}

size_t madwarp_matrix_evaluate(void)
{
    for (int i = 0; madwarp_host_is_grouped() && i < madwarp_host.matrix_count * MIRRORS; i++) {
        evaluator *self = &evaluators[i];
        madwarp_queue *queue = self->queue;
        if (!queue || self->evaluated == queue->count)
            continue;
        madwarp_queue_evaluate(queue, self->evaluated, queue->count - self->evaluated);
        for (; self->evaluated < queue->count; self->evaluated++)
            if (!madwarp_queue_is_regular(queue, self->evaluated) &&
                queue->trials[self->evaluated] < first_miss) {
                first_miss = queue->trials[self->evaluated];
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

double madwarp_matrix_serve(madwarp_ticket ticket)
{
    if (!ticket.evaluator) {
        double answer;
        const char *record = kept.records + ticket.slot * (sizeof answer + kept.outputs.size);
        memcpy(&answer, record, sizeof answer);
        madwarp_state_restore(&kept.outputs, record + sizeof answer);
        return answer;
    }
    if (ticket.evaluator->matrix->form == MADWARP_FORM_UNGROUPED)
        evaluate_ungrouped(ticket.evaluator, ticket.slot);
    summary.on_kernels++;
    return madwarp_queue_deliver(ticket.evaluator->queue, ticket.slot);
}

void madwarp_matrix_clear(void)
{
    if (first_to_miss)
        first_to_miss->misses++;
    first_to_miss = NULL;
    first_miss = MADWARP_NO_TRIAL;
    kept.count = 0;
    for (int i = 0; i < madwarp_host.matrix_count * MIRRORS; i++)
        if (evaluators[i].queue)
            evaluators[i].evaluated = evaluators[i].queue->count = 0;
}
