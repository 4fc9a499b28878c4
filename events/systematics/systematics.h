/* MadGraph's `systematics` at leading order: adds to each event its weights for other scales and PDFs. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_SYSTEMATICS_H
#define MADWARP_EVENTS_SYSTEMATICS_SYSTEMATICS_H

#include "events/file/reader.h"
#include "events/file/writer.h"
#include "events/systematics/declarations.h"
#include "events/systematics/weights.h"

/* All zeros is an empty one. The caller adds the options. */
typedef struct madwarp_systematics {
    madwarp_options options;
    const char *path; /* of the input */
    madwarp_origin origin;
    madwarp_pdf_library library;
    madwarp_variations variations;
    madwarp_weight_filter filter;
    madwarp_declarations declarations;
    madwarp_weigher weigher;

    double *cross_sections; /* for each variation, once the events are through */
} madwarp_systematics;

/* Fails if madwarp cannot do what MadGraph would. */
int madwarp_systematics_prepare(madwarp_systematics *systematics, const char *path, const char *header,
                                madwarp_error *error);

typedef enum madwarp_stream_result {
    MADWARP_STREAM_DONE,
    MADWARP_STREAM_BROKEN,        /* a file could not be read or written */
    MADWARP_STREAM_STRANGE_EVENT, /* which MadGraph may yet understand */
} madwarp_stream_result;

/* stream.c. Writes the whole new file, and does not finish the writer. */
madwarp_stream_result madwarp_systematics_stream(madwarp_systematics *systematics, madwarp_reader *reader,
                                                 madwarp_writer *writer, madwarp_error *error);

void madwarp_systematics_free(madwarp_systematics *systematics);

#endif
