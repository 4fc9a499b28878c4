/* Unrecycled Fortran learns its live helicities from its first calls. The next few calls are compared with
 * the kernel, and so are those in each channel until one has weight. Then the kernel answers alone. */
#include "fortran_iface/driver/evaluator.h"

#include "fortran_iface/driver/comparison.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIRRORS = 2,
    OWN_LEARNING_CALLS = 10, /* a grouped SMATRIXn sums every helicity this often for each mirror */
    POINTS_IF_KNOWN = 3,     /* that must agree, if SMATRIXn is a known routine */
    POINTS_IF_UNKNOWN = 100,
    ZEROS_A_POINT = 32, /* a zero on both sides shows little, so this many count as one point */
    MOST_ZEROS = 100,   /* so many compared points in a row show that a channel vanishes */
};

enum { CHANNEL_UNSEEN, CHANNEL_VANISHES, CHANNEL_HAS_WEIGHT };

static void leave_to_fortran(madwarp_evaluator *self)
{
    madwarp_evaluator *mirrors = self - self->mirror;
    for (int mirror = 0; mirror < MIRRORS; mirror++)
        mirrors[mirror].after_learning = MADWARP_ROUTE_FORTRAN;
}

static void fall_back(madwarp_evaluator *self, const char *reason)
{
    if (madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_FALLBACK, "error"))
        madwarp_job_fail("%s would stay in Fortran, and madwarp_fallback is error: %s", self->matrix->name,
                         reason);
    madwarp_job_warn(MADWARP_REMARK_FALLBACK, "%s stays in Fortran: %s", self->matrix->name, reason);
    leave_to_fortran(self);
}

/* madevent takes one path for a result that is rounding noise, and another for an exact zero: it draws a
 * helicity only for noise, and DiscreteSampler stops the job if noise follows the zeros that it learnt from.
 * The kernel rounds in another way, so only the Fortran can say which of the two a point gets. That is no
 * fault of the kernel's, and no fallback. */
static void leave_noise_to_fortran(madwarp_evaluator *self, const char *reason)
{
    madwarp_job_remark(MADWARP_REMARK_STOCK,
                       "%s: %s, so the Fortran supplies the rounding errors that are left",
                       self->matrix->name, reason);
    leave_to_fortran(self);
}

bool madwarp_evaluator_has_kernel(madwarp_evaluator *self)
{
    madwarp_error reason;
    if (self->after_learning != MADWARP_ROUTE_FORTRAN && !self->queue &&
        !(self->queue = madwarp_queue_open(self->matrix, &reason)))
        fall_back(self, reason.message);
    return self->after_learning != MADWARP_ROUTE_FORTRAN;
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

const madwarp_queue *madwarp_evaluators_open(madwarp_evaluator_set *set)
{
    const bool wants_kernels = !madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_BACKEND, "fortran");
    const int count = madwarp_host.matrix_count * MIRRORS;
    *set = (madwarp_evaluator_set){.members = madwarp_job_resize(NULL, count, sizeof *set->members),
                                   .count = count,
                                   .helicity_source = madwarp_host_helicity_source(),
                                   .goodhel_version = 1};
    for (int i = 0; i < count; i++)
        set->members[i] = (madwarp_evaluator){.set = set,
                                              .matrix = &madwarp_host.matrices[i / MIRRORS],
                                              .mirror = i % MIRRORS,
                                              .after_learning = wants_kernels ? MADWARP_ROUTE_COMPARING
                                                                              : MADWARP_ROUTE_FORTRAN};

    const madwarp_queue *first = NULL;
    for (int i = 0; wants_kernels && i < count; i += MIRRORS) {
        madwarp_evaluator *self = &set->members[i];
        if (obstacle(self->matrix))
            fall_back(self, obstacle(self->matrix));
        else if (!first && madwarp_evaluator_has_kernel(self))
            first = self->queue;
    }
    return first;
}

void madwarp_evaluators_close(madwarp_evaluator_set *set)
{
    for (int i = 0; i < set->count; i++) {
        madwarp_queue_close(set->members[i].queue);
        free(set->members[i].channel_states);
    }
    free(set->members);
}

madwarp_evaluator *madwarp_evaluator_for(const madwarp_evaluator_set *set, int matrix)
{
    const bool by_mirror = madwarp_host.matrices[matrix].form == MADWARP_FORM_BY_MIRROR;
    return &set->members[matrix * MIRRORS + (by_mirror ? to_mirror_.imirror - 1 : 0)];
}

/* BLOCK_GOODHEL holds NTRY and then GOODHEL, each with a column for every mirror or every subprocess. */
static int column_of(const madwarp_evaluator *self)
{
    return self->matrix->form == MADWARP_FORM_BY_MIRROR ? self->mirror
                                                        : (int)(self->matrix - madwarp_host.matrices);
}

static const int *goodhel_of(const madwarp_evaluator *self)
{
    const int columns = self->matrix->form == MADWARP_FORM_BY_MIRROR ? MIRRORS : madwarp_host.matrix_count;
    return block_goodhel_ + columns + column_of(self) * self->queue->rows;
}

madwarp_helicity_filter madwarp_evaluator_filter(const madwarp_evaluator *self)
{
    char name[32];
    snprintf(name, sizeof name, "smatrix%d.this_ntry", (int)(self->matrix - madwarp_host.matrices) + 1);
    int *this_ntry = madwarp_host_address(name);
    return (madwarp_helicity_filter){.ntry = block_goodhel_ + column_of(self),
                                     .this_ntry = this_ntry ? this_ntry + self->mirror : NULL,
                                     .goodhel = goodhel_of(self)};
}

