/* A bridge: one process on one backend. It checks each batch, and keeps a program for every *kind* of event
 * that it has met, with channel weights or without. The kinds are the sum over the live helicities, then each
 * fixed helicity, and then that sum for each verdict on parity: see zeros.h. */
#include "backends/backend.h"
#include "base/error.h"
#include "bridge/measure.h"
#include "bridge/zeros.h"

#include <stdlib.h>
#include <string.h>

typedef struct event_kind {
    const zero_pattern *pattern; /* or NULL, if parity is not used */
    program *programs[2];        /* the second has channel weights */
} event_kind;

struct madwarp_bridge {
    plan plan;
    const char *const *parameter_names;
    const backend *backend;
    const void *codelets;
    plan_strategy strategy;
    double tmin;
    int threads;
    size_t events_to_come;
    double other_flops;
    uint32_t *rows; /* 0, 1, 2 and on: each is the list for one fixed helicity */
    uint32_t *live_rows, live_count;
    double *weights;
    bool has_opposites; /* the live helicities are pairs of them */
    zero_pattern *patterns;
    size_t sum_kind; /* of the last event that fixed no helicity */
    event_kind *kinds;
    size_t kind_count;
};

enum { WHOLE_SUM_KIND };

static void forget_programs(madwarp_bridge *self)
{
    for (size_t i = 0; self->kinds && i < 2 * self->kind_count; i++) {
        program **kept = &self->kinds[i / 2].programs[i % 2];
        if (*kept)
            self->backend->release(*kept);
        *kept = NULL;
    }
}

static size_t first_parity_kind(const madwarp_bridge *self)
{
    return (size_t)self->plan.header->helicity_count + 1;
}

void madwarp_bridge_destroy(madwarp_bridge *bridge)
{
    if (!bridge)
        return;
    forget_programs(bridge);
    if (bridge->backend && bridge->backend->close)
        bridge->backend->close((backend *)bridge->backend);
    zero_patterns_free(&bridge->patterns);
    free(bridge->kinds);
    free(bridge->rows);
    free(bridge->live_rows);
    free(bridge->weights);
    free(bridge);
}

static int fill(madwarp_bridge *self, const madwarp_process *process, const char *name, const char *precision,
                madwarp_error *error)
{
    if (!process)
        return madwarp_error_set(error, "no process was given");
    if (process->version != PROCESS_VERSION)
        return madwarp_error_set(error,
                                 "the kernels have format %u and madwarp %s reads format %u: attach or "
                                 "compile again with this release",
                                 process->version, madwarp_version(), PROCESS_VERSION);
    if (plan_load(&self->plan, process->plan, (size_t)(process->plan_end - process->plan), error) != 0)
        return -1;
    if (!(self->backend = backend_choose(process, name ? name : "auto", precision ? precision : "double",
                                         &self->codelets, error)))
        return -1;

    const plan_header *header = self->plan.header;
    self->rows = calloc(header->helicity_count, sizeof *self->rows);
    self->live_rows = calloc(header->helicity_count, sizeof *self->live_rows);
    self->weights = calloc(header->helicity_count, sizeof *self->weights);
    self->kind_count = first_parity_kind(self);
    self->kinds = calloc(self->kind_count, sizeof *self->kinds);
    if (!self->rows || !self->live_rows || !self->weights || !self->kinds)
        return madwarp_error_set(error, "out of memory");
    for (uint32_t i = 0; i < header->helicity_count; i++)
        self->rows[i] = i;
    self->parameter_names = process->parameter_names;
    self->tmin = -1;
    self->threads = 1;
    return madwarp_bridge_set_helicities(self, NULL, NULL, error);
}

madwarp_bridge *madwarp_bridge_create(const madwarp_process *process, const char *backend_name,
                                      const char *precision, madwarp_error *error)
{
    madwarp_bridge *self = calloc(1, sizeof *self);
    if (!self)
        madwarp_error_set(error, "out of memory");
    else if (fill(self, process, backend_name, precision, error) == 0)
        return self;
    madwarp_bridge_destroy(self);
    return NULL;
}

int madwarp_bridge_set_helicities(madwarp_bridge *bridge, const int *live, const double *weights,
                                  madwarp_error *error)
{
    (void)error;
    uint32_t count = 0;
    bool changed = false;
    for (uint32_t i = 0; i < bridge->plan.header->helicity_count; i++) {
        bridge->weights[i] = weights ? weights[i] : 1;
        if (live && !live[i])
            continue;
        changed |= bridge->live_rows[count] != i;
        bridge->live_rows[count++] = i;
    }
    if (changed || count != bridge->live_count)
        forget_programs(bridge);
    bridge->live_count = count;
    bridge->has_opposites = count % 2 == 0;
    for (uint32_t i = 0; i < count; i++)
        bridge->has_opposites &= bridge->live_rows[i] + bridge->live_rows[count - 1 - i] ==
                                 bridge->plan.header->helicity_count - 1;
    return 0;
}

