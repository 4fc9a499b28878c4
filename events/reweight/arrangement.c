/* Each ordering of each event is one evaluation of a kernel. */
#include "events/reweight/arrangement.h"

#include <stdlib.h>
#include <string.h>

enum { UNKNOWN_HELICITY = 9, NO_SUCH_ROW = -1 };

typedef struct evaluation {
    size_t subprocess;
    int helicity; /* a row of NHEL, or 0 for an event that has no helicities */
    int legs;
    size_t event;   /* in the round */
    size_t momenta; /* where they start */
    double share;   /* in the average over the event's orderings */
} evaluation;

struct madwarp_arrangement {
    const madwarp_reweight_job *job;
    const madwarp_round *round;
    const madwarp_team *team;
    size_t first_ambiguous;
    madwarp_ordering orderings[MADWARP_MOST_ORDERINGS];

    evaluation *evaluations;
    momentum *unsorted;
    size_t count, capacity, momentum_count, momentum_capacity;

    /* These follow the sorted evaluations. */
    momentum *momenta;
    madwarp_running *running;
    int *helicities;
    double *results;
    madwarp_module_batch *batches; /* one for each subprocess */
    size_t batch_count, batch_capacity;
};

madwarp_arrangement *madwarp_arrangement_new(const madwarp_reweight_job *job)
{
    madwarp_arrangement *self = madwarp_allocate(1, sizeof *self);
    self->job = job;
    return self;
}

static void free_sorted(madwarp_arrangement *self)
{
    free(self->momenta);
    free(self->running);
    free(self->helicities);
    free(self->results);
}

void madwarp_arrangement_free(madwarp_arrangement *self)
{
    free_sorted(self);
    free(self->evaluations);
    free(self->unsorted);
    free(self->batches);
    free(self);
}

static int helicity_row(const madwarp_arrangement *self, const madwarp_externals *externals,
                        const madwarp_match *match)
{
    int values[MADWARP_MOST_LEGS];
    for (int index = 0; index < externals->count; index++) {
        const double value = externals->particles[index]->helicity;
        if (fabs(value) >= UNKNOWN_HELICITY)
            return 0;
        values[match->ordering.legs[index]] = (int)value;
    }
    const int row = madwarp_module_helicity(*self->team->modules, match->subprocess, values);
    return row ? row : NO_SUCH_ROW;
}

/* madevent mirrors an event by turning it about the x axis. This turns it back, for a particle at rest, whose
 * spin is measured along z. */
static void add_evaluation(madwarp_arrangement *self, evaluation added, const momentum *momenta,
                           const madwarp_ordering *ordering)
{
    added.momenta = self->momentum_count;
    self->momentum_count += (size_t)added.legs;
    self->unsorted =
        madwarp_grow(self->unsorted, &self->momentum_capacity, self->momentum_count, sizeof(momentum));
    const bool is_mirrored = ordering->legs[0] != 0;
    for (int index = 0; index < added.legs; index++) {
        const momentum p = momenta[index];
        self->unsorted[added.momenta + (size_t)ordering->legs[index]] =
            is_mirrored ? (momentum){p.e, p.x, 0 - p.y, 0 - p.z} : p;
    }
    self->evaluations = madwarp_grow(self->evaluations, &self->capacity, self->count + 1, sizeof added);
    self->evaluations[self->count++] = added;
}

static madwarp_reweight_status refuse(madwarp_reweight_status status, madwarp_error *error, const char *text)
{
    madwarp_error_set(error, "%s", text);
    return status;
}

static madwarp_reweight_status report_no_match(const madwarp_externals *externals, const madwarp_point *point,
                                               madwarp_error *error)
{
    madwarp_buffer codes = {0};
    for (int index = 0; index < externals->count; index++)
        madwarp_buffer_format(&codes, index == externals->incoming ? " > %d" : " %d",
                              externals->particles[index]->pdg_code);
    if (point->theory == 0)
        madwarp_error_set(error, "no subprocess of the directory is%s", codes.text);
    else
        madwarp_error_set(
            error,
            "no subprocess of %s is%s; `change allow_missing_finalstate True` gives such events the weight 0",
            point->name, codes.text);
    madwarp_buffer_free(&codes);
    return MADWARP_REWEIGHT_STOPPED;
}

