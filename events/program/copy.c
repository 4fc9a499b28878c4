/* `copy` parses every event of a file, and prints it again as MadGraph's Python would. */
#include "events/file/event.h"
#include "events/file/reader.h"
#include "events/file/writer.h"
#include "events/program/subcommands.h"

#include <string.h>

static int copy_events(const char *path, madwarp_reader *reader, madwarp_writer *writer, madwarp_error *error)
{
    madwarp_event event = {0};
    madwarp_buffer text = {0};
    madwarp_span span;
    madwarp_error cause;
    int status = 0, found = 0;
    while (status == 0 && (found = madwarp_reader_next(reader, &span)) > 0) {
        if (madwarp_event_parse(span, &event, &cause) != 0 ||
            madwarp_event_parse_weights(&event, &cause) != 0) {
            status = madwarp_error_set(error, "%s, event %zu: %s", path, madwarp_reader_count(reader),
                                       cause.message);
        } else {
            text.length = 0;
            madwarp_event_print(&event, &text);
            status = madwarp_writer_add(writer, text.text, text.length, error);
        }
    }
    madwarp_event_free(&event);
    madwarp_buffer_free(&text);
    return found < 0 ? madwarp_error_set(error, "%s", madwarp_reader_error(reader)->message) : status;
}

int madwarp_copy_main(int argc, char **argv, madwarp_error *error)
{
    if (argc != 3)
        return MADWARP_MISUSED;
    madwarp_reader *reader = madwarp_reader_open(argv[1], error);
    madwarp_writer *writer = reader ? madwarp_writer_open(argv[2], 1, error) : NULL;
    const char *header = reader ? madwarp_reader_header(reader) : "";
    const char *closing = *header ? MADWARP_CLOSING_TAG : "";
    const bool is_whole = writer && madwarp_writer_add(writer, header, strlen(header), error) == 0 &&
                          copy_events(argv[1], reader, writer, error) == 0 &&
                          madwarp_writer_add(writer, closing, strlen(closing), error) == 0;
    madwarp_reader_close(reader);
    if (is_whole)
        return madwarp_writer_finish(writer, error) == 0 ? MADWARP_DONE : MADWARP_FAILED;
    madwarp_writer_abandon(writer);
    return MADWARP_FAILED;
}