int madwarp_bridge_set_channel_strategy(madwarp_bridge *bridge, int sde_strategy, double tmin_for_channel,
                                        madwarp_error *error)
{
    if (sde_strategy != 1 && sde_strategy != 2)
        return madwarp_error_set(error, "sde_strategy is %d: use 1 or 2", sde_strategy);
    plan_strategy strategy = PLAN_STRATEGY_PROPAGATORS;
    if (sde_strategy == 1)
        strategy = tmin_for_channel == -1 ? PLAN_STRATEGY_DIAGRAMS : PLAN_STRATEGY_DAMPED_DIAGRAMS;
    uint32_t refusal = bridge->plan.header->recipes[strategy].refusal;
    if (refusal != PLAN_NONE)
        return madwarp_error_set(
            error,
            "there is no kernel for sde_strategy %d with tmin_for_channel %g (%s): use another setting",
            sde_strategy, tmin_for_channel, bridge->plan.text + refusal);
    if (strategy != bridge->strategy) {
        forget_programs(bridge);
        zero_patterns_free(&bridge->patterns);
        bridge->kind_count = first_parity_kind(bridge);
        bridge->sum_kind = WHOLE_SUM_KIND;
    }
    bridge->strategy = strategy;
    bridge->tmin = tmin_for_channel;
    return 0;
}

int madwarp_bridge_set_threads(madwarp_bridge *bridge, int threads, madwarp_error *error)
{
    enum { MOST_THREADS = 1024 };
    if (threads < 1 || threads > MOST_THREADS)
        return madwarp_error_set(error, "%d threads were asked for: use 1 to %d", threads, MOST_THREADS);
    bridge->threads = threads;
    return 0;
}

void madwarp_bridge_keep_arrays(madwarp_bridge *bridge, size_t event_count, double *momenta,
                                double *parameters)
{
    const plan_header *header = bridge->plan.header;
    const host_range kept[LOCKABLE_COUNT] = {
        {momenta, momenta ? event_count * 4 * header->leg_count * sizeof *momenta : 0},
        {parameters, parameters ? event_count * header->parameter_count * sizeof *parameters : 0}};
    if (bridge->backend->keep_arrays)
        bridge->backend->keep_arrays((backend *)bridge->backend, kept);
}

void madwarp_bridge_expect(madwarp_bridge *bridge, size_t event_count)
{
    bridge->events_to_come = event_count;
}

void madwarp_bridge_expect_flops(madwarp_bridge *bridge, double flops)
{
    bridge->other_flops = flops;
}

static program *program_for(madwarp_bridge *self, size_t kind, bool weighs_channels, madwarp_error *error)
{
    program **kept = &self->kinds[kind].programs[weighs_channels];
    if (!*kept) {
        const zero_pattern *pattern = self->kinds[kind].pattern;
        const bool is_halved = pattern && pattern->has_parity && self->has_opposites,
                   is_fixed = kind != WHOLE_SUM_KIND && !pattern;
        const uint32_t count = is_fixed ? 1 : self->live_count;
        request wanted = {.plan = &self->plan,
                          .codelets = self->codelets,
                          .strategy = self->strategy,
                          .weighs_channels = weighs_channels,
                          .helicities = is_fixed ? &self->rows[kind - 1] : self->live_rows,
                          .live_count = count,
                          .helicity_count = is_halved ? count / 2 : count,
                          .conjugates = pattern ? pattern->conjugates : NULL};
        *kept = self->backend->prepare(self->backend, &wanted, error);
    }
    return *kept;
}

const char *madwarp_bridge_backend(const madwarp_bridge *bridge)
{
    return bridge->backend->name;
}

const char *madwarp_bridge_notice(madwarp_bridge *bridge)
{
    const char *notice = bridge->backend->notice;
    if (notice)
        ((backend *)bridge->backend)->notice = NULL;
    return notice;
}

