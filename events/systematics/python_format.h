/* Text as Python prints it, for weights' names and the summary. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_PYTHON_FORMAT_H
#define MADWARP_EVENTS_SYSTEMATICS_PYTHON_FORMAT_H

#include "events/file/texts.h"

typedef struct madwarp_real_text {
    char text[MADWARP_NUMBER_ROOM];
} madwarp_real_text;

/* str(value): the fewest digits that give the number back. */
madwarp_real_text madwarp_python_real(double value);

typedef struct madwarp_field {
    const char *name;
    enum { MADWARP_FIELD_REAL, MADWARP_FIELD_INTEGER, MADWARP_FIELD_TEXT } type;
    double number;
    const char *text;
} madwarp_field;

/* Adds `format % fields` to `out`. False unless every conversion is %% or like %(name)-8.3f, with one of the
 * letters s, d, i, e, f and g. */
bool madwarp_python_format(madwarp_buffer *out, const char *format, const madwarp_field *fields,
                           size_t count);

#endif
