/* Compares each bridge with the directory's Fortran, event by event. */
#include "harness/modes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Trials that do not visit every channel. The count is odd, so that the last warp is ragged. */
enum { SHORT_TRIAL = 37 };

/* A part of a sum may be small through cancellation, so below this share its error counts against the sum. */
static const double least_share = 1e-4;

/* A square that is this share of its sum holds nothing but rounding errors. */
static const double rounding_share = 1e-20;

typedef struct trial {
    const char *name;
    double tmin_for_channel;
    int sde_strategy; /* 0 for no channel */
    bool is_short;
    bool fixes_helicity;
} trial;

/* The first gives the others their scale. With sde_strategy=1, stock's tmin_for_channel reads an unset
 * variable. */
static const trial trials[] = {
    {"no channel", -1, 0, false, false},
    {"sde_strategy=1", -1, 1, false, false},
    {"sde_strategy=2", -1, 2, false, false},
    {"sde_strategy=2, tmin_for_channel=-0.01", -0.01, 2, true, false},
    {"nhel=1", -1, 1, true, true},
};
enum { TRIAL_COUNT = sizeof trials / sizeof *trials };

typedef struct results {
    size_t count;
    size_t flows; /* colour weights an event */
    double *values;
    double *colour_weights;
    double *channel_weights;
    int *helicities;
    int *colours;
} results;

typedef enum quantity {
    MATRIX_ELEMENT,
    CHANNEL_WEIGHT,
    COLOUR_WEIGHT,
    HELICITY,
    COLOUR,
    QUANTITY_COUNT
} quantity;
static const char *const quantity_names[] = {"matrix element", "channel weight", "colour weight", "helicity",
                                             "colour"};

/* The worst case of one quantity. For a choice, `error` counts the events that differ. */
typedef struct finding {
    double error, kernel, fortran;
    const trial *in;
    size_t event;
} finding;

static results results_new(size_t count, size_t flows)
{
    return (results){count,
                     flows,
                     harness_allocate(count, sizeof(double)),
                     harness_allocate(count * flows, sizeof(double)),
                     harness_allocate(count, sizeof(double)),
                     harness_allocate(count, sizeof(int)),
                     harness_allocate(count, sizeof(int))};
}

static double colour_weight(const results *of, size_t event, size_t flow)
{
    return flow < of->flows ? of->colour_weights[event * of->flows + flow] : 0;
}

/* Over the flows that a row of ICOLAMP allows, or over all for row 0. */
static double colour_sum(const results *of, size_t event, int row)
{
    double sum = 0;
    for (size_t flow = 0; flow < of->flows; flow++)
        sum += !row || host_allows_colour((int)flow + 1, row) ? colour_weight(of, event, flow) : 0;
    return sum;
}

/* madevent's rule: by JAMP2 among the flows that the configuration allows, or among all if those vanish. */
static int choose_colour(const sample *events, const trial *in, const results *of, size_t event)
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

/* A fixed helicity is the one that the first trial chose, which therefore does not vanish. */
static results run_fortran(const sample *events, const trial *of, const results *first)
{
    size_t count = of->is_short && events->count > SHORT_TRIAL ? SHORT_TRIAL : events->count;
    if (of->fixes_helicity && subject.recycled_count)
        count = 0;
    results got = results_new(count, (size_t)events->sizes.colour_flows);
    host_set_channel_strategy(of->sde_strategy ? of->sde_strategy : 1, of->tmin_for_channel);
    for (size_t event = 0; event < count; event++) {
        int config = of->sde_strategy ? events->configs[event] : 0, legs[HOST_MOST_LEGS];
        double *weights = got.colour_weights + event * got.flows;
        host_scale_coupling(events->coupling_factors[event]);
        const double *momenta = sample_momenta(events, event);
        int fixed = of->fixes_helicity ? first->helicities[event] : 0;
        double random = events->helicity_randoms[event];
        double whole = fixed ? host_evaluate(momenta, 0, fixed, random) : first->values[event];
        got.values[event] = host_evaluate(momenta, config, fixed, random);
        got.channel_weights[event] = whole != 0 ? got.values[event] / whole : 0;
        host_outcome(&got.helicities[event], legs, weights);
        if (!got.helicities[event])
            got.helicities[event] = sample_helicity_row(events, legs);
        got.colours[event] = choose_colour(events, of, &got, event);
    }
    return got;
}

static bool set_strategy(const contender *side, const trial *of, madwarp_error *error)
{
    return madwarp_bridge_set_channel_strategy(side->bridge, of->sde_strategy ? of->sde_strategy : 1,
                                               of->tmin_for_channel, error) == 0;
}

static results run_kernel(const sample *events, const contender *side, const trial *of, size_t count,
                          const results *first)
{
    results got = results_new(count, (size_t)madwarp_bridge_count(side->bridge, MADWARP_COUNT_COLOUR_FLOWS));
    madwarp_batch batch = sample_batch(events, 0, count);
    /* Under the second strategy the bridge has to find the configuration from the channel. */
    batch.channels = of->sde_strategy ? batch.channels : NULL;
    batch.configs = of->sde_strategy == 1 ? batch.configs : NULL;
    batch.fixed_helicities = of->fixes_helicity ? first->helicities : NULL;
    batch.matrix_elements = got.values;
    batch.helicities = got.helicities;
    batch.colours = got.colours;
    batch.colour_weights = got.colour_weights;
    batch.channel_weights = got.channel_weights;
    set_strategy(side, of, NULL);
    contender_evaluate(side, &batch);
    return got;
}

