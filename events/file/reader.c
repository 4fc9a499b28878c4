/* Cuts a stream into a header and events, line by line, in a window that slides along it. */
#include "events/file/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

/* zlib reads straight into the window if it is asked for twice its own buffer. No real event or header comes
 * near the limits, which keep a foreign file from filling the memory. */
enum { ZLIB_BUFFER = 16 << 10, READ_SIZE = 64 << 10, LONGEST_EVENT = 16 << 20, LONGEST_HEADER = 256 << 20 };

struct madwarp_reader {
    gzFile stream;
    madwarp_buffer path, header, window;
    size_t kept, next; /* in the window: the first byte that is still needed, and the next line */
    size_t count;
    bool is_at_end, is_in_event, lacks_closing_tag;
    madwarp_error error;
};

static int fail(madwarp_reader *self, const char *problem)
{
    const char *path = self->path.text;
    if (self->is_in_event)
        return madwarp_error_set(&self->error, "%s, event %zu: %s", path, self->count + 1, problem);
    if (self->count)
        return madwarp_error_set(&self->error, "%s, after event %zu: %s", path, self->count, problem);
    return madwarp_error_set(&self->error, "%s, before event 1: %s", path, problem);
}

static int read_more(madwarp_reader *self)
{
    madwarp_buffer *window = &self->window;
    window->length -= self->kept;
    self->next -= self->kept;
    memmove(window->text, window->text + self->kept, window->length);
    self->kept = 0;
    if (window->length > LONGEST_EVENT)
        return fail(self, "a line or an event is longer than 16 MB: this is not a Les Houches event file");
    const int length = gzread(self->stream, madwarp_buffer_reserve(window, READ_SIZE), READ_SIZE);
    if (length > 0) {
        window->length += (size_t)length;
        return 0;
    }
    int status;
    gzerror(self->stream, &status);
    self->is_at_end = true;
    if (status == Z_OK)
        return 0;
    return fail(self, status == Z_ERRNO       ? strerror(errno)
                      : status == Z_BUF_ERROR ? "the file is cut short"
                                              : "the compressed data are damaged");
}

/* Returns 1 and the line with its end, 0 after the last, or -1. */
static int next_line(madwarp_reader *self, madwarp_span *line)
{
    for (;;) {
        const char *start = self->window.text + self->next, *end = self->window.text + self->window.length;
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        if (newline || self->is_at_end) {
            *line = (madwarp_span){start, newline ? newline + 1 : end};
            self->next += madwarp_span_length(*line);
            return line->start < line->end;
        }
        if (read_more(self) != 0)
            return -1;
    }
}

static bool opens_event(madwarp_span line)
{
    const size_t length = strlen("<event");
    return madwarp_span_starts_with(line, "<event") &&
           (madwarp_span_length(line) == length || line.start[length] == '>' ||
            madwarp_is_blank(line.start[length]));
}

static bool has_in_any_case(madwarp_span line, const char *tag)
{
    for (const size_t length = strlen(tag); madwarp_span_length(line) >= length; line.start++)
        if (*line.start == '<' && strncasecmp(line.start, tag, length) == 0)
            return true;
    return false;
}

static void add_to_header(madwarp_reader *self, madwarp_span line)
{
    const bool has_crlf = madwarp_span_length(line) >= 2 && line.end[-2] == '\r' && line.end[-1] == '\n';
    madwarp_buffer_add(&self->header, line.start, madwarp_span_length(line) - (has_crlf ? 2 : 0));
    madwarp_buffer_add_string(&self->header, has_crlf ? "\n" : "");
}

static int read_header(madwarp_reader *self)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    madwarp_span line;
    for (int status; (status = next_line(self, &line)) != 0; self->kept = self->next) {
        if (status < 0)
            return -1;
        const bool is_first = !self->header.length;
        if (is_first && madwarp_span_starts_with(line, BYTE_ORDER_MARK))
            line.start += strlen(BYTE_ORDER_MARK);
        const madwarp_span text = madwarp_span_trim(line);
        if (is_first && text.start == text.end)
            continue;
        if (opens_event(text)) {
            self->next -= madwarp_span_length(line);
            return is_first ? 0 : fail(self, "the header has no <init> block");
        }
        if ((is_first && *text.start != '<') || memchr(line.start, '\0', madwarp_span_length(line)) ||
            self->header.length > LONGEST_HEADER)
            return fail(self, "this is not a Les Houches event file, plain or compressed by gzip");
        add_to_header(self, line);
        self->lacks_closing_tag |= has_in_any_case(text, "<LesHouchesEvents");
        if (has_in_any_case(text, "</init>"))
            return 0;
    }
    if (!self->header.length)
        return 0;
    return fail(self, self->lacks_closing_tag ? "the file is cut short in its header"
                                              : "this is not a Les Houches event file");
}

