/* Events go through in rounds: blocks are read, weighed side by side, and written in order. Where a block
 * ends depends on the file alone, so the sums do not depend on the threads. */
#include "events/systematics/systematics.h"

#include "events/file/threads.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 64 << 10, BLOCKS_PER_THREAD = 2 };

typedef struct task {
    madwarp_block block;
    madwarp_buffer text;
    double *sums; /* for each variation */
    madwarp_error error;
} task;

typedef struct worker {
    madwarp_event event;
    madwarp_verdicts verdicts;
    madwarp_scratch *scratch;
} worker;

typedef struct stream {
    const madwarp_systematics *job;
    madwarp_named_weight *new_weights; /* with no values */
    size_t *result_of;                 /* each of those */
    madwarp_texts taken;               /* the names that no old weight may have */
    task *tasks;
    size_t task_count;
    worker *workers;
} stream;

/* As in MadGraph, weights to which --weight_format gives one name all get the value of the last. */
static void list_new_weights(stream *self)
{
    const madwarp_texts *names = &self->job->declarations.names;
    const bool has_format = self->job->options.values[MADWARP_WEIGHT_FORMAT].count != 0;
    self->new_weights = madwarp_allocate(names->count, sizeof *self->new_weights);
    self->result_of = madwarp_allocate(names->count, sizeof *self->result_of);
    self->taken = has_format ? *names : (madwarp_texts){0};
    for (size_t index = 0; index < names->count; index++) {
        size_t last = has_format ? names->count - 1 : index;
        while (strcmp(names->items[last], names->items[index]) != 0)
            last--;
        self->new_weights[index].name = madwarp_span_of(names->items[index]);
        self->result_of[index] = self->job->weigher.result_of[last + 1];
    }
}

static int weigh_event(const stream *self, madwarp_span text, worker *with, task *into, madwarp_error *error)
{
    const madwarp_systematics *job = self->job;
    madwarp_event *event = &with->event;
    madwarp_history history;
    if (madwarp_event_parse(text, event, error) != 0 || madwarp_event_parse_weights(event, error) != 0 ||
        madwarp_filter_weights(&job->filter, &self->taken, &with->verdicts, event, error) != 0 ||
        madwarp_history_read(&history, event, error) != 0)
        return -1;
    const double *results = madwarp_weigh(&job->weigher, &history, with->scratch), own = results[0];
    const double weight = event->first.weight;
    if (own == 0)
        return madwarp_error_set(error, "its own PDF or alpha_s is zero");
    for (size_t index = 0; index < job->variations.count; index++) {
        const double varied = weight * results[job->weigher.result_of[index]] / own;
        if (!isfinite(varied))
            return madwarp_error_set(error, "a PDF or alpha_s is zero or not defined at its x and scales");
        into->sums[index] += varied;
    }
    for (size_t index = 0; index + 1 < job->variations.count; index++)
        madwarp_event_add_weight(event, self->new_weights[index].name,
                                 weight * results[self->result_of[index]] / own);
    madwarp_event_print(event, &into->text);
    return 0;
}

static void weigh_block(void *context, size_t index, int thread)
{
    const stream *self = context;
    const madwarp_options *options = &self->job->options;
    task *work = &self->tasks[index];
    worker *with = &self->workers[thread];
    with->scratch = with->scratch ? with->scratch : madwarp_scratch_new(&self->job->weigher);
    work->text.length = 0;
    memset(work->sums, 0, self->job->variations.count * sizeof *work->sums);
    for (size_t event = 0; event < work->block.count; event++) {
        const size_t number = work->block.first_number + event;
        madwarp_error cause;
        if (number > (size_t)options->start_event && number <= (size_t)options->stop_event &&
            weigh_event(self, madwarp_block_event(&work->block, event), with, work, &cause) != 0) {
            madwarp_error_set(&work->error, "%s, event %zu: %s", self->job->path, number, cause.message);
            return;
        }
    }
}

static bool is_past_stop(const madwarp_systematics *job, const madwarp_reader *reader)
{
    return madwarp_reader_count(reader) > (size_t)job->options.stop_event;
}

