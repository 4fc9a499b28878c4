/* Lines, words and numbers in text that is not ended by a null, read and printed as Python does. */
#ifndef MADWARP_EVENTS_FILE_WORDS_H
#define MADWARP_EVENTS_FILE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_span {
    const char *start, *end;
} madwarp_span;

static inline size_t madwarp_span_length(madwarp_span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool madwarp_is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

/* Without the white space at both ends. */
madwarp_span madwarp_span_trim(madwarp_span span);
bool madwarp_span_starts_with(madwarp_span span, const char *text);
/* NULL if `text` is not there. */
const char *madwarp_span_find(madwarp_span span, const char *text);

/* Takes the first line off *rest, and returns it trimmed. */
madwarp_span madwarp_take_line(madwarp_span *rest);

/* Each takes the first word off *rest. False if there is none, or if it is not a finite decimal number. An
 * integer may be written as a real, such as 9.0. */
bool madwarp_take_real(madwarp_span *rest, double *value);
bool madwarp_take_integer(madwarp_span *rest, int *value);

/* What any one number below may take. */
enum { MADWARP_NUMBER_ROOM = 32 };

/* These return the end of what they wrote: "%Wd"; "%W.De" and "%+W.De", where W is at most D + 6. */
char *madwarp_print_integer(char *out, int width, int value);
char *madwarp_print_real(char *out, int decimals, double value);
char *madwarp_print_signed_real(char *out, int decimals, double value);

#endif
