/* Which of a batch's arrays are locked on their way to a device, and that the same bytes arrive by each
 * route. */
#include "backends/gpu/transfer.h"

#include <glib.h>
#include <string.h>

enum { LEGS = 5, REALS = 4 * LEGS, PARAMETERS = 8, HELICITIES = 3 };
enum { MANY = 70001, SOME = 3001, FEW = 100, LIGHT = 40000, HEAVY = 400000 };

typedef struct fixture {
    device card;
    GHashTable *locks; /* where each starts */
    lock_kind newest_kind;
    gboolean refuses;
    host_range kept[LOCKABLE_COUNT];
    madwarp_batch batch;
    double *momenta, *parameters, *weights;
} fixture;

static bool lock(device *card, host_range memory, lock_kind kind)
{
    fixture *self = (fixture *)card;
    self->newest_kind = kind;
    if (!self->refuses)
        g_assert_true(g_hash_table_add(self->locks, (void *)memory.start));
    return !self->refuses;
}

static void unlock(device *card, const void *start)
{
    g_assert_true(g_hash_table_remove(((fixture *)card)->locks, start));
}

static int copy(device *card G_GNUC_UNUSED, int stream G_GNUC_UNUSED, memory_kind kind G_GNUC_UNUSED,
                void *to, const void *from, size_t size, madwarp_error *error G_GNUC_UNUSED)
{
    memcpy(to, from, size);
    return 0;
}

static double *numbers_from(double first, size_t count)
{
    double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = first + (double)i;
    return numbers;
}

static void set_up(fixture *self, gconstpointer data G_GNUC_UNUSED)
{
    *self = (fixture){.card = {.lock = lock, .unlock = unlock, .copy = copy},
                      .locks = g_hash_table_new(NULL, NULL),
                      .momenta = numbers_from(0.25, (size_t)MANY * REALS),
                      .parameters = numbers_from(0.5, (size_t)MANY * 2 * PARAMETERS),
                      .weights = numbers_from(0.75, HELICITIES)};
    self->batch = (madwarp_batch){
        .momenta = self->momenta, .parameters = self->parameters, .parameter_stride = PARAMETERS};
}

static void tear_down(fixture *self, gconstpointer data G_GNUC_UNUSED)
{
    g_assert_cmpuint(g_hash_table_size(self->locks), ==, 0);
    g_hash_table_unref(self->locks);
    g_free(self->momenta);
    g_free(self->parameters);
    g_free(self->weights);
}

/* An array that goes directly must leave its place in the pinned memory untouched. */
static void assert_arrives(fixture *self, const transfer *part)
{
    const size_t size = transfer_measure(part).inputs;
    g_autofree char *pinned = g_malloc0(size), *there = g_malloc0(size);
    gpu_work work;
    transfer_describe(part, there, &work);
    g_assert_cmpint(transfer_send(part, &self->card, 0, pinned, there, NULL), ==, 0);
    for (size_t i = 0; i < part->count; i++) {
        const size_t event = selection_event(part->events, part->first + i);
        g_assert_cmpmem(work.batch.momenta + i * REALS, REALS * sizeof(double),
                        self->batch.momenta + event * REALS, REALS * sizeof(double));
        g_assert_cmpmem(work.batch.parameters + i * work.batch.parameter_stride, PARAMETERS * sizeof(double),
                        self->batch.parameters + event * self->batch.parameter_stride,
                        PARAMETERS * sizeof(double));
    }
    g_assert_cmpmem(work.helicity_weights, HELICITIES * sizeof(double), self->weights,
                    HELICITIES * sizeof(double));
    const double *const places[LOCKABLE_COUNT] = {work.batch.momenta, work.batch.parameters};
    for (int i = 0; i < LOCKABLE_COUNT; i++) {
        const double *packed = (const void *)(pinned + ((const char *)places[i] - there));
        g_assert_cmpint(*packed != 0, ==, part->routes[i] == ROUTE_PACKED);
    }
}