madwarp_reader *madwarp_reader_open(const char *path, madwarp_error *error)
{
    madwarp_reader *self = madwarp_allocate(1, sizeof *self);
    madwarp_buffer_add_string(&self->path, path);
    madwarp_buffer_add_string(&self->header, "");
    madwarp_buffer_add_string(&self->window, "");
    self->stream = gzopen(path, "rbe");
    if (!self->stream)
        madwarp_error_set(error, "cannot read %s: %s", path, strerror(errno));
    else if (gzbuffer(self->stream, ZLIB_BUFFER) == 0 && read_header(self) == 0)
        return self;
    else
        madwarp_error_set(error, "%s", self->error.message);
    madwarp_reader_close(self);
    return NULL;
}

void madwarp_reader_close(madwarp_reader *self)
{
    if (!self)
        return;
    if (self->stream)
        gzclose(self->stream);
    madwarp_buffer_free(&self->path);
    madwarp_buffer_free(&self->header);
    madwarp_buffer_free(&self->window);
    free(self);
}

const char *madwarp_reader_header(const madwarp_reader *self)
{
    return self->header.text;
}

const madwarp_error *madwarp_reader_error(const madwarp_reader *self)
{
    return &self->error;
}

size_t madwarp_reader_count(const madwarp_reader *self)
{
    return self->count;
}

/* Moves on to the line after the next <event>, and keeps that one. */
static int find_start(madwarp_reader *self)
{
    madwarp_span line;
    for (int status; self->kept = self->next, (status = next_line(self, &line)) != 0;) {
        if (status < 0)
            return -1;
        line = madwarp_span_trim(line);
        if (opens_event(line))
            return 1;
        if (madwarp_span_starts_with(line, "<eventgroup"))
            return fail(self, "events come in groups, which leading order does not have");
        if (madwarp_span_find(line, "</event>"))
            return fail(self, "an event ends that never began");
        if (line.start < line.end && line.end == self->window.text + self->window.length &&
            line.end[-1] != '>' && !self->header.length)
            return fail(self, "the file is cut short");
        if (has_in_any_case(line, "<LesHouchesEvents"))
            return fail(self, "a second header begins: event files cannot be joined by cat");
        /* MadGraph leaves out the last letter when it splits a file. */
        if (has_in_any_case(line, "</LesHouchesEvent"))
            self->lacks_closing_tag = false;
    }
    return self->lacks_closing_tag ? fail(self, "the file is cut short: </LesHouchesEvents> is missing") : 0;
}

int madwarp_reader_next(madwarp_reader *self, madwarp_span *event)
{
    int status = find_start(self);
    if (status <= 0)
        return status;
    self->is_in_event = true;
    for (madwarp_span line; (status = next_line(self, &line)) > 0;) {
        line.start = memchr(line.start, '<', madwarp_span_length(line));
        if (!line.start)
            continue;
        if (opens_event(line))
            return fail(self, "the next event begins before this one ends");
        if (madwarp_span_find(line, "</event>")) {
            *event = (madwarp_span){self->window.text + self->kept, line.end};
            self->is_in_event = false;
            self->count++;
            return 1;
        }
    }
    return status < 0 ? -1 : fail(self, "the file is cut short");
}

int madwarp_reader_next_block(madwarp_reader *self, madwarp_block *block, size_t size)
{
    block->count = block->text.length = 0;
    block->first_number = self->count + 1;
    int status = 1;
    for (madwarp_span event; block->text.length < size && (status = madwarp_reader_next(self, &event)) > 0;)
        madwarp_block_add(block, event);
    return status < 0 ? -1 : block->count > 0;
}

void madwarp_block_add(madwarp_block *block, madwarp_span event)
{
    madwarp_buffer_add(&block->text, event.start, madwarp_span_length(event));
    block->ends = madwarp_grow(block->ends, &block->capacity, block->count + 1, sizeof *block->ends);
    block->ends[block->count++] = block->text.length;
}

madwarp_span madwarp_block_event(const madwarp_block *block, size_t index)
{
    const char *text = block->text.text;
    return (madwarp_span){text + (index ? block->ends[index - 1] : 0), text + block->ends[index]};
}

void madwarp_block_free(madwarp_block *block)
{
    madwarp_buffer_free(&block->text);
    free(block->ends);
    *block = (madwarp_block){0};
}
