/* What the bridge's tests share: see example.h. */
#include "tests/bridge/example.h"

#include <math.h>
#include <string.h>

const madwarp_process *madwarp_process_P1_gg_ttx_1(void);
const madwarp_process *madwarp_process_P2_gg_ttxg_1(void);
void madwarp_parameters_P1_gg_ttx_1(int ivec, double *values);
void madwarp_parameters_P2_gg_ttxg_1(int ivec, double *values);

/* The build renames each process's SMATRIX1 and MATRIX1, so that one program holds both. */
smatrix_subroutine smatrix_1_gg_ttx_, smatrix_2_gg_ttxg_;
matrix_function matrix_1_gg_ttx_, matrix_2_gg_ttxg_;
void set_top_(const double *mass, const double *width);
void set_couplings_(const double *g, const int *ivec);

static const double spin_and_colour_states = 256;

static const example examples[] = {
    {"ttx", 4, 16, 2, 3, 0, madwarp_process_P1_gg_ttx_1, madwarp_parameters_P1_gg_ttx_1, smatrix_1_gg_ttx_,
     matrix_1_gg_ttx_},
    {"ttxg", 5, 32, 6, 16, 4, madwarp_process_P2_gg_ttxg_1, madwarp_parameters_P2_gg_ttxg_1,
     smatrix_2_gg_ttxg_, matrix_2_gg_ttxg_},
};

typedef struct test_case {
    const example *example;
    const char *backend, *precision;
    void (*test)(fixture *);
} test_case;

double example_tolerance(const fixture *self, double in_double)
{
    if (g_str_equal(self->precision, "double"))
        return in_double;
    return g_str_equal(self->precision, "mixed") ? 3e-6 : 2e-4;
}

madwarp_bridge *example_bridge(const fixture *self, const char *backend, const char *precision)
{
    madwarp_error error = {""};
    madwarp_bridge *bridge = madwarp_bridge_create(self->example->process(), backend, precision, &error);
    if (!bridge)
        g_error("%s", error.message);
    return bridge;
}

static void run_case(gconstpointer data)
{
    const test_case *chosen = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(173);
    fixture self = {chosen->example, chosen->backend, chosen->precision, .random = random};
    self.bridge = example_bridge(&self, self.backend, self.precision);
    for (int i = 0; i < EVENT_COUNT; i++)
        self.events[i] = random_event(&self);
    chosen->test(&self);
    madwarp_bridge_destroy(self.bridge);
}

static gboolean (*is_wanted)(const char *backend);

void example_limit_backends(gboolean (*wanted)(const char *backend))
{
    is_wanted = wanted;
}

static void add_cases(const char *name, const char *precision, void (*test)(fixture *))
{
    for (const test_backend *backend = test_backends; backend->name; backend++) {
        if (!backend->runs_here() || (is_wanted && !is_wanted(backend->name)) ||
            (backend->only_double && !g_str_equal(precision, "double")))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
            g_autofree char *path = g_strjoin("/", name, examples[i].name, backend->name, precision, NULL);
            test_case *added = g_new(test_case, 1);
            *added = (test_case){&examples[i], backend->name, precision, test};
            g_test_add_data_func_full(path, added, run_case, g_free);
        }
    }
}

void example_add_test(const char *name, void (*test)(fixture *))
{
    add_cases(name, "double", test);
}

void example_add_precision_test(const char *name, void (*test)(fixture *))
{
    add_cases(name, "double", test);
    add_cases(name, "mixed", test);
    add_cases(name, "single", test);
}

void complete_event(const fixture *self, event *point)
{
    int last = self->example->legs - 1;
    for (int axis = 1; axis < 4; axis++) {
        point->momenta[last][axis] = 0;
        for (int leg = 2; leg < last; leg++)
            point->momenta[last][axis] -= point->momenta[leg][axis];
    }
    double beam = 0;
    for (int leg = 2; leg <= last; leg++) {
        double *p = point->momenta[leg];
        double mass = leg < 4 ? point->mass : 0;
        p[0] = sqrt(mass * mass + p[1] * p[1] + p[2] * p[2] + p[3] * p[3]);
        beam += p[0] / 2;
    }
    const double beams[2][4] = {{beam, 0, 0, beam}, {beam, 0, 0, -beam}};
    memcpy(point->momenta, beams, sizeof beams);
}

