/* The text is cut into pieces of one size, and each becomes a gzip member of its own. Readers of gzip join
 * members, and MadGraph's own files often have several. */
#include "events/file/writer.h"

#include "events/file/buffer.h"
#include "events/file/progress.h"
#include "events/file/threads.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_SIZE = 512 << 10, PIECES_PER_THREAD = 2, COMPRESSION_LEVEL = 4 };

struct madwarp_writer {
    madwarp_buffer path, draft, waiting;
    FILE *file;
    int threads, failure; /* the first errno */
    bool replaces;        /* an older file, which may be the only other copy of the events */
    size_t piece_count, bytes_shown;
    struct libdeflate_compressor **compressors; /* one a thread; NULL for a plain file */
    madwarp_buffer *members;                    /* one a piece */
};

static _Atomic(const char *) latest_draft;

void madwarp_writer_remove_draft(void)
{
    const char *draft = latest_draft;
    if (draft)
        unlink(draft);
}

static void release(madwarp_writer *self)
{
    const char *draft = self->draft.text;
    atomic_compare_exchange_strong(&latest_draft, &draft, NULL);
    if (self->bytes_shown)
        madwarp_progress_clear();
    for (int thread = 0; self->compressors && thread < self->threads; thread++)
        libdeflate_free_compressor(self->compressors[thread]);
    for (size_t piece = 0; piece < self->piece_count; piece++)
        madwarp_buffer_free(&self->members[piece]);
    free((void *)self->compressors);
    free(self->members);
    madwarp_buffer_free(&self->path);
    madwarp_buffer_free(&self->draft);
    madwarp_buffer_free(&self->waiting);
    free(self);
}

void madwarp_writer_abandon(madwarp_writer *self)
{
    if (!self)
        return;
    if (self->file)
        fclose(self->file);
    unlink(self->draft.text);
    release(self);
}

static void note(madwarp_writer *self, bool has_worked)
{
    if (!has_worked && !self->failure)
        self->failure = errno;
}

static int report(const madwarp_writer *self, madwarp_error *error)
{
    if (!self->failure)
        return 0;
    return madwarp_error_set(error, "cannot write %s: %s", self->path.text, strerror(self->failure));
}

static void prepare_compression(madwarp_writer *self)
{
    self->compressors =
        (struct libdeflate_compressor **)madwarp_allocate((size_t)self->threads, sizeof(void *));
    for (int thread = 0; thread < self->threads; thread++)
        note(self, (self->compressors[thread] = libdeflate_alloc_compressor(COMPRESSION_LEVEL)) != NULL);
}

madwarp_writer *madwarp_writer_open(const char *path, int threads, madwarp_error *error)
{
    madwarp_writer *self = madwarp_allocate(1, sizeof *self);
    self->threads = threads;
    self->piece_count = (size_t)threads * PIECES_PER_THREAD;
    self->members = madwarp_allocate(self->piece_count, sizeof *self->members);
    char suffix[32];
    snprintf(suffix, sizeof suffix, ".%ld.part", (long)getpid());
    madwarp_buffer_add_string(&self->path, path);
    madwarp_buffer_add_string(&self->draft, path);
    madwarp_buffer_add_string(&self->draft, suffix);
    struct stat target;
    const bool exists = stat(path, &target) == 0;
    if (exists && !S_ISREG(target.st_mode)) {
        madwarp_error_set(error, "cannot write %s: it is not a regular file", path);
        release(self);
        return NULL;
    }
    latest_draft = self->draft.text;
    note(self, (self->file = fopen(self->draft.text, "we")) != NULL);
    self->replaces = exists;
    if (exists && self->file)
        note(self, fchmod(fileno(self->file), target.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)) == 0 ||
                       errno == EPERM);
    if (self->path.length >= 3 && strcmp(path + self->path.length - 3, ".gz") == 0)
        prepare_compression(self);
    if (report(self, error) == 0)
        return self;
    madwarp_writer_abandon(self);
    return NULL;
}

static void compress_piece(void *context, size_t piece, int thread)
{
    madwarp_writer *self = context;
    madwarp_buffer *member = &self->members[piece];
    const size_t rest = self->waiting.length - piece * PIECE_SIZE,
                 size = rest < PIECE_SIZE ? rest : PIECE_SIZE;
    const size_t room = libdeflate_gzip_compress_bound(self->compressors[thread], size);
    member->length = 0;
    member->length =
        libdeflate_gzip_compress(self->compressors[thread], self->waiting.text + piece * PIECE_SIZE, size,
                                 madwarp_buffer_reserve(member, room), room);
}

static void write_out(madwarp_writer *self, const madwarp_buffer *bytes)
{
    if (!self->failure && bytes->length)
        note(self, fwrite(bytes->text, 1, bytes->length, self->file) == bytes->length);
}

static void flush(madwarp_writer *self)
{
    if (self->compressors) {
        const size_t count = (self->waiting.length + PIECE_SIZE - 1) / PIECE_SIZE;
        madwarp_share_out(self->threads, count, compress_piece, self);
        for (size_t piece = 0; piece < count; piece++)
            write_out(self, &self->members[piece]);
    } else {
        write_out(self, &self->waiting);
    }
    self->waiting.length = 0;
}

int madwarp_writer_add(madwarp_writer *self, const char *text, size_t length, madwarp_error *error)
{
    while (length && !self->failure) {
        const size_t room = self->piece_count * PIECE_SIZE - self->waiting.length;
        const size_t taken = length < room ? length : room;
        madwarp_buffer_add(&self->waiting, text, taken);
        text += taken;
        length -= taken;
        if (taken == room) {
            self->bytes_shown += self->waiting.length;
            madwarp_progress_show(self->path.text, self->bytes_shown);
            flush(self);
        }
    }
    return report(self, error);
}

int madwarp_writer_finish(madwarp_writer *self, madwarp_error *error)
{
    flush(self);
    if (self->replaces)
        note(self, fflush(self->file) == 0 && fsync(fileno(self->file)) == 0);
    note(self, fclose(self->file) == 0);
    self->file = NULL;
    if (!self->failure)
        note(self, rename(self->draft.text, self->path.text) == 0);
    const int status = report(self, error);
    if (status == 0)
        release(self);
    else
        madwarp_writer_abandon(self);
    return status;
}
