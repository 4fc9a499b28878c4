/* The points follow each other, since a module holds the couplings of one at a time. */
#include "events/reweight/weigher.h"

#include "events/systematics/history.h"

#include <stdlib.h>
#include <string.h>

int madwarp_reweigher_open(madwarp_reweigher *self, const madwarp_reweight_job *job,
                           const madwarp_reweight_options *options, madwarp_error *error)
{
    *self = (madwarp_reweigher){.job = job,
                                .options = options,
                                .teams = madwarp_allocate(job->theory_count, sizeof(madwarp_team)),
                                .sample = madwarp_arrangement_new(job),
                                .other = madwarp_arrangement_new(job),
                                .first_ambiguous = MADWARP_NO_EVENT};
    for (size_t index = 0; index < job->theory_count; index++)
        if (madwarp_team_open(&self->teams[index], &job->theories[index], options->backend, error) != 0)
            return -1;
    return 0;
}

void madwarp_reweigher_close(madwarp_reweigher *self)
{
    for (size_t index = 0; index < self->job->theory_count; index++)
        madwarp_team_close(&self->teams[index]);
    free(self->teams);
    madwarp_arrangement_free(self->sample);
    madwarp_arrangement_free(self->other);
}

static bool have_same_masses(const madwarp_point *one, const madwarp_point *other)
{
    return one->masses.count == other->masses.count &&
           (!one->masses.count ||
            !memcmp(one->masses.items, other->masses.items, one->masses.count * sizeof(double)));
}

static madwarp_reweight_status adapt_masses(const madwarp_reweight_job *job, madwarp_round *round,
                                            const madwarp_point *point, madwarp_error *error)
{
    if (point > job->points + 1 && have_same_masses(point, point - 1))
        return MADWARP_REWEIGHT_DONE;
    for (size_t index = 0; index < round->count; index++) {
        madwarp_round_event *next = &round->events[index];
        if (!madwarp_changes_masses(&next->externals, point))
            continue;
        if (!job->writes_events) {
            madwarp_error_set(
                error,
                "event %zu: %s changes the mass of an outgoing particle, which takes new momenta: add "
                "`change output 2.0` to the card",
                round->first_number + index, point->name);
            return MADWARP_REWEIGHT_STOPPED;
        }
        if (job->scale_choice < 1 || job->scale_choice > MADWARP_DYNAMICAL_SCALES) {
            madwarp_error_set(error, "event %zu: its dynamical_scale_choice gives no scale for new momenta",
                              round->first_number + index);
            return MADWARP_REWEIGHT_DECLINED;
        }
        next->jacobian = madwarp_reshuffle(&next->event, &next->externals, point);
        double scales[MADWARP_DYNAMICAL_SCALES + 1];
        madwarp_dynamical_scales(scales, &next->event);
        next->event.first.scale = scales[job->scale_choice];
        next->event.first.alpha_s = madwarp_card_alpha_s(&job->coupling, next->event.first.scale);
    }
    return MADWARP_REWEIGHT_DONE;
}

static size_t summed_from(const madwarp_reweigher *self, const madwarp_point *point)
{
    const bool sums_all =
        point->helicities == MADWARP_SUM_HELICITIES ||
        (point->helicities == MADWARP_OWN_UNLESS_AMBIGUOUS && self->first_ambiguous != MADWARP_NO_EVENT);
    return sums_all ? 0 : self->first_ambiguous;
}

static int find_denominators(madwarp_reweigher *self, const madwarp_round *round, const madwarp_point *point,
                             double *denominators, madwarp_error *error)
{
    if (madwarp_arrangement_evaluate(self->sample, self->job->points, summed_from(self, point), denominators,
                                     error) != 0)
        return -1;
    for (size_t index = 0; index < round->count; index++)
        if (denominators[index] == 0 || !isfinite(denominators[index]))
            return madwarp_error_set(
                error, "event %zu: its matrix element is %s with the file's own param_card",
                round->first_number + index, denominators[index] == 0 ? "zero" : "not finite");
    return 0;
}

static int find_ratios(madwarp_reweigher *self, madwarp_arrangement *arranged, const madwarp_round *round,
                       const madwarp_point *point, const double *denominators, double *ratios,
                       madwarp_error *error)
{
    if (madwarp_arrangement_evaluate(arranged, point, summed_from(self, point), ratios, error) != 0)
        return -1;
    for (size_t index = 0; index < round->count; index++) {
        ratios[index] *= round->events[index].jacobian / denominators[index];
        if (!isfinite(ratios[index]))
            return madwarp_error_set(error, "event %zu: its matrix element is not finite at %s",
                                     round->first_number + index, point->name);
    }
    return 0;
}

madwarp_reweight_status madwarp_reweigh(madwarp_reweigher *self, madwarp_round *round, double *ratios,
                                        madwarp_error *error)
{
    const madwarp_reweight_job *job = self->job;
    madwarp_reweight_status status = madwarp_arrange(self->sample, round, job->points, self->teams, error);
    if (status != MADWARP_REWEIGHT_DONE)
        return status;
    if (self->first_ambiguous == MADWARP_NO_EVENT)
        self->first_ambiguous = madwarp_arrangement_first_ambiguous(self->sample);

    /* Until the end, the row of the sample's own point holds its matrix elements. */
    double *denominators = ratios;
    for (size_t index = 1; index < job->point_count; index++) {
        const madwarp_point *point = &job->points[index], *last = point - 1;
        if ((index == 1 || summed_from(self, point) != summed_from(self, last)) &&
            find_denominators(self, round, point, denominators, error) != 0)
            return MADWARP_REWEIGHT_STOPPED;
        status = adapt_masses(job, round, point, error);
        const bool is_like_sample = point->theory == 0 && !job->writes_events;
        const bool is_like_last =
            index > 1 && point->theory == last->theory && point->allows_missing == last->allows_missing;
        if (status == MADWARP_REWEIGHT_DONE && !is_like_sample && !is_like_last)
            status = madwarp_arrange(self->other, round, point, &self->teams[point->theory], error);
        if (status != MADWARP_REWEIGHT_DONE)
            return status;
        if (find_ratios(self, is_like_sample ? self->sample : self->other, round, point, denominators,
                        ratios + index * round->count, error) != 0)
            return MADWARP_REWEIGHT_STOPPED;
    }
    for (size_t index = 0; index < round->count; index++)
        ratios[index] = 1;
    return MADWARP_REWEIGHT_DONE;
}
