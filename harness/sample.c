/* A sample of events, and the two sides that evaluate it: the directory's Fortran and a bridge. */
#include "harness/sample.h"

#include "harness/points.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void harness_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}

void *harness_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        harness_fail("out of memory: ask for fewer points");
    return memory;
}

static madwarp_bridge *open_bridge(const sample *self, const char *backend, bool needed)
{
    madwarp_error error;
    madwarp_bridge *bridge = madwarp_bridge_create(subject.process(), backend, subject.precision, &error);
    if (bridge ? madwarp_bridge_set_helicities(bridge, self->live, NULL, &error) != 0 : needed)
        harness_fail("%s", error.message);
    return bridge;
}

int sample_helicity_row(const sample *self, const int *leg_helicities)
{
    const int *row = NULL;
    for (int number = 1; (row = madwarp_bridge_helicity(self->facts, number)); number++)
        if (memcmp(row, leg_helicities, (size_t)self->sizes.legs * sizeof *row) == 0)
            return number;
    return 0;
}

static void find_live_helicities(sample *self)
{
    int count = (int)madwarp_bridge_count(self->facts, MADWARP_COUNT_HELICITIES);
    self->live = harness_allocate((size_t)count, sizeof(int));
    for (int i = 0; i < subject.recycled_count; i++) {
        int row = sample_helicity_row(self, subject.recycled_helicities + (ptrdiff_t)i * self->sizes.legs);
        if (!row)
            harness_fail("row %d of the recycled Fortran's NHEL is not one of the kernel's", i + 1);
        self->live[row - 1] = 1;
    }
    for (int i = 0; i < count; i++) {
        if (!subject.recycled_count)
            self->live[i] = host_helicity_lives(i + 1);
        self->live_count += self->live[i];
    }
}

static void run_helicity_filter(const sample *self, point_source *source)
{
    for (int call = 0; !subject.recycled_count && call < self->sizes.filter_calls; call++) {
        double momenta[4 * HOST_MOST_LEGS];
        points_next(source, momenta);
        host_evaluate(momenta, 0, 0, 0);
    }
}

static void draw_events(sample *self, point_source *source)
{
    size_t stride = 4 * (size_t)self->sizes.legs;
    self->momenta = harness_allocate(self->count, stride * sizeof(double));
    self->parameters = harness_allocate(self->count * self->parameter_count, sizeof(double));
    self->coupling_factors = harness_allocate(self->count, sizeof(double));
    self->helicity_randoms = harness_allocate(self->count, sizeof(double));
    self->colour_randoms = harness_allocate(self->count, sizeof(double));
    self->configs = harness_allocate(self->count, sizeof(int));
    self->channels = harness_allocate(self->count, sizeof(int));
    for (size_t event = 0, config = 0; event < self->count; event++) {
        points_next(source, self->momenta + event * stride);
        self->helicity_randoms[event] = points_random(source);
        self->colour_randoms[event] = points_random(source);
        self->coupling_factors[event] = 0.7 + 0.6 * points_random(source);
        host_scale_coupling(self->coupling_factors[event]);
        if (self->facts)
            subject.copy_parameters(self->sizes.ivec, self->parameters + event * self->parameter_count);
        while (self->channel_count && !self->channels[event]) {
            self->configs[event] = (int)(config++ % (size_t)self->sizes.configs) + 1;
            self->channels[event] = host_channel(self->configs[event]);
        }
    }
}

sample *sample_create(size_t least)
{
    static sample self;
    host_start(&self.sizes);
    if (!points_exist(&self.sizes))
        return NULL;
    host_set_collider_energy(points_collider_energy(&self.sizes));
    host_set_channel_strategy(1, -1);
    host_scale_coupling(1);
    point_source source = {&self.sizes, {1, 2, 3}};
    run_helicity_filter(&self, &source);

    if (subject.process) {
        self.facts = open_bridge(&self, "auto", true);
        self.parameter_count = (size_t)madwarp_bridge_count(self.facts, MADWARP_COUNT_PARAMETERS);
        find_live_helicities(&self);
    }
    for (int config = 1; config <= self.sizes.configs; config++)
        self.channel_count += host_channel(config) != 0;
    self.count = least > self.channel_count ? least : self.channel_count;
    draw_events(&self, &source);
    return &self;
}

madwarp_batch sample_batch(const sample *self, size_t count)
{
    return (madwarp_batch){.size = sizeof(madwarp_batch),
                           .event_count = count,
                           .momenta = self->momenta,
                           .parameters = self->parameters,
                           .parameter_stride = self->parameter_count,
                           .channels = self->channels,
                           .configs = self->configs,
                           .helicity_randoms = self->helicity_randoms,
                           .colour_randoms = self->colour_randoms};
}

madwarp_bridge **sample_bridges(const sample *self, const char *backends)
{
    /* A machine has every instruction set up to the one that `auto` picks, so only later ones may be missing.
     */
    bool all = strcmp(backends, "all") == 0, needed = true;
    const char *list = all ? "reference,cppnone,cppsse4,cppavx2,cpp512y,cpp512z" : backends;
    char *names = memcpy(harness_allocate(strlen(list), 1), list, strlen(list));
    madwarp_bridge **bridges = harness_allocate(strlen(list), sizeof(madwarp_bridge *)), **next = bridges;
    for (const char *name = NULL; self->facts && (name = strsep(&names, ","));) {
        *next = open_bridge(self, name, needed);
        next += *next != NULL;
        if (all && strcmp(name, madwarp_bridge_backend(self->facts)) == 0)
            needed = false;
    }
    return bridges;
}

void sample_set_strategy(madwarp_bridge *bridge, int sde_strategy, double tmin_for_channel)
{
    madwarp_error error;
    if (madwarp_bridge_set_channel_strategy(bridge, sde_strategy, tmin_for_channel, &error) != 0)
        harness_fail("%s", error.message);
}

void sample_evaluate(madwarp_bridge *bridge, const madwarp_batch *batch)
{
    madwarp_error error;
    if (madwarp_bridge_evaluate(bridge, batch, &error) != 0)
        harness_fail("%s", error.message);
}
