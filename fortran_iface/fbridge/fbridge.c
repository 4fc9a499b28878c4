/* Serves cudacpp's fbridge calls from a bridge. Parameters come from the program's own model. */
#include "fortran_iface/fbridge/fbridge.h"

#include "vector_inc/settings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Events whose parameters are held at once, and events on which helicities are judged. */
enum { CHUNK_EVENTS = 4096, FILTER_EVENTS = 16 };

extern struct {
    double g, all_g[];
} strong_;
void update_as_param_(const int *ivec);

struct madwarp_fbridge {
    const madwarp_fbridge_binding *binding;
    madwarp_bridge *bridge;
    size_t event_count, momentum_stride, parameter_stride;
    int helicity_count, good_count;
    double tolerance;
    bool is_compared;
    double *parameters;
};

__attribute__((format(printf, 1, 2))) static _Noreturn void stop(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("madwarp: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        stop("out of memory");
    return memory;
}

madwarp_fbridge *madwarp_fbridge_create(const madwarp_fbridge_binding *binding, int event_count, int legs,
                                        int components)
{
    madwarp_settings settings;
    madwarp_error error;
    madwarp_settings_init(&settings);
    if (madwarp_settings_set(&settings, MADWARP_KEY_PRECISION, binding->precision, "compile", &error) != 0 ||
        madwarp_settings_read_environment(&settings, &error) != 0)
        stop("%s", error.message);
    const char *precision = settings.of[MADWARP_KEY_PRECISION].value;
    madwarp_bridge *bridge =
        madwarp_bridge_create(binding->process(), settings.of[MADWARP_KEY_BACKEND].value, precision, &error);
    if (!bridge)
        stop("%s", error.message);
    long own_legs = madwarp_bridge_count(bridge, MADWARP_COUNT_LEGS);
    if (event_count < 1 || legs != own_legs || components != 4)
        stop("FBRIDGECREATE was given %d events of %d momenta with %d components: give at least 1 event of "
             "%ld with 4, or link another subprocess's library",
             event_count, legs, components, own_legs);

    madwarp_fbridge *self = allocate(1, sizeof *self);
    *self = (madwarp_fbridge){
        .binding = binding,
        .bridge = bridge,
        .event_count = (size_t)event_count,
        .momentum_stride = 4 * (size_t)legs,
        .parameter_stride = (size_t)madwarp_bridge_count(bridge, MADWARP_COUNT_PARAMETERS),
        .helicity_count = (int)madwarp_bridge_count(bridge, MADWARP_COUNT_HELICITIES),
        .good_count = -1,
        .tolerance = madwarp_settings_is(&settings, MADWARP_KEY_PRECISION, "single") ? 1e-2 : 1e-4};
    self->parameters = allocate(CHUNK_EVENTS * self->parameter_stride, sizeof *self->parameters);
    printf("madwarp: %s behind fbridge, backend %s, precision %s, %d events a batch\n", madwarp_version(),
           madwarp_bridge_backend(bridge), precision, event_count);
    fflush(stdout);
    return self;
}

static void check_handle(const madwarp_fbridge *self)
{
    if (!self)
        stop("the bridge does not exist: call FBRIDGECREATE first");
}

void madwarp_fbridge_delete(madwarp_fbridge *self)
{
    check_handle(self);
    madwarp_bridge_destroy(self->bridge);
    free(self->parameters);
    free(self);
}

/* Sets the model's first entry of running couplings, and returns the strong coupling that it was for. */
static double swap_coupling(double g)
{
    const int first = 1;
    const double scalar = strong_.g, previous = strong_.all_g[0];
    strong_.g = g;
    update_as_param_(&first);
    strong_.g = scalar;
    return previous;
}

/* madevent passes its own ALL_G, for which the model holds the couplings already. */
static void load_parameters(madwarp_fbridge *self, const double *gs, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double *values = self->parameters + i * self->parameter_stride;
        if (gs == strong_.all_g) {
            self->binding->copy_parameters((int)(first + i + 1), values);
        } else {
            double previous = swap_coupling(gs[first + i]);
            self->binding->copy_parameters(1, values);
            swap_coupling(previous);
        }
    }
}

static madwarp_batch begin_batch(madwarp_fbridge *self, const madwarp_fbridge_arrays *arrays, size_t first,
                                 size_t count)
{
    load_parameters(self, arrays->gs, first, count);
    return (madwarp_batch){.size = sizeof(madwarp_batch),
                           .event_count = count,
                           .momenta = arrays->momenta + first * self->momentum_stride,
                           .parameters = self->parameters,
                           .parameter_stride = self->parameter_stride};
}

