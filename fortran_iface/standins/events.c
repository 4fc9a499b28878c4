/* The `events` stand-in. Stock madevent writes each candidate event to a scratch file as text. At the end of
 * every iteration STORE_EVENTS reads them all twice, and writes those that it selects to events.lhe.
 *
 * Here STORE_EVENTS still selects, but candidates stay in binary form, and it reads back only what it looks
 * at: the weight. The selection of the last iteration is formatted, once, when the job ends or is
 * stopped. */
#include "base/counters.h"
#include "base/decimal.h"
#include "events/rescue.h"
#include "events/store.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/standins.h"

#include <errno.h>

typedef void write_routine(int *unit, double (*momenta)[5], double *weight, int *count, int (*codes)[7],
                           int *group, double *scale, double *alpha_s, double *alpha_em, char *scales,
                           int *has_systematics, char *systematics, int *cluster_count, char *clusters,
                           size_t scales_length, size_t systematics_length, size_t cluster_length);
write_routine write_event_, madwarp_stock_write_event;

typedef void read_routine(int *unit, void *momenta, double *weight, int *count, void *codes, int *group,
                          double *scale, double *alpha_s, double *alpha_em, char *scales,
                          int *has_systematics, char *systematics, int *cluster_count, char *clusters,
                          int *is_at_end, size_t scales_length, size_t systematics_length,
                          size_t cluster_length);
read_routine read_event_, madwarp_stock_read_event;

void store_events_(double *forced_maximum, int *scales), madwarp_stock_store_events(double *, int *);

/* Not every release has the last argument. */
typedef void filling_routine(double *weight, double *point, int *iteration, int *channel, void *may_update);
filling_routine sample_put_point_, madwarp_stock_sample_put_point;

extern struct {
    double weight;
    int changes_cross_section;
} bias_;

enum { SYSTEMATICS_LINES = 7 };

static madwarp_event_store store;
static bool is_storing; /* inside STORE_EVENTS */

static void require(bool succeeded)
{
    if (!succeeded)
        madwarp_job_fail("cannot keep events in memory or in a temporary file: %s. TMPDIR chooses its folder",
                         strerror(errno));
}

static madwarp_particle particle_of(const double *momentum, const int *codes)
{
    madwarp_particle particle = {.pdg = codes[0],
                                 .mothers = {codes[1], codes[2]},
                                 .colours = {codes[3], codes[4]},
                                 .status = codes[5],
                                 .helicity = codes[6]};
    memcpy(particle.momentum, momentum, sizeof particle.momentum);
    return particle;
}

void write_event_(int *unit, double (*momenta)[5], double *weight, int *count, int (*codes)[7], int *group,
                  double *scale, double *alpha_s, double *alpha_em, char *scales, int *has_systematics,
                  char *systematics, int *cluster_count, char *clusters, size_t scales_length,
                  size_t systematics_length, size_t cluster_length)
{
    /* STORE_EVENTS writes an event straight after it has read it, with a new weight and group. */
    if (is_storing) {
        require(madwarp_store_select(&store, *weight, *group));
        return;
    }
    if (!madwarp_job_uses(MADWARP_FEATURE_events) || *unit != madwarp_host_candidates()->unit) {
        madwarp_stock_write_event(unit, momenta, weight, count, codes, group, scale, alpha_s, alpha_em,
                                  scales, has_systematics, systematics, cluster_count, clusters,
                                  scales_length, systematics_length, cluster_length);
        return;
    }
    madwarp_event_record *event = madwarp_store_draft(&store, *count,
                                                      scales_length + 1 + MADWARP_EVENT_BIAS_LENGTH +
                                                          SYSTEMATICS_LINES * (systematics_length + 1) +
                                                          *cluster_count * (cluster_length + 1));
    require(event);
    /* Stock unweights with the weight that it reads back from text, so that is rounded here. The other
     * numbers are only printed again, which gives the same digits whether they were rounded before or not. */
    *event = (madwarp_event_record){.weight = madwarp_round_to_digits(*weight, MADWARP_EVENT_WEIGHT_DIGITS),
                                    .scale = *scale,
                                    .alpha_s = *alpha_s,
                                    .alpha_em = *alpha_em,
                                    .group = *group,
                                    .particle_count = *count};
    for (int index = 0; index < *count; index++)
        event->particles[index] = particle_of(momenta[index], codes[index]);

    if (scales[0] == '#' || strncmp(scales, "<scales", strlen("<scales")) == 0)
        madwarp_event_add_line(event, scales, scales_length);
    if (!bias_.changes_cross_section)
        madwarp_event_add_bias(event, bias_.weight);
    for (int line = 0; *has_systematics && line < SYSTEMATICS_LINES; line++)
        madwarp_event_add_line(event, systematics + line * systematics_length, systematics_length);
    for (int line = 0; line < *cluster_count; line++)
        madwarp_event_add_line(event, clusters + line * cluster_length, cluster_length);
    require(madwarp_store_add_draft(&store, madwarp_host_candidates()->count == 1));
    madwarp_standin_served(MADWARP_FEATURE_events);
}

