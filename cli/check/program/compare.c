/* Compares each bridge with the directory's Fortran, event by event. */
#include "cli/check/program/modes.h"

#include "bridge/measure.h"
#include "cli/check/program/scenarios.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A channel or colour weight may be small through cancellation. Below this share of the sum of all, its error
 * is measured against that share. */
static const double least_share = 1e-4;

/* A square that is this share of its sum holds nothing but rounding errors. */
static const double rounding_share = 1e-20;

/* How much larger one side's rounding noise may be than the other's. */
enum { MARGIN_OF_PURE_NOISE = 1000 };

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
    const scenario *in;
    size_t event;
} finding;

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

static void compare_event(finding *found, const sample *events, const scenario *in, size_t event,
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
static double limit(quantity of, const sample *events, const candidate *side)
{
    bool is_double = strcmp(side->precision, "double") == 0;
    if (of == HELICITY || of == COLOUR)
        return is_double ? 0 : SCENARIO_COUNT * ceil(0.01 * (double)events->count);
    if (is_double)
        return 1e-10;
    return strcmp(side->precision, "mixed") == 0 ? 1e-4 : 1e-2;
}

/* For the findings of one event. */
static bool is_past_limit(const finding *found, quantity of, const sample *events, const candidate *side)
{
    return found[of].error > (of < HELICITY ? limit(of, events, side) : 0);
}

/* Some results are what rounding leaves of a cancellation: an interference that vanishes by colour, or a
 * channel's share where every channel vanishes. The Fortran shows which, by how far it moves when its inputs
 * are nudged. This clears the findings that such a movement explains, and returns whether there were any. */
static bool excuse_rounding(finding *found, const sample *events, const candidate *side, size_t index,
                            size_t event, const results *fortran)
{
    enum { NUDGES = 4, MARGIN = 30 };
    static results nudged;
    if (!nudged.count)
        nudged = results_new(events->count, fortran->flows);
    finding moves[QUANTITY_COUNT] = {{0}};
    for (int nudge = 1; nudge <= NUDGES; nudge++) {
        run_fortran_event(events, &scenarios[index], fortran, event, nudge, &nudged);
        compare_event(moves, events, &scenarios[index], event, &nudged, &fortran[index],
                      fortran->values[event]);
    }
    double margin = MARGIN * (strcmp(side->precision, "double") == 0 ? 1 : FLT_EPSILON / DBL_EPSILON);
    double value_move = fmax(moves[MATRIX_ELEMENT].error, moves[CHANNEL_WEIGHT].error);
    bool excuses = false;
    for (quantity of = 0; of < QUANTITY_COUNT; of++) {
        double move = of == HELICITY ? fmax(value_move, moves[of].error) : moves[of].error;
        move *= move > 0.1 ? MARGIN_OF_PURE_NOISE : 1;
        if (is_past_limit(found, of, events, side) && isfinite(move) && found[of].error <= margin * move) {
            found[of] = (finding){0};
            excuses = true;
        }
    }
    return excuses;
}

/* FNV-1a. */
static void add_to_checksum(uint64_t *checksum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *checksum = (*checksum ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3u;
}

static void add_results(uint64_t *checksum, const results *of)
{
    add_to_checksum(checksum, of->values, of->count * sizeof *of->values);
    add_to_checksum(checksum, of->channel_weights, of->count * sizeof *of->channel_weights);
    add_to_checksum(checksum, of->colour_weights, of->count * of->flows * sizeof *of->colour_weights);
    add_to_checksum(checksum, of->helicities, of->count * sizeof *of->helicities);
    add_to_checksum(checksum, of->colours, of->count * sizeof *of->colours);
}

/* Adds one scenario's findings to `worst`, and returns how many events had some that rounding explains.
 * Counts in `noisy` those where it was the matrix element itself. */
static size_t compare_scenario(finding *worst, const sample *events, const candidate *side, size_t index,
                               const results *fortran, size_t *noisy, uint64_t *checksum)
{
    results kernel = run_kernel(events, side, &scenarios[index], fortran[index].count, fortran);
    add_results(checksum, &kernel);
    size_t excused = 0;
    for (size_t event = 0; event < kernel.count; event++) {
        finding found[QUANTITY_COUNT] = {{0}};
        compare_event(found, events, &scenarios[index], event, &kernel, &fortran[index],
                      fortran->values[event]);
        bool differs = false;
        for (quantity of = 0; of < QUANTITY_COUNT; of++)
            differs = differs || is_past_limit(found, of, events, side);
        bool value_differs = is_past_limit(found, MATRIX_ELEMENT, events, side);
        excused += differs && excuse_rounding(found, events, side, index, event, fortran);
        *noisy += value_differs && !is_past_limit(found, MATRIX_ELEMENT, events, side);
        for (quantity of = 0; of < HELICITY; of++)
            worst[of] = found[of].error > worst[of].error ? found[of] : worst[of];
        for (quantity of = HELICITY; of < QUANTITY_COUNT; of++)
            note_choice(&worst[of], found[of]);
    }
    return excused;
}

static bool report(const sample *events, const candidate *side, const finding *found, const size_t *excused,
                   size_t noisy, const results *fortran)
{
    /* The count depends on the last event's parameters, which a change of strategy forgets. */
    run_kernel(events, side, &scenarios[0], 1, fortran);
    long flops = madwarp_bridge_count(side->bridge, MADWARP_COUNT_FLOPS);
    bool agrees = true, cancels = 2 * excused[0] > events->count;
    /* Where the matrix element is pure rounding noise, a nudge leaves a few points unmoved by chance, and
     * those are not excused. They are allowed a margin, which a kernel that missed the cancellation would far
     * exceed. */
    bool is_noise = 2 * noisy > events->count && found[MATRIX_ELEMENT].error <= MARGIN_OF_PURE_NOISE;
    for (quantity of = 0; of < QUANTITY_COUNT; of++)
        agrees = agrees &&
                 (found[of].error <= limit(of, events, side) || (of == MATRIX_ELEMENT ? is_noise : cancels));
    printf("%s - %s %s %s: matrix element %.1e, channel weights %.1e, colour weights %.1e, %.0f choices "
           "differ",
           agrees ? "ok" : "not ok", subject.name, side->name, side->precision, found[MATRIX_ELEMENT].error,
           found[CHANNEL_WEIGHT].error, found[COLOUR_WEIGHT].error,
           found[HELICITY].error + found[COLOUR].error);
    if (flops > 0)
        printf("; %ld flops an event", flops);
    puts(agrees && cancels ? " # SKIP its terms cancel, and leave only rounding errors" : "");
    for (size_t i = 0; i < SCENARIO_COUNT; i++)
        if (excused[i])
            printf("#   left out: %zu points (%s) at which rounding moves the Fortran as much\n", excused[i],
                   scenarios[i].name);
    for (quantity of = 0; of < QUANTITY_COUNT; of++) {
        const finding *worst = &found[of];
        if (!agrees && worst->error > limit(of, events, side))
            printf("#   %s at point %zu (%s, channel %d): kernel %.17g, Fortran %.17g\n", quantity_names[of],
                   worst->event + 1, worst->in->name,
                   worst->in->sde_strategy ? events->channels[worst->event] : 0, worst->kernel,
                   worst->fortran);
    }
    return agrees;
}

/* Only a CPU's vectors take a lone event in another way. Returns how many tests it has printed. */
static int report_lone_events(const sample *events, const candidate *side, const results *fortran,
                              int *status)
{
    const size_t index = fortran[1].count ? 1 : 0;
    if (strncmp(madwarp_bridge_backend(side->bridge), "cpp", strlen("cpp")) != 0 ||
        madwarp_bridge_count(side->bridge, MADWARP_COUNT_LANES) == 1)
        return 0;
    const results batch = run_kernel(events, side, &scenarios[index], fortran[index].count, fortran);
    const bool agrees = agrees_alone(events, side, &scenarios[index], &batch);
    const size_t with_lanes = madwarp_bridge_lone_events(side->bridge);
    if (agrees) {
        printf("#   %zu lone events with helicity lanes\n", with_lanes);
        return 0;
    }
    *status = 1;
    return printf("not ok - %s %s %s: an event gets other results alone than in a batch\n", subject.name,
                  side->name, side->precision) > 0;
}

int harness_compare(const sample *events, const candidate *candidates)
{
    results fortran[SCENARIO_COUNT] = {results_new(events->count, 0)};
    int other_lines = 0;
    for (size_t i = 0; i < SCENARIO_COUNT; i++) {
        madwarp_error error;
        if (set_strategy(candidates, &scenarios[i], &error))
            fortran[i] = run_fortran(events, &scenarios[i], &fortran[0]);
        else
            other_lines +=
                printf("ok - %s %s # SKIP %s\n", subject.name, scenarios[i].name, error.message) > 0;
    }
    size_t vanishing = 0;
    for (size_t event = 0; event < events->count; event++)
        vanishing += fortran[0].values[event] == 0;
    printf("# %zu points (%zu vanish), %zu channels, %d of %ld helicities live\n", events->count, vanishing,
           events->channel_count, events->live_count,
           madwarp_bridge_count(events->facts, MADWARP_COUNT_HELICITIES));

    int count = 0, status = 0;
    for (; candidates[count].bridge; count++) {
        finding found[QUANTITY_COUNT] = {{0}};
        size_t excused[SCENARIO_COUNT], noisy = 0;
        uint64_t checksum = 0xcbf29ce484222325u;
        for (size_t i = 0; i < SCENARIO_COUNT; i++)
            excused[i] = compare_scenario(found, events, &candidates[count], i, fortran, &noisy, &checksum);
        status |= !report(events, &candidates[count], found, excused, noisy, fortran);
        printf("#   checksum %016" PRIx64 " of %s in %s\n", checksum, subject.name,
               candidates[count].precision);
        other_lines += report_lone_events(events, &candidates[count], fortran, &status);
    }
    printf("1..%d\n", other_lines + count);
    return status;
}