static void evaluate(madwarp_fbridge *self, const madwarp_batch *batch)
{
    madwarp_error error;
    if (madwarp_bridge_evaluate(self->bridge, batch, &error) != 0)
        stop("%s", error.message);
    const char *notice = madwarp_bridge_notice(self->bridge);
    if (notice)
        fprintf(stderr, "madwarp: %s\n", notice);
}

/* A helicity is good if any of its diagrams is not zero, even where they cancel. Whether their sum is exactly
 * zero depends on rounding, and dropping the helicity would change the channel weights. */
static void filter_helicities(madwarp_fbridge *self, const madwarp_fbridge_arrays *arrays)
{
    size_t count = self->event_count < FILTER_EVENTS ? self->event_count : FILTER_EVENTS;
    int *live = allocate((size_t)self->helicity_count, sizeof *live);
    int fixed[FILTER_EVENTS], channels[FILTER_EVENTS];
    double squares[FILTER_EVENTS], shares[FILTER_EVENTS];
    madwarp_batch batch = begin_batch(self, arrays, 0, count);
    batch.channels = channels;
    batch.fixed_helicities = fixed;
    batch.matrix_elements = squares;
    batch.channel_weights = shares;
    self->good_count = 0;
    for (int row = 0; row < self->helicity_count; row++) {
        for (size_t i = 0; i < count; i++) {
            channels[i] = 1;
            fixed[i] = row + 1;
        }
        evaluate(self, &batch);
        for (size_t i = 0; i < count; i++)
            live[row] |= squares[i] != 0 || shares[i] != MADWARP_NO_CHANNEL_WEIGHT;
        self->good_count += live[row];
    }
    madwarp_error error;
    if (self->good_count == 0)
        self->good_count = self->helicity_count; /* these events tell nothing */
    else if (madwarp_bridge_set_helicities(self->bridge, live, NULL, &error) != 0)
        stop("%s", error.message);
    free(live);
}

/* A kernel is compiled with the place of each coupling in COMMON, and a new vector.inc moves those. One
 * comparison finds a library that has not been built again since. */
static void compare_with_fortran(madwarp_fbridge *self, const madwarp_fbridge_arrays *arrays)
{
    const int ivec = 1, channel = arrays->channels ? arrays->channels[0] : 0;
    const bool borrows = arrays->gs != strong_.all_g;
    const double previous = borrows ? swap_coupling(arrays->gs[0]) : 0, found = arrays->matrix_elements[0];
    double expected;
    int helicity, colour;
    self->binding->smatrix(arrays->momenta, arrays->helicity_randoms, arrays->colour_randoms, &channel, &ivec,
                           &expected, &helicity, &colour);
    if (borrows)
        swap_coupling(previous);
    if (!isfinite(expected))
        return;
    if (!(fabs(found - expected) <= self->tolerance * fabs(expected)))
        stop(
            "the first matrix element is %.9g, and the Fortran's is %.9g: if vector.inc or the Fortran has "
            "changed, run `madwarp compile --fbridge` again; for other channel weights or helicity sampling, "
            "use `madwarp attach`",
            found, expected);
    self->is_compared = expected != 0;
}

static bool has_graph(const madwarp_fbridge_arrays *arrays, size_t event)
{
    return arrays->igraph && arrays->igraph[event] != 0;
}

void madwarp_fbridge_sequence(madwarp_fbridge *self, const madwarp_fbridge_arrays *arrays,
                              int helicities_only)
{
    check_handle(self);
    if (self->good_count < 0)
        filter_helicities(self, arrays);
    if (helicities_only)
        return;
    /* An event without an MLM graph takes its colours from its channel, so the two kinds go apart. */
    for (size_t first = 0, end = 0; first < self->event_count; first = end) {
        while (end < self->event_count && end - first < CHUNK_EVENTS &&
               has_graph(arrays, end) == has_graph(arrays, first))
            end++;
        madwarp_batch batch = begin_batch(self, arrays, first, end - first);
        batch.channels = arrays->channels ? arrays->channels + first : NULL;
        batch.configs = has_graph(arrays, first) ? arrays->igraph + first : NULL;
        batch.helicity_randoms = arrays->helicity_randoms + first;
        batch.colour_randoms = arrays->colour_randoms + first;
        batch.matrix_elements = arrays->matrix_elements + first;
        batch.helicities = arrays->helicities + first;
        batch.colours = arrays->colours + first;
        evaluate(self, &batch);
    }
    if (!self->is_compared && self->binding->smatrix)
        compare_with_fortran(self, arrays);
}

void madwarp_fbridge_count_helicities(madwarp_fbridge *self, int *good, int *total)
{
    check_handle(self);
    *good = self->good_count;
    *total = self->helicity_count;
}