void read_event_(int *unit, void *momenta, double *weight, int *count, void *codes, int *group, double *scale,
                 double *alpha_s, double *alpha_em, char *scales, int *has_systematics, char *systematics,
                 int *cluster_count, char *clusters, int *is_at_end, size_t scales_length,
                 size_t systematics_length, size_t cluster_length)
{
    if (!is_storing) {
        madwarp_stock_read_event(unit, momenta, weight, count, codes, group, scale, alpha_s, alpha_em, scales,
                                 has_systematics, systematics, cluster_count, clusters, is_at_end,
                                 scales_length, systematics_length, cluster_length);
        return;
    }
    const madwarp_event_record *event = madwarp_store_read(&store);
    require(event);
    *weight = event->weight;
    *is_at_end = false;
}

/* A stock job that is stopped leaves the events of its last finished iteration, so this one must too. */
static void rescue_selected(void)
{
    if (!is_storing)
        madwarp_store_write(&store, "events.lhe");
}

void store_events_(double *forced_maximum, int *scales)
{
    const madwarp_phase outer = madwarp_phase_resume(MADWARP_PHASE_EVENTS);
    const int count = madwarp_host_candidates()->count;
    const sigset_t before = madwarp_rescue_hold();
    is_storing = madwarp_job_uses(MADWARP_FEATURE_events) && count > 0;
    if (is_storing)
        madwarp_rescue_install(rescue_selected);
    if (is_storing && (size_t)count != store.candidates.count)
        madwarp_job_fail(
            "madevent counted %d candidate events and wrote %zu: set madwarp_standins to -events", count,
            store.candidates.count);
    require(madwarp_store_begin_unweighting(&store));
    madwarp_stock_store_events(forced_maximum, scales);
    is_storing = false;
    madwarp_rescue_release(&before);
    madwarp_phase_leave(outer);
}

static void write_selected(void)
{
    const madwarp_phase outer = madwarp_phase_resume(MADWARP_PHASE_EVENTS);
    const sigset_t before = madwarp_rescue_hold();
    const int error = madwarp_store_write(&store, "events.lhe") ? 0 : errno;
    madwarp_spool_clear(&store.selected);
    madwarp_rescue_release(&before);
    if (error)
        madwarp_job_fail("cannot write events.lhe: %s", strerror(error));
    madwarp_phase_leave(outer);
}

/* SAMPLE_PUT_POINT adds each trial to the integral and the grids, and ends iterations. */
void sample_put_point_(double *weight, double *point, int *iteration, int *channel, void *may_update)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_GRID);
    madwarp_stock_sample_put_point(weight, point, iteration, channel, may_update);
    /* After the last iteration comes results.dat, which tells MadGraph that the events are there. */
    if (sample_common_.cur_it > sample_common_.itm)
        write_selected();
    madwarp_phase_leave(outer);
}
