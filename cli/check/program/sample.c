/* A sample of events for the directory's Fortran and the kernels. */
#include "cli/check/program/sample.h"

#include "cli/check/program/points.h"

#include <string.h>

/* An odd count leaves the last warp ragged. */
enum { USUAL_POINTS = 101 };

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

/* The channels take turns. If there are fewer events than channels, those that get one are evenly spread. */
static void deal_channels(sample *self)
{
    int *configs = harness_allocate((size_t)self->sizes.configs, sizeof *configs);
    size_t count = 0;
    for (int config = 1; config <= self->sizes.configs; config++)
        if (host_channel(config))
            configs[count++] = config;
    for (size_t event = 0; count && event < self->count; event++) {
        self->configs[event] = configs[count > self->count ? event * count / self->count : event % count];
        self->colour_rows[event] = host_colour_row(self->configs[event]);
        self->channels[event] = host_channel(self->configs[event]);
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
    self->colour_rows = harness_allocate(self->count, sizeof(int));
    self->channels = harness_allocate(self->count, sizeof(int));
    for (size_t event = 0; event < self->count; event++) {
        points_next(source, self->momenta + event * stride);
        self->helicity_randoms[event] = points_random(source);
        self->colour_randoms[event] = points_random(source);
        self->coupling_factors[event] = 0.7 + 0.6 * points_random(source);
        host_scale_coupling(self->coupling_factors[event]);
        if (self->facts)
            subject.copy_parameters(self->sizes.ivec, self->parameters + event * self->parameter_count);
    }
    deal_channels(self);
}

sample *sample_create(size_t count)
{
    static sample self;
    host_start(&self.sizes);
    if (!points_exist(&self.sizes))
        return NULL;
    host_set_collider_energy(points_collider_energy(&self.sizes));
    host_set_channel_strategy(1, -1);
    host_scale_coupling(1);
    point_source source = {.sizes = &self.sizes, .state = {1, 2, 3}, .frame_id = subject.frame_id};
    run_helicity_filter(&self, &source);

    if (subject.process) {
        madwarp_error error;
        if (!(self.facts = madwarp_bridge_create(subject.process(), "reference", NULL, &error)))
            harness_fail("%s", error.message);
        self.parameter_count = (size_t)madwarp_bridge_count(self.facts, MADWARP_COUNT_PARAMETERS);
        find_live_helicities(&self);
    }
    for (int config = 1; config <= self.sizes.configs; config++)
        self.channel_count += host_channel(config) != 0;
    size_t usual = self.channel_count > USUAL_POINTS ? self.channel_count : USUAL_POINTS;
    self.count = count ? count : usual;
    /* Recycling drops the helicities and amplitudes that vanished in a launch, and some vanish only in the
     * frame that its jobs use. In any other, that code is not the matrix element. */
    source.changes_frames = !subject.recycled_count;
    draw_events(&self, &source);
    return &self;
}

const double *sample_momenta(const sample *self, size_t event)
{
    return self->momenta + event * 4 * (size_t)self->sizes.legs;
}

madwarp_batch sample_batch(const sample *self, size_t first, size_t count)
{
    return (madwarp_batch){.size = sizeof(madwarp_batch),
                           .event_count = count,
                           .momenta = sample_momenta(self, first),
                           .parameters = self->parameters + first * self->parameter_count,
                           .parameter_stride = self->parameter_count,
                           .channels = self->channels + first,
                           .configs = self->colour_rows + first,
                           .helicity_randoms = self->helicity_randoms + first,
                           .colour_randoms = self->colour_randoms + first};
}
