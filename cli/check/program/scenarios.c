/* The ways in which a sample is evaluated for a comparison, by the Fortran and by a candidate. */
#include "cli/check/program/scenarios.h"

#include <float.h>
#include <math.h>

/* Scenarios that do not visit every channel. The count is odd, so that the last warp is ragged. */
enum { SHORT_SCENARIO = 37 };

/* More than a backend waits for before it gives an event helicity lanes. */
enum { LONE_EVENTS = 40 };

/* The first gives the whole matrix element, of which the others' channel weights are shares. None has a
 * tmin_for_channel with sde_strategy=1, since stock then reads an unset variable. */
const scenario scenarios[SCENARIO_COUNT] = {
    {"no channel", -1, 0, false, false},
    {"sde_strategy=1", -1, 1, false, false},
    {"sde_strategy=2", -1, 2, false, false},
    {"sde_strategy=2, tmin_for_channel=-0.01", -0.01, 2, true, false},
    {"nhel=1", -1, 1, true, true},
};

results results_new(size_t count, size_t flows)
{
    return (results){count,
                     flows,
                     harness_allocate(count, sizeof(double)),
                     harness_allocate(count * flows, sizeof(double)),
                     harness_allocate(count, sizeof(double)),
                     harness_allocate(count, sizeof(int)),
                     harness_allocate(count, sizeof(int))};
}

double colour_weight(const results *of, size_t event, size_t flow)
{
    return flow < of->flows ? of->colour_weights[event * of->flows + flow] : 0;
}

double colour_sum(const results *of, size_t event, int row)
{
    double sum = 0;
    for (size_t flow = 0; flow < of->flows; flow++)
        sum += !row || host_allows_colour((int)flow + 1, row) ? colour_weight(of, event, flow) : 0;
    return sum;
}

/* madevent's rule: by JAMP2 among the flows that the configuration allows, or among all if those vanish. */
int choose_colour(const sample *events, const scenario *in, const results *of, size_t event)
{
    int row = in->sde_strategy ? events->colour_rows[event] : 0;
    row = colour_sum(of, event, row) != 0 ? row : 0;
    double goal = events->colour_randoms[event] * colour_sum(of, event, row), sum = 0;
    for (size_t flow = 0; flow < of->flows; flow++) {
        sum += !row || host_allows_colour((int)flow + 1, row) ? colour_weight(of, event, flow) : 0;
        if (goal < sum)
            return (int)flow + 1;
    }
    return 0;
}

/* A fixed helicity is the one that the first scenario chose, which therefore does not vanish. */
void run_fortran_event(const sample *events, const scenario *of, const results *first, size_t event,
                       int nudge, results *got)
{
    double momenta[4 * HOST_MOST_LEGS], factor = 1 + 3 * nudge * DBL_EPSILON;
    for (int i = 0; i < 4 * events->sizes.legs; i++)
        momenta[i] = factor * sample_momenta(events, event)[i];
    host_scale_coupling(factor * events->coupling_factors[event]);
    host_set_channel_strategy(of->sde_strategy ? of->sde_strategy : 1, of->tmin_for_channel);

    int config = of->sde_strategy ? events->configs[event] : 0, legs[HOST_MOST_LEGS];
    int fixed = of->fixes_helicity ? first->helicities[event] : 0;
    double random = events->helicity_randoms[event];
    double whole = fixed || nudge ? host_evaluate(momenta, 0, fixed, random) : first->values[event];
    got->values[event] = host_evaluate(momenta, config, fixed, random);
    got->channel_weights[event] = whole != 0 ? got->values[event] / whole : 0;
    host_outcome(&got->helicities[event], legs, got->colour_weights + event * got->flows);
    if (!got->helicities[event])
        got->helicities[event] = sample_helicity_row(events, legs);
    got->colours[event] = choose_colour(events, of, got, event);
}

results run_fortran(const sample *events, const scenario *of, const results *first)
{
    size_t count = of->is_short && events->count > SHORT_SCENARIO ? SHORT_SCENARIO : events->count;
    if (of->fixes_helicity && subject.recycled_count)
        count = 0;
    results got = results_new(count, (size_t)events->sizes.colour_flows);
    for (size_t event = 0; event < count; event++)
        run_fortran_event(events, of, first, event, 0, &got);
    return got;
}

bool set_strategy(const candidate *side, const scenario *of, madwarp_error *error)
{
    return madwarp_bridge_set_channel_strategy(side->bridge, of->sde_strategy ? of->sde_strategy : 1,
                                               of->tmin_for_channel, error) == 0;
}

/* Fills in `count` of the results, from `start` on. */
static void run_events(const sample *events, const candidate *side, const scenario *of, size_t start,
                       size_t count, const results *first, const results *got)
{
    madwarp_batch batch = sample_batch(events, start, count);
    /* Under the second strategy the bridge has to find the configuration from the channel. */
    batch.channels = of->sde_strategy ? batch.channels : NULL;
    batch.configs = of->sde_strategy == 1 ? batch.configs : NULL;
    batch.fixed_helicities = of->fixes_helicity ? first->helicities + start : NULL;
    batch.matrix_elements = got->values + start;
    batch.helicities = got->helicities + start;
    batch.colours = got->colours + start;
    batch.colour_weights = got->colour_weights + start * got->flows;
    batch.channel_weights = got->channel_weights + start;
    set_strategy(side, of, NULL);
    candidate_evaluate(side, &batch);
    /* Where every channel vanishes, the Fortran leaves its matrix element whole. */
    for (size_t event = start; event < start + count; event++)
        if (got->channel_weights[event] == MADWARP_NO_CHANNEL_WEIGHT)
            got->channel_weights[event] = 1;
}

results run_kernel(const sample *events, const candidate *side, const scenario *of, size_t count,
                   const results *first)
{
    const results got =
        results_new(count, (size_t)madwarp_bridge_count(side->bridge, MADWARP_COUNT_COLOUR_FLOWS));
    run_events(events, side, of, 0, count, first, &got);
    return got;
}

static bool are_equal(const double *a, const double *b, size_t count)
{
    size_t i = 0;
    while (i < count && (a[i] == b[i] || (isnan(a[i]) && isnan(b[i]))))
        i++;
    return i == count;
}

bool agrees_alone(const sample *events, const candidate *side, const scenario *of, const results *batch)
{
    const results alone = results_new(LONE_EVENTS, batch->flows);
    bool agrees = true;
    for (size_t call = 0; call < LONE_EVENTS && batch->count; call++) {
        const size_t event = call % batch->count, weights = event * batch->flows;
        run_events(events, side, of, event, 1, NULL, &alone);
        agrees = agrees && are_equal(alone.values + event, batch->values + event, 1) &&
                 are_equal(alone.channel_weights + event, batch->channel_weights + event, 1) &&
                 are_equal(alone.colour_weights + weights, batch->colour_weights + weights, batch->flows) &&
                 alone.helicities[event] == batch->helicities[event] &&
                 alone.colours[event] == batch->colours[event];
    }
    return agrees;
}
