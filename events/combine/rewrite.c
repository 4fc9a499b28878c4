/* One thread fills a round of batches, all threads edit them, and they are written in their order. */
#include "events/combine/rewrite.h"

#include "events/file/reader.h"
#include "events/file/threads.h"
#include "events/file/writer.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 256 << 10, BATCHES_PER_THREAD = 2 };

typedef struct batch {
    const madwarp_rewriting *rewriting;
    madwarp_block events;
    madwarp_origin *origins;
    size_t origin_capacity;
    madwarp_event scratch;
    madwarp_buffer out;
    bool has_failed;
    madwarp_error error;
} batch;

/* Returns as the source does. */
static int fill(batch *self, madwarp_error *error)
{
    madwarp_block *events = &self->events;
    events->count = events->text.length = 0;
    while (events->text.length < BATCH_SIZE) {
        madwarp_span text;
        self->origins =
            madwarp_grow(self->origins, &self->origin_capacity, events->count + 1, sizeof *self->origins);
        const int found =
            self->rewriting->next(self->rewriting->source, &text, &self->origins[events->count], error);
        if (found <= 0)
            return found;
        madwarp_block_add(events, text);
    }
    return 1;
}

static void edit(void *context, size_t index, int thread)
{
    (void)thread;
    batch *self = (batch *)context + index;
    self->out.length = 0;
    for (size_t event = 0; event < self->events.count && !self->has_failed; event++) {
        const madwarp_span text = madwarp_block_event(&self->events, event);
        const madwarp_origin *origin = &self->origins[event];
        madwarp_error cause;
        self->has_failed =
            self->rewriting->edit(self->rewriting->editor, text, &self->scratch, &self->out, &cause) != 0;
        if (self->has_failed)
            madwarp_error_set(&self->error, "%s, event %zu: %s", origin->path, origin->number, cause.message);
    }
}

static madwarp_outcome write_events(madwarp_rewriting *self, batch *batches, size_t batch_count,
                                    madwarp_writer *writer, madwarp_error *error)
{
    for (int found = 1; found;) {
        size_t filled = 0;
        while (found && filled < batch_count)
            if ((found = fill(&batches[filled++], error)) < 0)
                return MADWARP_UNREADABLE;
        madwarp_share_out(self->threads, filled, edit, batches);
        for (const batch *done = batches; done < batches + filled; done++) {
            if (done->has_failed) {
                *error = done->error;
                return MADWARP_UNREADABLE;
            }
            if (madwarp_writer_add(writer, done->out.text, done->out.length, error) != 0)
                return MADWARP_UNWRITABLE;
            self->count += done->events.count;
        }
    }
    return MADWARP_WRITTEN;
}

madwarp_outcome madwarp_rewrite(madwarp_rewriting *self, madwarp_error *error)
{
    madwarp_writer *writer = madwarp_writer_open(self->path, self->threads, error);
    if (!writer)
        return MADWARP_UNWRITABLE;
    const size_t batch_count = (size_t)self->threads * BATCHES_PER_THREAD;
    batch *batches = madwarp_allocate(batch_count, sizeof *batches);
    for (size_t index = 0; index < batch_count; index++)
        batches[index].rewriting = self;
    /* The writer remembers a failure, and reports it again at the end. */
    madwarp_writer_add(writer, self->header, strlen(self->header), NULL);
    const madwarp_outcome outcome = write_events(self, batches, batch_count, writer, error);
    madwarp_writer_add(writer, self->closing, strlen(self->closing), NULL);
    for (size_t index = 0; index < batch_count; index++) {
        madwarp_block_free(&batches[index].events);
        free(batches[index].origins);
        madwarp_event_free(&batches[index].scratch);
        madwarp_buffer_free(&batches[index].out);
    }
    free(batches);
    if (outcome == MADWARP_WRITTEN)
        return madwarp_writer_finish(writer, error) == 0 ? MADWARP_WRITTEN : MADWARP_UNWRITABLE;
    madwarp_writer_abandon(writer);
    return outcome;
}