long madwarp_bridge_count(madwarp_bridge *bridge, madwarp_count what)
{
    const plan_header *header = bridge->plan.header;
    if (what == MADWARP_COUNT_FLOPS) {
        const program *whole = program_for(bridge, bridge->sum_kind, true, NULL);
        return whole ? whole->flops : -1;
    }
    const long counts[] = {[MADWARP_COUNT_LEGS] = header->leg_count,
                           [MADWARP_COUNT_INCOMING] = header->incoming_count,
                           [MADWARP_COUNT_HELICITIES] = header->helicity_count,
                           [MADWARP_COUNT_COLOUR_FLOWS] = header->colour_count,
                           [MADWARP_COUNT_CHANNELS] = header->diagram_count,
                           [MADWARP_COUNT_PARAMETERS] = header->parameter_count,
                           [MADWARP_COUNT_LANES] = bridge->backend->lanes};
    return (size_t)what < sizeof counts / sizeof *counts ? counts[what] : -1;
}

const char *madwarp_bridge_parameter(const madwarp_bridge *bridge, int parameter)
{
    return (uint32_t)parameter < bridge->plan.header->parameter_count ? bridge->parameter_names[parameter]
                                                                      : NULL;
}

const int *madwarp_bridge_helicity(const madwarp_bridge *bridge, int helicity)
{
    const plan *of = &bridge->plan;
    size_t row = (uint32_t)helicity - 1;
    return row < of->header->helicity_count ? of->helicities + row * of->header->leg_count : NULL;
}

/* Compilers make vectors of a loop with a fixed length and no exit. */
enum { CHECKED_AT_ONCE = 64 };

static bool all_within(const int *numbers, uint32_t most)
{
    uint32_t excesses = 0;
    for (size_t i = 0; i < CHECKED_AT_ONCE; i++)
        excesses += (uint32_t)numbers[i] > most;
    return excesses == 0;
}

static int check_numbers(const int *numbers, size_t count, uint32_t most, const char *what,
                         madwarp_error *error)
{
    if (!numbers)
        return 0;
    size_t checked = 0;
    while (count - checked >= CHECKED_AT_ONCE && all_within(numbers + checked, most))
        checked += CHECKED_AT_ONCE;
    for (size_t i = checked; i < count; i++)
        if ((uint32_t)numbers[i] > most)
            return madwarp_error_set(error, "event %zu has %s %d, and the process has only 1 to %u", i + 1,
                                     what, numbers[i], most);
    return 0;
}

static int check_batch(const madwarp_bridge *self, const madwarp_batch *batch, madwarp_error *error)
{
    const plan_header *header = self->plan.header;
    if (!batch || batch->size != sizeof *batch)
        return madwarp_error_set(
            error,
            "the batch's size is not sizeof(madwarp_batch): set it, and link a madwarp as new as its header");
    if (batch->event_count == 0)
        return 0;
    if (!batch->momenta || !batch->matrix_elements || (header->parameter_count && !batch->parameters))
        return madwarp_error_set(error, "a batch needs momenta, parameters and matrix_elements");
    if (batch->parameter_stride && batch->parameter_stride < header->parameter_count)
        return madwarp_error_set(error, "parameter_stride is less than the process's %u parameters",
                                 header->parameter_count);
    if ((batch->helicities && !batch->helicity_randoms) || (batch->colours && !batch->colour_randoms))
        return madwarp_error_set(
            error, "choosing helicities needs helicity_randoms, and choosing colours colour_randoms");
    if (check_numbers(batch->channels, batch->event_count, header->diagram_count, "channel", error) != 0 ||
        check_numbers(batch->fixed_helicities, batch->event_count, header->helicity_count, "helicity",
                      error) != 0)
        return -1;
    return check_numbers(batch->configs, batch->event_count,
                         header->config_count ? header->config_count : INT32_MAX, "configuration", error);
}

static int run(madwarp_bridge *self, const madwarp_batch *batch, size_t kind, const size_t *events,
               size_t count, errand *meanwhile, madwarp_error *error)
{
    if (count == 0)
        return 0;
    program *prepared = program_for(self, kind, batch->channels != NULL, error);
    selection chosen = {batch,
                        events,
                        count,
                        self->weights,
                        self->tmin,
                        self->threads,
                        self->events_to_come,
                        self->other_flops,
                        meanwhile};
    return prepared ? self->backend->run(prepared, &chosen, error) : -1;
}