static void assert_routes(fixture *self, const size_t *chosen, size_t count, long flops, route momenta,
                          route parameters)
{
    const plan_header header = {
        .leg_count = LEGS, .helicity_count = HELICITIES, .parameter_count = PARAMETERS};
    const selection events = {
        .batch = &self->batch, .events = chosen, .count = count, .helicity_weights = self->weights};
    const guint kept_locks = g_hash_table_size(self->locks);
    transfer whole = {.events = &events, .header = &header, .count = count};
    transfer_lock(&whole, &self->card, self->kept, flops);
    g_assert_cmpint(whole.routes[0], ==, momenta);
    g_assert_cmpint(whole.routes[1], ==, parameters);
    g_assert_cmpuint(g_hash_table_size(self->locks) - kept_locks, ==,
                     (momenta == ROUTE_LOCKED) + (parameters == ROUTE_LOCKED));
    transfer part = whole;
    part.first = count / 3;
    part.count = count - part.first;
    assert_arrives(self, &part);
    transfer_unlock(&whole, &self->card);
    g_assert_cmpuint(g_hash_table_size(self->locks), ==, kept_locks);
}

static void test_locks_where_it_pays(fixture *self, gconstpointer data G_GNUC_UNUSED)
{
    assert_routes(self, NULL, MANY, LIGHT, ROUTE_LOCKED, ROUTE_LOCKED);
    assert_routes(self, NULL, MANY / 2, LIGHT, ROUTE_LOCKED, ROUTE_PACKED);
    assert_routes(self, NULL, SOME, LIGHT, ROUTE_PACKED, ROUTE_PACKED);
    assert_routes(self, NULL, MANY, HEAVY, ROUTE_PACKED, ROUTE_PACKED);
}

static void test_packs_scattered_events(fixture *self, gconstpointer data G_GNUC_UNUSED)
{
    g_autofree size_t *chosen = g_new(size_t, MANY);
    for (size_t i = 0; i < MANY; i++)
        chosen[i] = MANY - 1 - i;
    assert_routes(self, chosen, MANY, LIGHT, ROUTE_PACKED, ROUTE_PACKED);
    self->batch.parameter_stride = PARAMETERS + 1;
    assert_routes(self, NULL, MANY, LIGHT, ROUTE_LOCKED, ROUTE_PACKED);
    self->batch.parameter_stride = 0;
    assert_routes(self, NULL, MANY, LIGHT, ROUTE_LOCKED, ROUTE_PACKED);
}

static void keep(fixture *self, size_t first, size_t momenta, size_t parameters)
{
    const host_range wanted[LOCKABLE_COUNT] = {
        {self->momenta + first * REALS, momenta * REALS * sizeof(double)},
        {self->parameters + first * PARAMETERS, parameters * PARAMETERS * sizeof(double)}};
    transfer_keep(self->kept, wanted, &self->card);
}

static void test_kept_arrays(fixture *self, gconstpointer data G_GNUC_UNUSED)
{
    keep(self, 0, SOME, SOME);
    g_assert_cmpint(self->newest_kind, ==, LOCK_WRITABLE);
    assert_routes(self, NULL, SOME, HEAVY, ROUTE_KEPT, ROUTE_KEPT);
    assert_routes(self, NULL, SOME + 1, LIGHT, ROUTE_PACKED, ROUTE_PACKED);
    assert_routes(self, NULL, FEW, LIGHT, ROUTE_PACKED, ROUTE_PACKED);
    keep(self, 0, 0, SOME);
    assert_routes(self, NULL, SOME, LIGHT, ROUTE_PACKED, ROUTE_KEPT);
    keep(self, 1, MANY - 1, MANY - 1);
    assert_routes(self, NULL, SOME, LIGHT, ROUTE_PACKED, ROUTE_PACKED);
    self->batch.momenta += (size_t)FEW * REALS;
    assert_routes(self, NULL, SOME, LIGHT, ROUTE_KEPT, ROUTE_PACKED);
    keep(self, 0, 0, 0);
}

static void test_refused_locks(fixture *self, gconstpointer data G_GNUC_UNUSED)
{
    self->refuses = TRUE;
    keep(self, 0, MANY, MANY);
    assert_routes(self, NULL, MANY, LIGHT, ROUTE_PACKED, ROUTE_PACKED);
    keep(self, 0, 0, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/locks-where-it-pays", fixture, NULL, set_up, test_locks_where_it_pays, tear_down);
    g_test_add("/packs-scattered-events", fixture, NULL, set_up, test_packs_scattered_events, tear_down);
    g_test_add("/kept-arrays", fixture, NULL, set_up, test_kept_arrays, tear_down);
    g_test_add("/refused-locks", fixture, NULL, set_up, test_refused_locks, tear_down);
    return g_test_run();
}
