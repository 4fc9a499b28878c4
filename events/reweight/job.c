/* Reads the lines that job.h describes, and checks all that the other files rely on. */
#include "events/reweight/job.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef bool line_reader(madwarp_reweight_job *job, madwarp_span line);

static bool take_below(madwarp_span *line, size_t limit, int *value)
{
    return madwarp_take_integer(line, value) && *value >= 0 && (size_t)*value < limit;
}

static bool take_flag(madwarp_span *line, bool *flag)
{
    int value = 0;
    const bool is_valid = take_below(line, 2, &value);
    *flag = value;
    return is_valid;
}

static bool is_spent(madwarp_span line)
{
    return madwarp_span_length(madwarp_span_trim(line)) == 0;
}

static bool read_numbers(madwarp_numbers *numbers, madwarp_span line)
{
    while (!is_spent(line)) {
        numbers->items = madwarp_grow(numbers->items, &numbers->capacity, numbers->count + 1, sizeof(double));
        if (!madwarp_take_real(&line, &numbers->items[numbers->count++]))
            return false;
    }
    return true;
}

static bool read_rules(madwarp_reweight_job *job, madwarp_span line)
{
    int identical;
    if (!take_below(&line, MADWARP_FIRST_ORDERING + 1, &identical))
        return false;
    job->identical = identical;
    return take_flag(&line, &job->keeps_order) && take_flag(&line, &job->uses_process) &&
           take_flag(&line, &job->writes_events);
}

static bool read_frame(madwarp_reweight_job *job, madwarp_span line)
{
    for (int leg; !is_spent(line); job->frame |= 1U << (leg - 1))
        if (!take_below(&line, MADWARP_MOST_LEGS + 1, &leg) || leg == 0)
            return false;
    return true;
}

static bool read_scale(madwarp_reweight_job *job, madwarp_span line)
{
    madwarp_card_coupling *coupling = &job->coupling;
    return madwarp_take_integer(&line, &job->scale_choice) && madwarp_take_real(&line, &coupling->at_z) &&
           madwarp_take_real(&line, &coupling->z_mass) && madwarp_take_real(&line, &coupling->bottom_mass) &&
           madwarp_take_real(&line, &coupling->charm_mass);
}

static bool read_theory(madwarp_reweight_job *job, madwarp_span line)
{
    int count;
    if (!take_below(&line, INT_MAX, &count))
        return false;
    job->theories =
        madwarp_grow(job->theories, &job->theory_capacity, job->theory_count + 1, sizeof *job->theories);
    job->theories[job->theory_count++] = (madwarp_theory){.parameter_count = count};
    return true;
}

static bool read_module(madwarp_reweight_job *job, madwarp_span line)
{
    if (!job->theory_count)
        return false;
    madwarp_theory *last = &job->theories[job->theory_count - 1];
    last->paths = (char **)madwarp_grow((void *)last->paths, &last->path_capacity, last->path_count + 1,
                                        sizeof(char *));
    last->paths[last->path_count++] = madwarp_span_copy(madwarp_span_trim(line));
    return true;
}

static bool read_subprocess(madwarp_reweight_job *job, madwarp_span line)
{
    madwarp_subprocess added;
    if (!job->theory_count || !madwarp_take_integer(&line, &added.process) ||
        !take_flag(&line, &added.is_mirrored))
        return false;
    madwarp_theory *last = &job->theories[job->theory_count - 1];
    added.name = madwarp_span_copy(madwarp_span_trim(line));
    last->subprocesses = madwarp_grow(last->subprocesses, &last->subprocess_capacity,
                                      last->subprocess_count + 1, sizeof added);
    last->subprocesses[last->subprocess_count++] = added;
    return true;
}