static void note_value(finding *worst, finding now, double sum)
{
    double difference = fabs(now.kernel - now.fortran);
    now.error = difference == 0 ? 0 : difference / fmax(fabs(now.fortran), least_share * fabs(sum));
    if (isnan(now.error))
        now.error = INFINITY;
    if (now.error > worst->error)
        *worst = now;
}

static void note_choice(finding *last, finding now)
{
    now.error = last->error + 1;
    if (now.kernel != now.fortran)
        *last = now;
}

static void compare_event(finding *found, const sample *events, const trial *in, size_t event,
                          const results *kernel, const results *fortran, double unweighted)
{
    finding value = {0, kernel->values[event], fortran->values[event], in, event};
    /* The sign is the chosen helicity's, and a different choice is counted on its own. */
    if (kernel->helicities[event] != fortran->helicities[event])
        value.kernel = copysign(value.kernel, value.fortran);
    note_value(&found[in->sde_strategy ? CHANNEL_WEIGHT : MATRIX_ELEMENT], value, unweighted);

    double sum = colour_sum(fortran, event, 0);
    for (size_t flow = 0; flow < fortran->flows || flow < kernel->flows; flow++)
        note_value(
            &found[COLOUR_WEIGHT],
            (finding){0, colour_weight(kernel, event, flow), colour_weight(fortran, event, flow), in, event},
            sum);

    /* An event that vanishes has no share, helicity or colour. */
    if (unweighted == 0)
        return;
    if (in->sde_strategy)
        note_value(&found[CHANNEL_WEIGHT],
                   (finding){0, kernel->channel_weights[event], fortran->channel_weights[event], in, event},
                   1);
    note_choice(&found[HELICITY],
                (finding){0, kernel->helicities[event], fortran->helicities[event], in, event});
    /* Where the allowed flows cancel, rounding decides whether they count as zero, in stock too. */
    bool cancels = colour_sum(fortran, event, events->colour_rows[event]) < rounding_share * sum;
    int colour = cancels ? choose_colour(events, in, kernel, event) : fortran->colours[event];
    note_choice(&found[COLOUR], (finding){0, kernel->colours[event], colour, in, event});
}

/* Below double precision, a random number now and then falls between the two sides' boundaries. */
static double limit(quantity of, const sample *events, const contender *side)
{
    bool is_double = strcmp(side->precision, "double") == 0;
    if (of == HELICITY || of == COLOUR)
        return is_double ? 0 : TRIAL_COUNT * ceil(0.01 * (double)events->count);
    if (is_double)
        return 1e-10;
    return strcmp(side->precision, "mixed") == 0 ? 1e-4 : 1e-2;
}

static bool report(const sample *events, const contender *side, const finding *found)
{
    set_strategy(side, &trials[0], NULL);
    long flops = madwarp_bridge_count(side->bridge, MADWARP_COUNT_FLOPS);
    bool agrees = true;
    for (quantity of = 0; of < QUANTITY_COUNT; of++)
        agrees = agrees && found[of].error <= limit(of, events, side);
    printf("%s - %s %s %s: matrix element %.1e, channel weights %.1e, colour weights %.1e, %.0f choices "
           "differ",
           agrees ? "ok" : "not ok", subject.name, madwarp_bridge_backend(side->bridge), side->precision,
           found[MATRIX_ELEMENT].error, found[CHANNEL_WEIGHT].error, found[COLOUR_WEIGHT].error,
           found[HELICITY].error + found[COLOUR].error);
    if (flops > 0)
        printf("; %ld flops an event", flops);
    printf("\n");
    for (quantity of = 0; of < QUANTITY_COUNT; of++) {
        const finding *worst = &found[of];
        if (worst->error > limit(of, events, side))
            printf("#   %s at point %zu (%s, channel %d): kernel %.17g, Fortran %.17g\n", quantity_names[of],
                   worst->event + 1, worst->in->name,
                   worst->in->sde_strategy ? events->channels[worst->event] : 0, worst->kernel,
                   worst->fortran);
    }
    return agrees;
}

int harness_compare(const sample *events, const contender *contenders)
{
    results fortran[TRIAL_COUNT] = {results_new(events->count, 0)};
    int skipped = 0;
    for (size_t i = 0; i < TRIAL_COUNT; i++) {
        madwarp_error error;
        if (set_strategy(contenders, &trials[i], &error))
            fortran[i] = run_fortran(events, &trials[i], &fortran[0]);
        else
            skipped += printf("ok - %s %s # SKIP %s\n", subject.name, trials[i].name, error.message) > 0;
    }
    size_t vanishing = 0;
    for (size_t event = 0; event < events->count; event++)
        vanishing += fortran[0].values[event] == 0;
    printf("# %zu points (%zu vanish), %zu channels, %d of %ld helicities live\n", events->count, vanishing,
           events->channel_count, events->live_count,
           madwarp_bridge_count(events->facts, MADWARP_COUNT_HELICITIES));

    int count = 0, status = 0;
    for (; contenders[count].bridge; count++) {
        finding found[QUANTITY_COUNT] = {{0}};
        for (size_t i = 0; i < TRIAL_COUNT; i++) {
            results kernel =
                run_kernel(events, &contenders[count], &trials[i], fortran[i].count, &fortran[0]);
            for (size_t event = 0; event < kernel.count; event++)
                compare_event(found, events, &trials[i], event, &kernel, &fortran[i],
                              fortran[0].values[event]);
        }
        status |= !report(events, &contenders[count], found);
    }
    printf("1..%d\n", skipped + count);
    return status;
}
