/* Events go through in rounds: they are parsed side by side, weighed, and printed side by side. Sums run over
 * the events in the file's order, so nothing depends on the threads. */
#include "events/reweight/pass.h"

#include "events/file/reader.h"
#include "events/file/threads.h"
#include "events/file/writer.h"

#include <stdlib.h>
#include <string.h>

/* A round must be long enough to fill a kernel's lanes with events of one subprocess and one helicity. So it
 * is this long for each few threads. */
enum { ROUND_EVENTS = 4096, ROUND_BYTES = 16 << 20, THREADS_PER_LENGTH = 4 };
enum { SLICE_EVENTS = 64, SLICES_PER_THREAD = 4 };

typedef struct slice {
    madwarp_buffer text;
    madwarp_error error;
} slice;

typedef struct stream {
    madwarp_reweight_pass *pass;
    madwarp_reweigher *weigher;
    const madwarp_reweight_job *job;
    int threads;
    size_t most_events, most_bytes; /* in a round */
    madwarp_block block;
    madwarp_round round;
    double *ratios;       /* [point][event] */
    madwarp_span *names;  /* of the new weights, in the job's order */
    madwarp_span *sorted; /* the same, for looking one up */
    slice *slices;
    size_t first_slice; /* of those that are being printed */
} stream;

static int compare_names(const void *first, const void *second)
{
    const madwarp_span *a = first, *b = second;
    const size_t length = madwarp_span_length(*a), other_length = madwarp_span_length(*b);
    return length != other_length ? (length > other_length) - (length < other_length)
                                  : memcmp(a->start, b->start, length);
}

static size_t slice_count(const stream *self)
{
    return (self->round.count + SLICE_EVENTS - 1) / SLICE_EVENTS;
}

static size_t slice_end(const stream *self, size_t index)
{
    return index + 1 < slice_count(self) ? (index + 1) * SLICE_EVENTS : self->round.count;
}

static void parse_slice(void *context, size_t index, __attribute__((unused)) int thread)
{
    stream *self = context;
    madwarp_error *error = &self->slices[index].error, cause;
    *error->message = '\0';
    for (size_t place = index * SLICE_EVENTS; place < slice_end(self, index) && !*error->message; place++) {
        madwarp_round_event *next = &self->round.events[place];
        const size_t number = self->round.first_number + place;
        next->jacobian = 1;
        if (madwarp_event_parse(madwarp_block_event(&self->block, place), &next->event, &cause) != 0 ||
            madwarp_event_parse_weights(&next->event, &cause) != 0)
            madwarp_error_set(error, "event %zu: %s", number, cause.message);
        else if (!madwarp_externals_find(&next->externals, &next->event))
            madwarp_error_set(error, "event %zu: no subprocess has so many particles", number);
    }
}

/* A new weight takes the place of an old one of its name. */
static void add_weights(const stream *self, madwarp_event *event, size_t place)
{
    const size_t added = self->job->point_count - 1, old_count = event->weight_count;
    event->weight_count = 0;
    for (size_t index = 0; index < old_count; index++)
        if (!bsearch(&event->weights[index].name, self->sorted, added, sizeof *self->sorted, compare_names))
            event->weights[event->weight_count++] = event->weights[index];
    for (size_t index = 0; index < added; index++)
        madwarp_event_add_weight(event, self->names[index],
                                 event->first.weight * self->ratios[(index + 1) * self->round.count + place]);
}

static void print_slice(void *context, size_t index, __attribute__((unused)) int thread)
{
    stream *self = context;
    const size_t which = self->first_slice + index;
    madwarp_buffer *text = &self->slices[index].text;
    text->length = 0;
    for (size_t place = which * SLICE_EVENTS; place < slice_end(self, which); place++) {
        madwarp_event *event = &self->round.events[place].event;
        if (self->job->writes_events) {
            event->first.weight *= self->ratios[self->round.count + place];
            event->weight_count = 0;
        } else {
            add_weights(self, event, place);
        }
        if (!self->job->writes_events || event->first.weight != 0)
            madwarp_event_print(event, text);
    }
}

static int write_round(stream *self, madwarp_writer *writer, madwarp_error *error)
{
    const size_t at_once = (size_t)self->threads * SLICES_PER_THREAD;
    for (self->first_slice = 0; self->first_slice < slice_count(self); self->first_slice += at_once) {
        const size_t left = slice_count(self) - self->first_slice, count = left < at_once ? left : at_once;
        madwarp_share_out(self->threads, count, print_slice, self);
        for (const slice *done = self->slices; done < self->slices + count; done++)
            if (done->text.length &&
                madwarp_writer_add(writer, done->text.text, done->text.length, error) != 0)
                return -1;
    }
    return 0;
}

static void add_to_sums(stream *self)
{
    for (size_t point = 0; point < self->job->point_count; point++) {
        madwarp_weight_sums *sums = &self->pass->sums[point];
        for (size_t place = 0; place < self->round.count; place++) {
            const double ratio = self->ratios[point * self->round.count + place];
            const double weight = ratio * self->round.events[place].event.first.weight;
            sums->weights += weight;
            sums->magnitudes += fabs(weight);
            sums->squares += weight * weight;
            sums->zeros += weight == 0;
            sums->ratios += ratio;
            sums->squared_ratios += ratio * ratio;
        }
    }
    self->pass->event_count += self->round.count;
}