static unsigned frame_of(unsigned legs_at_rest, const madwarp_externals *externals,
                         const madwarp_ordering *ordering)
{
    unsigned at_rest = 0;
    for (int index = 0; index < externals->count; index++)
        at_rest |= (legs_at_rest >> ordering->legs[index] & 1) << index;
    return at_rest;
}

static madwarp_reweight_status add_event(madwarp_arrangement *self, madwarp_round_event *event, size_t index,
                                         const madwarp_point *point, madwarp_error *error)
{
    const madwarp_reweight_job *job = self->job;
    const madwarp_theory *theory = &job->theories[point->theory];
    const madwarp_externals *externals = &event->externals;
    madwarp_match match = {0};
    if (!madwarp_match_event(job, theory, externals, &match))
        return point->allows_missing && point->theory ? MADWARP_REWEIGHT_DONE
                                                      : report_no_match(externals, point, error);
    if (match.rival != match.subprocess) {
        madwarp_error_set(
            error,
            "it fits both %s and %s; `change use_eventid True` tells processes apart by their numbers, and "
            "`change keep_ordering True` by the order of their particles",
            theory->subprocesses[match.subprocess].name, theory->subprocesses[match.rival].name);
        return MADWARP_REWEIGHT_DECLINED;
    }
    if (!madwarp_is_in_beam_frame(externals))
        return refuse(MADWARP_REWEIGHT_DECLINED, error,
                      "it was boosted out of the frame in which madevent writes events");
    if (madwarp_module_prepare(*self->team->modules, match.subprocess, error) != 0)
        return MADWARP_REWEIGHT_DECLINED;

    self->orderings[0] = match.ordering;
    const size_t count = job->keeps_order || job->identical == MADWARP_FIRST_ORDERING
                             ? 1
                             : madwarp_list_orderings(externals, &match.ordering, self->orderings);
    if (count == 0)
        return refuse(MADWARP_REWEIGHT_DECLINED, error, "its identical particles have too many orderings");
    if (count > 1 && job->identical == MADWARP_REFUSE_ORDERINGS)
        return refuse(MADWARP_REWEIGHT_STOPPED, error,
                      "identical particles have different mothers, and identical_particle_in_prod_and_decay "
                      "is `crash`");
    if (count > 1 && self->first_ambiguous == MADWARP_NO_EVENT)
        self->first_ambiguous = self->round->first_number + index;

    if (point == job->points)
        event->at_rest = frame_of(job->frame, externals, &match.ordering);
    momentum momenta[MADWARP_MOST_LEGS];
    madwarp_frame_momenta(externals, event->at_rest, momenta);
    const evaluation added = {.subprocess = match.subprocess,
                              .helicity = count == 1 ? helicity_row(self, externals, &match) : 0,
                              .legs = externals->count,
                              .event = index,
                              .share = 1.0 / (double)count};
    for (size_t ordering = 0; ordering < count; ordering++)
        add_evaluation(self, added, momenta, &self->orderings[ordering]);
    return MADWARP_REWEIGHT_DONE;
}

static int compare_evaluations(const void *first, const void *second)
{
    const evaluation *a = first, *b = second;
    if (a->subprocess != b->subprocess)
        return a->subprocess < b->subprocess ? -1 : 1;
    if (a->helicity != b->helicity)
        return a->helicity < b->helicity ? -1 : 1;
    return (a->momenta > b->momenta) - (a->momenta < b->momenta);
}