static bool read_flavours(madwarp_reweight_job *job, madwarp_span line)
{
    madwarp_theory *last = job->theory_count ? &job->theories[job->theory_count - 1] : NULL;
    if (!last || !last->subprocess_count)
        return false;
    madwarp_flavours added = {.subprocess = last->subprocess_count - 1};
    while (!is_spent(line))
        if (added.count == MADWARP_MOST_LEGS || !madwarp_take_integer(&line, &added.codes[added.count++]))
            return false;
    last->flavours =
        madwarp_grow(last->flavours, &last->flavour_capacity, last->flavour_count + 1, sizeof added);
    last->flavours[last->flavour_count++] = added;
    return true;
}

static bool read_point(madwarp_reweight_job *job, madwarp_span line)
{
    int theory, helicities;
    bool allows_missing;
    if (!take_below(&line, job->theory_count, &theory) ||
        !take_below(&line, MADWARP_OWN_UNLESS_AMBIGUOUS + 1, &helicities) ||
        !take_flag(&line, &allows_missing))
        return false;
    job->points = madwarp_grow(job->points, &job->point_capacity, job->point_count + 1, sizeof *job->points);
    job->points[job->point_count++] = (madwarp_point){.name = madwarp_span_copy(madwarp_span_trim(line)),
                                                      .theory = (size_t)theory,
                                                      .helicities = helicities,
                                                      .allows_missing = allows_missing};
    return true;
}

static bool read_parameters(madwarp_reweight_job *job, madwarp_span line)
{
    return job->point_count && read_numbers(&job->points[job->point_count - 1].parameters, line);
}

static bool read_masses(madwarp_reweight_job *job, madwarp_span line)
{
    return job->point_count && read_numbers(&job->points[job->point_count - 1].masses, line);
}

static bool read_line(madwarp_reweight_job *job, madwarp_span line)
{
    static const struct {
        const char *keyword;
        line_reader *read;
    } KINDS[] = {{"rules", read_rules},       {"frame", read_frame},   {"scale", read_scale},
                 {"theory", read_theory},     {"module", read_module}, {"subprocess", read_subprocess},
                 {"flavours", read_flavours}, {"point", read_point},   {"parameters", read_parameters},
                 {"masses", read_masses}};
    for (size_t kind = 0; kind < sizeof KINDS / sizeof *KINDS; kind++)
        if (madwarp_span_starts_with(line, KINDS[kind].keyword))
            return KINDS[kind].read(job, (madwarp_span){line.start + strlen(KINDS[kind].keyword), line.end});
    return false;
}

int madwarp_reweight_job_parse(madwarp_reweight_job *job, madwarp_span text, madwarp_error *error)
{
    for (size_t number = 1; !is_spent(text); number++)
        if (!read_line(job, madwarp_take_line(&text)))
            return madwarp_error_set(error, "line %zu of the reweighting job is not understood", number);
    if (job->point_count < 2 || job->points[0].theory != 0 || (job->writes_events && job->point_count != 2))
        return madwarp_error_set(error, "the reweighting job has the wrong points");
    for (size_t index = 0; index < job->theory_count; index++)
        if (!job->theories[index].path_count)
            return madwarp_error_set(error, "a theory of the reweighting job has no module");
    for (const madwarp_point *point = job->points; point < job->points + job->point_count; point++)
        if (point->parameters.count != (size_t)job->theories[point->theory].parameter_count ||
            point->masses.count % 2)
            return madwarp_error_set(error, "the point `%s` has the wrong count of numbers", point->name);
    return 0;
}

void madwarp_reweight_job_free(madwarp_reweight_job *job)
{
    for (size_t index = 0; index < job->theory_count; index++) {
        madwarp_theory *theory = &job->theories[index];
        for (size_t subprocess = 0; subprocess < theory->subprocess_count; subprocess++)
            free(theory->subprocesses[subprocess].name);
        for (size_t copy = 0; copy < theory->path_count; copy++)
            free(theory->paths[copy]);
        free((void *)theory->paths);
        free(theory->subprocesses);
        free(theory->flavours);
    }
    for (size_t index = 0; index < job->point_count; index++) {
        free(job->points[index].name);
        free(job->points[index].parameters.items);
        free(job->points[index].masses.items);
    }
    free(job->theories);
    free(job->points);
}
