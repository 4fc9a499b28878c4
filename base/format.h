/* Fortran formats that are a flat list of A, Aw, Iw, Fw.d, Ew.d and Ew.dEe, each with a repeat count or not.
 */
#ifndef MADWARP_BASE_FORMAT_H
#define MADWARP_BASE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_edit {
    char letter; /* in lower case */
    int repeats, width, decimals, exponent_digits;
} madwarp_edit;

typedef struct madwarp_format {
    const char *next, *end;
    madwarp_edit edit; /* the one that is being repeated */
} madwarp_format;

void madwarp_format_open(madwarp_format *format, const char *text, size_t length);

/* The edit descriptor for the next item. NULL at the format's end, and at anything that is not listed above.
 */
const madwarp_edit *madwarp_format_next(madwarp_format *format);

/* Whether a statement that ends here has nothing more to do: a literal or a slash would still be carried out.
 */
bool madwarp_format_can_stop(madwarp_format *format);

/* An entry of an I/O list. */
typedef struct madwarp_item {
    enum {
        MADWARP_ITEM_INTEGER,
        MADWARP_ITEM_REAL,
        MADWARP_ITEM_CHARACTERS,
        MADWARP_ITEM_INTEGER_TO_READ
    } type;
    union {
        int integer, *target;
        double real;
        char *characters;
    };
    size_t length; /* of the characters */
} madwarp_item;

/* A whole WRITE to `text`, which it pads with blanks. False if an item does not suit its descriptor, if there
 * is no room, or if the format has something that is not listed above. */
bool madwarp_format_write(madwarp_format *format, const madwarp_item *items, size_t count, char *text,
                          size_t length);

/* Reads one plain integer under Iw, and moves *text past its field. False for anything else. */
bool madwarp_format_read(madwarp_format *format, const char **text, const char *end, int *value);

#endif