static void add_to_batch(madwarp_arrangement *self, size_t index)
{
    const evaluation *next = &self->evaluations[index];
    if (index == 0 || next->subprocess != next[-1].subprocess) {
        self->batches =
            madwarp_grow(self->batches, &self->batch_capacity, self->batch_count + 1, sizeof *self->batches);
        self->batches[self->batch_count++] =
            (madwarp_module_batch){.subprocess = next->subprocess,
                                   .legs = (size_t)next->legs,
                                   .momenta = (const double *)(const void *)(self->momenta + next->momenta),
                                   .running = self->running + index,
                                   .helicities = self->helicities + index,
                                   .matrix_elements = self->results + index};
    }
    self->batches[self->batch_count - 1].count++;
}

static void sort(madwarp_arrangement *self)
{
    if (self->count == 0)
        return;
    qsort(self->evaluations, self->count, sizeof *self->evaluations, compare_evaluations);
    free_sorted(self);
    self->momenta = madwarp_allocate(self->momentum_count, sizeof *self->momenta);
    self->running = madwarp_allocate(self->count, sizeof *self->running);
    self->helicities = madwarp_allocate(self->count, sizeof *self->helicities);
    self->results = madwarp_allocate(self->count, sizeof *self->results);
    for (size_t index = 0, start = 0; index < self->count; index++) {
        evaluation *next = &self->evaluations[index];
        const madwarp_first_line *first = &self->round->events[next->event].event.first;
        memcpy(self->momenta + start, self->unsorted + next->momenta, (size_t)next->legs * sizeof(momentum));
        next->momenta = start;
        start += (size_t)next->legs;
        self->running[index] = (madwarp_running){first->scale, first->alpha_s};
        add_to_batch(self, index);
    }
}

madwarp_reweight_status madwarp_arrange(madwarp_arrangement *self, madwarp_round *round,
                                        const madwarp_point *point, const madwarp_team *team,
                                        madwarp_error *error)
{
    self->round = round;
    self->team = team;
    self->count = self->momentum_count = self->batch_count = 0;
    self->first_ambiguous = MADWARP_NO_EVENT;
    for (size_t index = 0; index < round->count; index++) {
        madwarp_error cause;
        const madwarp_reweight_status status =
            round->events[index].jacobian == 0 ? MADWARP_REWEIGHT_DONE
                                               : add_event(self, &round->events[index], index, point, &cause);
        if (status != MADWARP_REWEIGHT_DONE) {
            madwarp_error_set(error, "event %zu: %s", round->first_number + index, cause.message);
            return status;
        }
    }
    sort(self);
    return MADWARP_REWEIGHT_DONE;
}

size_t madwarp_arrangement_first_ambiguous(const madwarp_arrangement *self)
{
    return self->first_ambiguous;
}

static int choose_helicities(madwarp_arrangement *self, size_t summed_from, madwarp_error *error)
{
    for (size_t index = 0; index < self->count; index++) {
        const evaluation *next = &self->evaluations[index];
        const size_t number = self->round->first_number + next->event;
        self->helicities[index] = number < summed_from ? next->helicity : 0;
        if (self->helicities[index] == NO_SUCH_ROW)
            return madwarp_error_set(
                error,
                "event %zu: its subprocess has no such helicities; `change helicity False` sums over them",
                number);
    }
    return 0;
}

int madwarp_arrangement_evaluate(madwarp_arrangement *self, const madwarp_point *point, size_t summed_from,
                                 double *matrix_elements, madwarp_error *error)
{
    if (choose_helicities(self, summed_from, error) != 0 ||
        madwarp_team_evaluate(self->team, point, self->batches, self->batch_count, error) != 0)
        return -1;
    memset(matrix_elements, 0, self->round->count * sizeof *matrix_elements);
    for (size_t index = 0; index < self->count; index++) {
        const double result = self->results[index];
        double *total = &matrix_elements[self->evaluations[index].event];
        if (self->job->identical != MADWARP_LARGEST_ORDERING)
            *total += result * self->evaluations[index].share;
        else if (isnan(result) || fabs(result) > fabs(*total))
            *total = result;
    }
    return 0;
}