/* Sets `sum_kind` for an event that fixes no helicity. Its pattern is NULL if that makes no difference. */
static int find_sum_kind(madwarp_bridge *self, const madwarp_batch *batch, size_t event,
                         const zero_pattern **pattern, madwarp_error *error)
{
    *pattern = NULL;
    if (!self->plan.header->allows_parity)
        return 0;
    if (!(*pattern = zero_patterns_find(&self->patterns, &self->plan, self->strategy, batch, event)))
        return madwarp_error_set(error, "out of memory");
    const size_t kind = first_parity_kind(self) + (*pattern)->verdict;
    if (kind >= self->kind_count) {
        event_kind *more = realloc(self->kinds, (kind + 1) * sizeof *more);
        if (!more)
            return madwarp_error_set(error, "out of memory");
        memset(more + self->kind_count, 0, (kind + 1 - self->kind_count) * sizeof *more);
        self->kinds = more;
        self->kind_count = kind + 1;
    }
    self->kinds[kind].pattern = *pattern;
    self->sum_kind = kind;
    return 0;
}

static int find_kinds(madwarp_bridge *self, const madwarp_batch *batch, size_t *kinds, madwarp_error *error)
{
    const zero_pattern *pattern;
    for (size_t i = 0; i < batch->event_count; i++) {
        kinds[i] = batch->fixed_helicities ? (size_t)batch->fixed_helicities[i] : 0;
        if (!kinds[i] && find_sum_kind(self, batch, i, &pattern, error) != 0)
            return -1;
        kinds[i] = kinds[i] ? kinds[i] : self->sum_kind;
    }
    return 0;
}

/* Sorts the events by their kind, since the lanes of a warp share a program. */
static int run_by_kind(madwarp_bridge *self, const madwarp_batch *batch, madwarp_error *error)
{
    size_t *kinds = calloc(2 * batch->event_count, sizeof *kinds);
    if (!kinds)
        return madwarp_error_set(error, "out of memory");
    int status = find_kinds(self, batch, kinds, error);
    const size_t count = self->kind_count;
    size_t *events = kinds + batch->event_count, *ends = calloc(count + 1, sizeof *ends);
    if (!ends) {
        free(kinds);
        return madwarp_error_set(error, "out of memory");
    }
    for (size_t i = 0; i < batch->event_count; i++)
        ends[kinds[i] + 1]++;
    for (size_t kind = 0; kind < count; kind++)
        ends[kind + 1] += ends[kind];
    for (size_t i = 0; i < batch->event_count; i++)
        events[ends[kinds[i]]++] = i;
    for (size_t kind = 0, first = 0; kind < count && status == 0; first = ends[kind++])
        status = run(self, batch, kind, events + first, ends[kind] - first, NULL, error);
    free(ends);
    free(kinds);
    return status;
}

int madwarp_bridge_evaluate(madwarp_bridge *bridge, const madwarp_batch *batch, madwarp_error *error)
{
    if (check_batch(bridge, batch, error) != 0)
        return -1;
    bridge->events_to_come -=
        batch->event_count < bridge->events_to_come ? batch->event_count : bridge->events_to_come;
    if (batch->event_count == 0)
        return 0;
    if (batch->fixed_helicities)
        return run_by_kind(bridge, batch, error);
    const zero_pattern *pattern;
    if (find_sum_kind(bridge, batch, 0, &pattern, error) != 0)
        return -1;
    /* Nearly always all events are like the first. A batch that turns out otherwise is done again. */
    zero_survey survey = zero_survey_begin(pattern, batch);
    if (run(bridge, batch, bridge->sum_kind, NULL, batch->event_count, &survey.base, error) != 0)
        return -1;
    return zero_survey_finish(&survey) ? 0 : run_by_kind(bridge, batch, error);
}

double madwarp_bridge_time_on_device(madwarp_bridge *bridge, const madwarp_batch *batch, int repeats,
                                     madwarp_error *error)
{
    if (check_batch(bridge, batch, error) != 0)
        return -1;
    if (!bridge->backend->time_on_device || batch->event_count == 0)
        return 0;
    const zero_pattern *pattern;
    if (find_sum_kind(bridge, batch, 0, &pattern, error) != 0)
        return -1;
    zero_survey survey = zero_survey_begin(pattern, batch);
    program *prepared = program_for(bridge, zero_survey_finish(&survey) ? bridge->sum_kind : WHOLE_SUM_KIND,
                                    batch->channels != NULL, error);
    selection all = {batch, NULL, batch->event_count, bridge->weights, bridge->tmin, 1, 0, 0, NULL};
    return prepared ? bridge->backend->time_on_device(prepared, &all, repeats, error) : -1;
}

size_t madwarp_bridge_lone_events(const madwarp_bridge *bridge)
{
    size_t count = 0;
    for (size_t i = 0; i < 2 * bridge->kind_count; i++) {
        const program *kept = bridge->kinds[i / 2].programs[i % 2];
        count += kept ? kept->lone_events : 0;
    }
    return count;
}