/* Returns as madwarp_reader_next() does. */
static int read_round(stream *self, madwarp_reader *reader)
{
    self->block.count = self->block.text.length = 0;
    self->round.first_number = madwarp_reader_count(reader) + 1;
    int found = 1;
    for (madwarp_span text; self->block.count < self->most_events &&
                            self->block.text.length < self->most_bytes &&
                            (found = madwarp_reader_next(reader, &text)) > 0;)
        madwarp_block_add(&self->block, text);
    self->round.count = self->block.count;
    return found;
}

static madwarp_reweight_status weigh_round(stream *self, madwarp_error *error)
{
    madwarp_share_out(self->threads, slice_count(self), parse_slice, self);
    madwarp_error cause = {""};
    for (size_t index = 0; index < slice_count(self) && !*cause.message; index++)
        cause = self->slices[index].error;
    const madwarp_reweight_status status =
        *cause.message ? MADWARP_REWEIGHT_STOPPED
                       : madwarp_reweigh(self->weigher, &self->round, self->ratios, &cause);
    if (status != MADWARP_REWEIGHT_DONE)
        madwarp_error_set(error, "%s, %s", self->pass->input, cause.message);
    return status;
}

/* The first event with several orderings can change the weights of those before it. If some of them are
 * written already, this sets *must_restart. */
static madwarp_reweight_status run_rounds(stream *self, madwarp_reader *reader, madwarp_writer *writer,
                                          bool *must_restart, madwarp_error *error)
{
    for (int found = 1; found > 0;) {
        found = read_round(self, reader);
        if (found < 0) {
            *error = *madwarp_reader_error(reader);
            return MADWARP_REWEIGHT_STOPPED;
        }
        const size_t known = self->weigher->first_ambiguous;
        const madwarp_reweight_status status = weigh_round(self, error);
        *must_restart = status == MADWARP_REWEIGHT_DONE && self->pass->event_count &&
                        self->weigher->first_ambiguous != known;
        if (status != MADWARP_REWEIGHT_DONE || *must_restart)
            return status;
        add_to_sums(self);
        if (write_round(self, writer, error) != 0)
            return MADWARP_REWEIGHT_STOPPED;
    }
    if (self->pass->event_count == 0) {
        madwarp_error_set(error, "%s has no event", self->pass->input);
        return MADWARP_REWEIGHT_STOPPED;
    }
    return madwarp_writer_add(writer, MADWARP_CLOSING_TAG, strlen(MADWARP_CLOSING_TAG), error) == 0
               ? MADWARP_REWEIGHT_DONE
               : MADWARP_REWEIGHT_STOPPED;
}

static madwarp_reweight_status attempt(stream *self, bool *must_restart, madwarp_error *error)
{
    madwarp_reweight_pass *pass = self->pass;
    *must_restart = false;
    pass->event_count = 0;
    memset(pass->sums, 0, self->job->point_count * sizeof *pass->sums);
    madwarp_reader *reader = madwarp_reader_open(pass->input, error);
    madwarp_writer *writer = reader ? madwarp_writer_open(pass->output, self->threads, error) : NULL;
    madwarp_reweight_status status = MADWARP_REWEIGHT_STOPPED;
    if (writer && madwarp_writer_add(writer, pass->header, strlen(pass->header), error) == 0)
        status = run_rounds(self, reader, writer, must_restart, error);
    madwarp_reader_close(reader);
    if (status == MADWARP_REWEIGHT_DONE && !*must_restart)
        return madwarp_writer_finish(writer, error) == 0 ? MADWARP_REWEIGHT_DONE : MADWARP_REWEIGHT_STOPPED;
    madwarp_writer_abandon(writer);
    return status;
}

madwarp_reweight_status madwarp_reweight_file(madwarp_reweight_pass *pass, madwarp_reweigher *weigher,
                                              madwarp_error *error)
{
    const madwarp_reweight_job *job = weigher->job;
    const size_t added = job->point_count - 1;
    const size_t lengths = (weigher->teams->count + THREADS_PER_LENGTH - 1) / THREADS_PER_LENGTH;
    const size_t most_events = lengths * ROUND_EVENTS;
    stream self = {.pass = pass,
                   .weigher = weigher,
                   .job = job,
                   .threads = weigher->options->threads,
                   .most_events = most_events,
                   .most_bytes = lengths * ROUND_BYTES,
                   .slices = madwarp_allocate(most_events / SLICE_EVENTS, sizeof(slice)),
                   .round.events = madwarp_allocate(most_events, sizeof(madwarp_round_event)),
                   .ratios = madwarp_allocate(job->point_count * most_events, sizeof(double)),
                   .names = madwarp_allocate(added, sizeof(madwarp_span)),
                   .sorted = madwarp_allocate(added, sizeof(madwarp_span))};
    for (size_t index = 0; index < added; index++)
        self.names[index] = self.sorted[index] = madwarp_span_of(job->points[index + 1].name);
    qsort(self.sorted, added, sizeof *self.sorted, compare_names);

    madwarp_reweight_status status;
    bool must_restart;
    do
        status = attempt(&self, &must_restart, error);
    while (must_restart);

    for (size_t index = 0; index < most_events; index++)
        madwarp_event_free(&self.round.events[index].event);
    for (size_t index = 0; index < most_events / SLICE_EVENTS; index++)
        madwarp_buffer_free(&self.slices[index].text);
    madwarp_block_free(&self.block);
    free(self.round.events);
    free(self.slices);
    free(self.ratios);
    free(self.names);
    free(self.sorted);
    return status;
}