static madwarp_stream_result run_rounds(stream *self, madwarp_reader *reader, madwarp_writer *writer,
                                        madwarp_error *error)
{
    const madwarp_systematics *job = self->job;
    for (int found = 1; found > 0 && !is_past_stop(job, reader);) {
        size_t count = 0;
        while (count < self->task_count && !is_past_stop(job, reader) &&
               (found = madwarp_reader_next_block(reader, &self->tasks[count].block, BLOCK_SIZE)) > 0)
            count++;
        if (found < 0) {
            *error = *madwarp_reader_error(reader);
            return MADWARP_STREAM_BROKEN;
        }
        madwarp_share_out(job->options.threads, count, weigh_block, self);
        for (const task *done = self->tasks; done < self->tasks + count; done++) {
            if (*done->error.message) {
                *error = done->error;
                return MADWARP_STREAM_STRANGE_EVENT;
            }
            if (madwarp_writer_add(writer, done->text.text, done->text.length, error) != 0)
                return MADWARP_STREAM_BROKEN;
            for (size_t index = 0; index < job->variations.count; index++)
                job->cross_sections[index] += done->sums[index];
        }
    }
    return MADWARP_STREAM_DONE;
}

static madwarp_stream_result stream_events(const madwarp_systematics *job, madwarp_reader *reader,
                                           madwarp_writer *writer, madwarp_error *error)
{
    const size_t threads = (size_t)job->options.threads;
    stream self = {.job = job,
                   .tasks = madwarp_allocate(threads * BLOCKS_PER_THREAD, sizeof(task)),
                   .task_count = threads * BLOCKS_PER_THREAD,
                   .workers = madwarp_allocate(threads, sizeof(worker))};
    list_new_weights(&self);
    for (size_t index = 0; index < self.task_count; index++)
        self.tasks[index].sums = madwarp_allocate(job->variations.count, sizeof(double));
    const madwarp_stream_result result = run_rounds(&self, reader, writer, error);
    for (size_t index = 0; index < self.task_count; index++) {
        madwarp_block_free(&self.tasks[index].block);
        madwarp_buffer_free(&self.tasks[index].text);
        free(self.tasks[index].sums);
    }
    for (size_t thread = 0; thread < threads; thread++) {
        madwarp_event_free(&self.workers[thread].event);
        madwarp_verdicts_free(&self.workers[thread].verdicts);
        madwarp_scratch_free(self.workers[thread].scratch);
    }
    free(self.tasks);
    free(self.workers);
    free(self.new_weights);
    free(self.result_of);
    return result;
}

/* Parts of a file from --start_event to --stop_event can be concatenated: only the first has the header, and
 * only the last the closing tag, unless --write_banner makes each a whole file. */
madwarp_stream_result madwarp_systematics_stream(madwarp_systematics *systematics, madwarp_reader *reader,
                                                 madwarp_writer *writer, madwarp_error *error)
{
    const madwarp_options *options = &systematics->options;
    const madwarp_buffer *header = &systematics->declarations.header;
    if ((options->start_event == 0 || options->writes_banner) &&
        madwarp_writer_add(writer, header->text, header->length, error) != 0)
        return MADWARP_STREAM_BROKEN;
    const madwarp_stream_result result = stream_events(systematics, reader, writer, error);
    if (result != MADWARP_STREAM_DONE)
        return result;

    /* Like MadGraph, the average counts the event at which it stopped. */
    const bool has_stopped = is_past_stop(systematics, reader);
    const double count = (has_stopped ? options->stop_event + 1.0 : (double)madwarp_reader_count(reader)) -
                         options->start_event;
    if (count <= 0) {
        madwarp_error_set(error, "%s has no event%s", systematics->path,
                          options->start_event ? " after --start_event" : "");
        return MADWARP_STREAM_STRANGE_EVENT;
    }
    for (size_t index = 0;
         systematics->origin.weights_average_to_cross_section && index < systematics->variations.count;
         index++)
        systematics->cross_sections[index] /= count;
    const char *closing = has_stopped && !options->writes_banner ? "" : MADWARP_CLOSING_TAG;
    return madwarp_writer_add(writer, closing, strlen(closing), error) == 0 ? MADWARP_STREAM_DONE
                                                                            : MADWARP_STREAM_BROKEN;
}
