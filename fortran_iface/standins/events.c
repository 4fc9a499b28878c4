/* The `events` stand-in. Stock madevent writes each candidate event to a scratch file as text. At the end of
 * every iteration STORE_EVENTS reads them all twice, and writes those that it selects to events.lhe.
 *
 * Here STORE_EVENTS still selects, but candidates stay in binary form, and it reads back only what it looks
 * at: the weight. The selection of the last iteration is formatted, once, when the job ends or is
 * stopped. */
#include "config.h"

#include "fortran_iface/standins/events.h"

#include "base/counters.h"
#include "base/decimal.h"
#include "events/record.h"
#include "events/rescue.h"
#include "events/spool.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/standins.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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

extern struct {
    double weight;
    int changes_cross_section;
} bias_;

enum { SYSTEMATICS_LINES = 7, BIAS_TEXT_LENGTH = 64 };

static madwarp_spool candidates, selected;
static bool is_storing, selection_is_stale;
static const madwarp_event_record *last_read;

static madwarp_event_record *draft_of_size(size_t size)
{
    static madwarp_event_record *draft;
    static size_t capacity;
    if (size > capacity)
        draft = madwarp_job_resize(draft, 1, capacity = size);
    return draft;
}

static char *append_line(char *out, const char *line, size_t length)
{
    static const char blanks[32] = "                                ";
    while (length >= sizeof blanks && memcmp(line + length - sizeof blanks, blanks, sizeof blanks) == 0)
        length -= sizeof blanks;
    while (length > 0 && line[length - 1] == ' ')
        length--;
    out = mempcpy(out, line, length);
    *out = '\n';
    return out + 1;
}

static char *append_bias(char *out)
{
    out = stpcpy(out, "<rwgt>\n<wgt id='bias'> ");
    out = madwarp_put_exponent(out, 15, 7, 0, bias_.weight);
    return stpcpy(out, "</wgt>\n</rwgt>\n");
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

/* STORE_EVENTS writes an event straight after it has read it, with a new weight and group. */
static void select_last_read(double weight, int group)
{
    if (selection_is_stale)
        madwarp_spool_clear(&selected);
    selection_is_stale = false;
    const size_t size = madwarp_event_size(last_read);
    madwarp_event_record *event = memcpy(draft_of_size(size), last_read, size);
    event->weight = weight;
    event->group = group;
    madwarp_spool_append(&selected, event, size);
}

void write_event_(int *unit, double (*momenta)[5], double *weight, int *count, int (*codes)[7], int *group,
                  double *scale, double *alpha_s, double *alpha_em, char *scales, int *has_systematics,
                  char *systematics, int *cluster_count, char *clusters, size_t scales_length,
                  size_t systematics_length, size_t cluster_length)
{
    if (is_storing) {
        select_last_read(*weight, *group);
        return;
    }
    if (!madwarp_job_uses(MADWARP_FEATURE_events) || *unit != madwarp_host_candidates()->unit) {
        madwarp_stock_write_event(unit, momenta, weight, count, codes, group, scale, alpha_s, alpha_em,
                                  scales, has_systematics, systematics, cluster_count, clusters,
                                  scales_length, systematics_length, cluster_length);
        return;
    }
    madwarp_event_record *event =
        draft_of_size(sizeof *event + *count * sizeof *event->particles + scales_length + BIAS_TEXT_LENGTH +
                      SYSTEMATICS_LINES * (systematics_length + 1) + *cluster_count * (cluster_length + 1));
    /* Stock unweights with what it reads back. Other numbers print the same after a first rounding as
     * without. */
    *event = (madwarp_event_record){.weight = madwarp_round_to_digits(*weight, MADWARP_EVENT_WEIGHT_DIGITS),
                                    .scale = *scale,
                                    .alpha_s = *alpha_s,
                                    .alpha_em = *alpha_em,
                                    .group = *group,
                                    .particle_count = *count};
    for (int index = 0; index < *count; index++)
        event->particles[index] = particle_of(momenta[index], codes[index]);

    char *out = madwarp_event_text(event);
    if (scales[0] == '#' || strncmp(scales, "<scales", strlen("<scales")) == 0)
        out = append_line(out, scales, scales_length);
    if (!bias_.changes_cross_section)
        out = append_bias(out);
    for (int line = 0; *has_systematics && line < SYSTEMATICS_LINES; line++)
        out = append_line(out, systematics + line * systematics_length, systematics_length);
    for (int line = 0; line < *cluster_count; line++)
        out = append_line(out, clusters + line * cluster_length, cluster_length);
    event->text_length = out - madwarp_event_text(event);

    if (madwarp_host_candidates()->count == 1)
        madwarp_spool_clear(&candidates);
    madwarp_spool_append(&candidates, event, madwarp_event_size(event));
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
    if (candidates.next == candidates.count)
        madwarp_spool_rewind(&candidates);
    last_read = madwarp_spool_read(&candidates);
    *weight = last_read->weight;
    *is_at_end = false;
}

/* Returns an errno, or 0. */
static int write_selected(void)
{
    static madwarp_event_file file;
    if (selected.count == 0 || is_storing)
        return 0;
    file.descriptor = open("events.lhe", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file.descriptor < 0)
        return errno;
    madwarp_spool_rewind(&selected);
    for (const madwarp_event_record *event; (event = madwarp_spool_read(&selected));)
        madwarp_event_print(event, &file);
    madwarp_event_flush(&file);
    return close(file.descriptor) != 0 && !file.error ? errno : file.error;
}

/* Stock has written the last iteration's events by the time that the next can be stopped. */
static void rescue_selected(void)
{
    write_selected();
}

void store_events_(double *forced_maximum, int *scales)
{
    const madwarp_phase outer = madwarp_phase_resume(MADWARP_PHASE_EVENTS);
    const int count = madwarp_host_candidates()->count;
    const sigset_t before = madwarp_rescue_hold();
    is_storing = madwarp_job_uses(MADWARP_FEATURE_events) && count > 0;
    if (is_storing)
        madwarp_rescue_install(rescue_selected);
    if (is_storing && (size_t)count != candidates.count)
        madwarp_job_fail(
            "madevent counted %d candidate events and wrote %zu: set madwarp_standins to -events", count,
            candidates.count);
    selection_is_stale = true;
    madwarp_spool_rewind(&candidates);
    madwarp_stock_store_events(forced_maximum, scales);
    is_storing = false;
    madwarp_rescue_release(&before);
    madwarp_phase_leave(outer);
}

void madwarp_events_finish(void)
{
    const madwarp_phase outer = madwarp_phase_resume(MADWARP_PHASE_EVENTS);
    const sigset_t before = madwarp_rescue_hold();
    const int error = write_selected();
    madwarp_spool_clear(&selected);
    madwarp_rescue_release(&before);
    if (error)
        madwarp_job_fail("cannot write events.lhe: %s", strerror(error));
    madwarp_phase_leave(outer);
}
