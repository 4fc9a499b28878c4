/* The last bit of a ceiling can decide an event, and with it all later tries. So sums are made in MadGraph's
 * order, and large weights are forgotten exactly when MadGraph forgets them. */
#include "events/combine/pool.h"

#include "events/file/event.h"
#include "events/file/reader.h"
#include "events/file/threads.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* MadGraph remembers this many times the truncation of a file's weights, and of all files' weights. */
enum { MARGIN_IN_FILE = 15, MARGIN_IN_POOL = 10, FEWEST_REMEMBERED = 20, FORGETTING_INTERVAL = 20000 };

typedef struct ranking {
    double *weights;
    size_t count, capacity;
} ranking;

typedef struct reading {
    madwarp_channel_file *file;
    double truncation, scaled_sum;
    ranking largest;
    bool has_failed;
    madwarp_error error;
} reading;

static size_t remembered(size_t count, size_t events, double truncation, int margin)
{
    const size_t most = (size_t)fmax(FEWEST_REMEMBERED, (double)events * truncation * margin);
    return count < most ? count : most;
}

static int falling(const void *one, const void *other)
{
    const double first = *(const double *)one, second = *(const double *)other;
    return (first < second) - (first > second);
}

static void sort(ranking *self)
{
    qsort(self->weights, self->count, sizeof *self->weights, falling);
}

static void rank_and_scale(reading *self, double sum)
{
    madwarp_channel_file *file = self->file;
    ranking *largest = &self->largest;
    const double scale = file->cross_section / sum;
    for (size_t count = 1; count <= file->count; count++) {
        largest->weights =
            madwarp_grow(largest->weights, &largest->capacity, largest->count + 1, sizeof(double));
        largest->weights[largest->count++] = file->weights[count - 1] *= scale;
        if (count % FORGETTING_INTERVAL == 0) {
            sort(largest);
            largest->count = remembered(largest->count, count, self->truncation, MARGIN_IN_FILE);
        }
    }
    sort(largest);
    self->scaled_sum = sum * scale;
}

static int read_weights(reading *self, madwarp_reader *reader)
{
    madwarp_channel_file *file = self->file;
    size_t capacity = 0;
    double sum = 0;
    madwarp_span text;
    for (int found; (found = madwarp_reader_next(reader, &text)) != 0;) {
        madwarp_first_line first;
        madwarp_error cause;
        if (found < 0)
            return madwarp_error_set(&self->error, "%s", madwarp_reader_error(reader)->message);
        if (madwarp_event_parse_first_line(text, &first, &cause) != 0)
            return madwarp_error_set(&self->error, "%s, event %zu: %s", file->path, file->count + 1,
                                     cause.message);
        file->weights = madwarp_grow(file->weights, &capacity, file->count + 1, sizeof *file->weights);
        sum += file->weights[file->count++] = fabs(first.weight);
    }
    if (!isnormal(sum))
        return madwarp_error_set(&self->error, "%s has a cross-section, but no event with a weight",
                                 file->path);
    rank_and_scale(self, sum);
    return 0;
}

static void read_file(void *context, size_t index, int thread)
{
    (void)thread;
    reading *self = (reading *)context + index;
    madwarp_reader *reader = madwarp_reader_open(self->file->path, &self->error);
    self->has_failed = !reader || read_weights(self, reader) != 0;
    madwarp_reader_close(reader);
}

static void add_to_pool(madwarp_pool *pool, const reading *read)
{
    const ranking *added = &read->largest;
    pool->event_count += read->file->count;
    pool->cross_section += read->scaled_sum;
    const size_t count =
        remembered(pool->largest_count + added->count, pool->event_count, pool->truncation, MARGIN_IN_POOL);
    double *merged = madwarp_allocate(count, sizeof *merged);
    for (size_t index = 0, old = 0, fresh = 0; index < count; index++) {
        const bool takes_old = fresh == added->count ||
                               (old < pool->largest_count && pool->largest[old] > added->weights[fresh]);
        merged[index] = takes_old ? pool->largest[old++] : added->weights[fresh++];
    }
    free(pool->largest);
    pool->largest = merged;
    pool->largest_count = count;
}

int madwarp_pool_read(madwarp_pool *pool, int threads, madwarp_error *error)
{
    reading *readings = madwarp_allocate(pool->file_count, sizeof *readings);
    for (size_t index = 0; index < pool->file_count; index++)
        readings[index] = (reading){.file = &pool->files[index], .truncation = pool->truncation};
    madwarp_share_out(threads, pool->file_count, read_file, readings);
    int status = 0;
    for (size_t index = 0; index < pool->file_count; index++) {
        if (status == 0 && readings[index].has_failed)
            status = madwarp_error_set(error, "%s", readings[index].error.message);
        if (status == 0)
            add_to_pool(pool, &readings[index]);
        free(readings[index].largest.weights);
    }
    free(readings);
    if (status == 0 && pool->event_count > INT32_MAX)
        return madwarp_error_set(error, "there are more than %d events", INT32_MAX);
    return status;
}

/* The smallest of the remembered weights is never the ceiling, unless it is the only one. */
double madwarp_pool_ceiling(const madwarp_pool *pool, double truncation)
{
    double sum = pool->largest[0];
    size_t above = 1;
    while (above + 1 < pool->largest_count &&
           sum - pool->largest[above] * (double)above <= pool->cross_section * truncation)
        sum += pool->largest[above++];
    return pool->largest[above - 1];
}

void madwarp_pool_free(madwarp_pool *pool)
{
    for (size_t index = 0; index < pool->file_count; index++)
        free(pool->files[index].weights);
    free(pool->files);
    free(pool->largest);
    *pool = (madwarp_pool){0};
}