void boost_event(event *point, int axis, double rapidity)
{
    for (int leg = 0; leg < MOST_LEGS; leg++) {
        double *p = point->momenta[leg];
        double energy = p[0];
        p[0] = energy * cosh(rapidity) + p[axis] * sinh(rapidity);
        p[axis] = p[axis] * cosh(rapidity) + energy * sinh(rapidity);
    }
}

event random_event(const fixture *self)
{
    event point = {0};
    point.mass = g_rand_double_range(self->random, 100, 200);
    point.width = g_rand_double_range(self->random, 0, 10);
    point.coupling = g_rand_double_range(self->random, 0.8, 1.6);
    point.helicity_random = g_rand_double(self->random);
    point.colour_random = g_rand_double(self->random);
    do
        point.channel = g_rand_int_range(self->random, 1, self->example->diagrams + 1);
    while (point.channel == self->example->four_gluon_diagram);
    for (int leg = 2; leg < self->example->legs; leg++)
        for (int axis = 1; axis < 4; axis++)
            point.momenta[leg][axis] = g_rand_double_range(self->random, -400, 400);
    complete_event(self, &point);
    boost_event(&point, 3, g_rand_double_range(self->random, -1, 1));
    return point;
}

void load_parameters(const event *point, int ivec)
{
    set_top_(&point->mass, &point->width);
    set_couplings_(&point->coupling, &ivec);
}

/* Filled with a value that is never a result. */
static void *new_array(GPtrArray *arrays, size_t count, size_t size)
{
    void *array = g_malloc(MAX(count * size, 1));
    memset(array, 0xfe, count * size);
    g_ptr_array_add(arrays, array);
    return array;
}

packed_batch pack_batch(const fixture *self, const event *events, size_t count)
{
    size_t components = 4 * (size_t)self->example->legs;
    size_t stride = (size_t)madwarp_bridge_count(self->bridge, MADWARP_COUNT_PARAMETERS);
    GPtrArray *arrays = g_ptr_array_new_with_free_func(g_free);
    double *momenta = new_array(arrays, count * components, sizeof(double));
    double *parameters = new_array(arrays, count * stride, sizeof(double));
    double *helicity_randoms = new_array(arrays, count, sizeof(double));
    double *colour_randoms = new_array(arrays, count, sizeof(double));
    int *channels = new_array(arrays, count, sizeof(int));
    int *fixed_helicities = new_array(arrays, count, sizeof(int));
    for (size_t i = 0; i < count; i++) {
        int ivec = 1 + (int)(i % 7);
        memcpy(&momenta[i * components], events[i].momenta, components * sizeof(double));
        load_parameters(&events[i], ivec);
        self->example->copy_parameters(ivec, &parameters[i * stride]);
        helicity_randoms[i] = events[i].helicity_random;
        colour_randoms[i] = events[i].colour_random;
        channels[i] = events[i].channel;
        fixed_helicities[i] = events[i].fixed_helicity;
    }
    madwarp_batch batch = {
        .size = sizeof batch,
        .event_count = count,
        .momenta = momenta,
        .parameters = parameters,
        .parameter_stride = stride,
        .channels = channels,
        .fixed_helicities = fixed_helicities,
        .helicity_randoms = helicity_randoms,
        .colour_randoms = colour_randoms,
        .matrix_elements = new_array(arrays, count, sizeof(double)),
        .helicities = new_array(arrays, count, sizeof(int)),
        .colours = new_array(arrays, count, sizeof(int)),
        .colour_weights = new_array(arrays, count * (size_t)self->example->flows, sizeof(double)),
        .channel_weights = new_array(arrays, count, sizeof(double)),
    };
    return (packed_batch){batch, arrays};
}

void packed_batch_clear(packed_batch *packed)
{
    g_ptr_array_unref(packed->arrays);
}

