/* The parts of gfortran's binary interface that the stand-ins read. They have been the same since gfortran 8.
 */
#ifndef MADWARP_FORTRAN_IFACE_HOST_GFORTRAN_H
#define MADWARP_FORTRAN_IFACE_HOST_GFORTRAN_H

#include <stddef.h>
#include <stdint.h>

enum { MADWARP_FORTRAN_INTEGER = 1, MADWARP_FORTRAN_REAL = 3 };

/* The descriptor of an array, up to its first dimension. */
typedef struct madwarp_fortran_array {
    void *data; /* NULL if it is not allocated */
    size_t offset, element_size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span, stride, lower, upper;
} madwarp_fortran_array;

static inline size_t madwarp_fortran_size(const madwarp_fortran_array *array)
{
    return array->data && array->upper >= array->lower ? (size_t)(array->upper - array->lower + 1) : 0;
}

/* The leading members of what describes one READ or WRITE. Only those that `flags` names are set. */
typedef struct madwarp_fortran_statement {
    int32_t flags, unit;
    const char *file;
    int32_t line;
    size_t message_length;
    char *message;
    int32_t *status;
    int64_t record, *size, *length;
    madwarp_fortran_array *text_array;
    const char *format;
    size_t format_length, advance_length;
    const char *advance;
    char *text;
    size_t text_length;
} madwarp_fortran_statement;

enum { MADWARP_FORTRAN_HAS_FORMAT = 1 << 12, MADWARP_FORTRAN_HAS_TEXT = 1 << 14 };

/* The unit of a statement on a character variable of the default kind. */
enum { MADWARP_FORTRAN_TEXT_UNIT = -1 };

#endif