static bool is_learning(const madwarp_evaluator *self)
{
    const madwarp_form form = self->matrix->form;
    if (form == MADWARP_FORM_RECYCLED)
        return false;
    if (to_matrix_.isum_hel) {
        if (!self->set->has_helicity_grid)
            self->set->has_helicity_grid = madwarp_host_grid_is_ready("Helicity");
        return !self->set->has_helicity_grid || hel_picked_.hel_picked <= 0;
    }
    return block_goodhel_[column_of(self)] <= madwarp_dimensions.maxtries ||
           (form == MADWARP_FORM_BY_MIRROR && self->learning_calls < OWN_LEARNING_CALLS);
}

madwarp_route madwarp_evaluator_state(const madwarp_evaluator *self)
{
    return is_learning(self) ? MADWARP_ROUTE_LEARNING : self->after_learning;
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

/* What is known of the call's channel, in the helicity that madevent has picked or else in their sum. */
static unsigned char *channel_state(madwarp_evaluator *self, const madwarp_call *call)
{
    const madwarp_queue *queue = self->queue;
    const size_t channels = queue->diagrams + 1;
    const size_t size = (queue->fixes_helicity ? queue->rows + 1 : 1) * channels;
    const size_t row = queue->fixes_helicity ? hel_picked_.hel_picked : 0;
    const size_t entry = row * channels + madwarp_queue_channel(queue, call);
    /* One spare entry serves a helicity or channel that is out of range, until the bridge refuses it. */
    if (!self->channel_states)
        self->channel_states = memset(madwarp_job_resize(NULL, size + 1, 1), CHANNEL_UNSEEN, size + 1);
    return self->channel_states + (entry < size ? entry : size);
}

/* The first call with that helicity in that channel decides. */
static bool picked_helicity_vanishes(madwarp_evaluator *self, const madwarp_call *call)
{
    unsigned char *state = channel_state(self, call);
    if (*state == CHANNEL_UNSEEN) {
        const size_t slot = madwarp_queue_add(self->queue, call, 0);
        madwarp_queue_evaluate(self->queue, slot, 1);
        *state = madwarp_slot_vanishes(self->queue, slot, (madwarp_answer){0}) ? CHANNEL_VANISHES
                                                                               : CHANNEL_HAS_WEIGHT;
        madwarp_queue_drop_last(self->queue);
    }
    return *state == CHANNEL_VANISHES;
}

madwarp_route madwarp_evaluator_route(madwarp_evaluator *self, const madwarp_call *call)
{
    const madwarp_route state = madwarp_evaluator_state(self);
    const bool loop_is_edited = madwarp_host.refusals[MADWARP_FEATURE_batches];
    if (state != MADWARP_ROUTE_LEARNING && loop_is_edited &&
        !conserves_momentum((const double(*)[4])call->momenta))
        return MADWARP_ROUTE_FORTRAN;
    if (state != MADWARP_ROUTE_KERNEL)
        return state;
    /* madevent counts a trial whose weight is rounding noise, and not one whose weight is zero. Only the
     * Fortran knows which of the two it makes of a helicity or channel that vanishes. */
    if (self->queue->fixes_helicity)
        return picked_helicity_vanishes(self, call) ? MADWARP_ROUTE_FORTRAN : state;
    return *channel_state(self, call) == CHANNEL_UNSEEN ? MADWARP_ROUTE_COMPARING : state;
}

size_t madwarp_evaluator_enqueue(madwarp_evaluator *self, const madwarp_call *call, double random,
                                 madwarp_summed summed)
{
    madwarp_queue *queue = self->queue;
    if (summed == MADWARP_SUM_ALL) {
        madwarp_queue_set_live(queue, NULL);
        self->goodhel_version = 0;
    } else if (self->goodhel_version != self->set->goodhel_version &&
               self->matrix->form != MADWARP_FORM_RECYCLED && !queue->fixes_helicity) {
        madwarp_queue_set_live(queue, goodhel_of(self));
        self->goodhel_version = self->set->goodhel_version;
    }
    return madwarp_queue_add(queue, call, random);
}

static int points_to_go(const madwarp_evaluator *self)
{
    return (self->matrix->is_known ? POINTS_IF_KNOWN : POINTS_IF_UNKNOWN) - self->agreeing_points -
           self->agreeing_zeros / ZEROS_A_POINT;
}

bool madwarp_evaluator_is_nearly_confirmed(const madwarp_evaluator *self)
{
    return points_to_go(self) <= 1;
}

void madwarp_evaluator_compare(madwarp_evaluator *self, const madwarp_call *call, size_t slot,
                               madwarp_answer fortran, madwarp_summed summed)
{
    madwarp_error difference;
    switch (madwarp_slot_compare(self->queue, slot, fortran, &difference)) {
    case MADWARP_BOTH_AGREE:
        self->agreeing_points++;
        self->zeros_in_a_row = 0;
        /* A diagram may have weight only in helicities that will not be live, so their sum shows nothing. */
        if (!self->queue->fixes_helicity && summed == MADWARP_SUM_LIVE)
            *channel_state(self, call) = CHANNEL_HAS_WEIGHT;
        break;
    case MADWARP_BOTH_VANISH:
        if (self->queue->fixes_helicity)
            self->agreeing_zeros++;
        else if (++self->zeros_in_a_row == MOST_ZEROS)
            leave_noise_to_fortran(self, "it vanishes in a channel");
        break;
    case MADWARP_BOTH_CANCEL:
        leave_noise_to_fortran(self, "its terms cancel");
        break;
    case MADWARP_BOTH_DIFFER:
        fall_back(self, difference.message);
        break;
    }
    if (self->after_learning == MADWARP_ROUTE_COMPARING && points_to_go(self) <= 0)
        self->after_learning = MADWARP_ROUTE_KERNEL;
}