result *evaluate_batch(madwarp_bridge *bridge, const madwarp_batch *batch)
{
    madwarp_error error = {""};
    if (madwarp_bridge_evaluate(bridge, batch, &error) != 0)
        g_error("%s", error.message);
    size_t flows = (size_t)madwarp_bridge_count(bridge, MADWARP_COUNT_COLOUR_FLOWS);
    result *results = g_new0(result, batch->event_count);
    for (size_t i = 0; i < batch->event_count; i++) {
        results[i].matrix_element = batch->matrix_elements[i];
        results[i].channel_weight = batch->channel_weights[i];
        results[i].helicity = batch->helicities[i];
        results[i].colour = batch->colours[i];
        memcpy(results[i].colour_weights, &batch->colour_weights[i * flows], flows * sizeof(double));
    }
    return results;
}

result *evaluate(const fixture *self, madwarp_bridge *bridge, const event *events, size_t count)
{
    g_auto(packed_batch) packed = pack_batch(self, events, count);
    return evaluate_batch(bridge, &packed.batch);
}

result fortran_sum(const fixture *self, const event *point, const int *live, const double *weights,
                   double *squares)
{
    const int flow_signs[MOST_LEGS] = {1, 1, 1, 1, 1};
    const int ivec = 1;
    double amp2[MOST_DIAGRAMS] = {0};
    double jamp2[1 + MOST_FLOWS] = {0};
    result sum = {.channel_weight = 1};
    load_parameters(point, ivec);
    for (int row = 0; row < self->example->helicities; row++) {
        double square = 0;
        if (point->fixed_helicity ? point->fixed_helicity == row + 1 : !live || live[row])
            square = self->example->matrix(point->momenta[0], madwarp_bridge_helicity(self->bridge, row + 1),
                                           flow_signs, amp2, jamp2, &ivec);
        square *= (weights ? weights[row] : 1) / spin_and_colour_states;
        sum.matrix_element += square;
        if (squares)
            squares[row] = square;
    }
    if (point->channel) {
        double all_channels = 0;
        for (int diagram = 0; diagram < MOST_DIAGRAMS; diagram++)
            all_channels += amp2[diagram];
        sum.channel_weight = amp2[point->channel - 1] / all_channels;
        sum.matrix_element *= sum.channel_weight;
    }
    memcpy(sum.colour_weights, &jamp2[1], sizeof sum.colour_weights);
    return sum;
}

void assert_close(const result *found, const result *expected, double tolerance)
{
    double scale = expected->matrix_element / MAX(expected->channel_weight, G_MINDOUBLE);
    g_assert_cmpfloat(fabs(found->matrix_element - expected->matrix_element), <=,
                      tolerance * MAX(scale, tolerance));
    g_assert_cmpfloat(fabs(found->channel_weight - expected->channel_weight), <=, tolerance);
    double largest = tolerance;
    for (int flow = 0; flow < MOST_FLOWS; flow++)
        largest = MAX(largest, expected->colour_weights[flow]);
    for (int flow = 0; flow < MOST_FLOWS; flow++)
        g_assert_cmpfloat(fabs(found->colour_weights[flow] - expected->colour_weights[flow]), <=,
                          tolerance * largest);
}

void assert_identical(const result *found, const result *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_assert_cmpfloat(found[i].matrix_element, ==, expected[i].matrix_element);
        g_assert_cmpmem(&found[i], sizeof(result), &expected[i], sizeof(result));
    }
}

void assert_fortran_agrees(const fixture *self, const event *events, const result *found, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        result expected = fortran_sum(self, &events[i], NULL, NULL, NULL);
        assert_close(&found[i], &expected, example_tolerance(self, 1e-11));

        const int ivec = 1;
        self->example->smatrix(events[i].momenta[0], &events[i].helicity_random, &events[i].colour_random,
                               &events[i].channel, &ivec, &expected.matrix_element, &expected.helicity,
                               &expected.colour);
        assert_close(&found[i], &expected, example_tolerance(self, 1e-11));
        g_assert_cmpint(found[i].helicity, ==, expected.helicity);
        g_assert_cmpint(found[i].colour, ==, expected.colour);
    }
}

plan_header *copy_plan(struct madwarp_process *process)
{
    const gsize size = (gsize)(process->plan_end - process->plan);
    plan_header *header = memcpy(g_malloc(size), process->plan, size);
    process->plan = (const char *)header;
    process->plan_end = process->plan + size;
    return header;
}
