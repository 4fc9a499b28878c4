/* The `formats` stand-in: READ and WRITE on a character variable. madevent passes helicities, systematics and
 * clustering scales around as text, and libgfortran spends microseconds on each such statement.
 *
 * The stand-in notes a statement's items, and converts them when it ends. At anything that it does not know,
 * it plays them back to the library, which takes the statement from there. */
#include "fortran_iface/standins/formats.h"

#include "base/format.h"
#include "fortran_iface/standins/standins.h"

#include <string.h>

MADWARP_WRAPPED(st_write);
MADWARP_WRAPPED(st_write_done);
MADWARP_WRAPPED(transfer_integer_write, void *value, int kind);
MADWARP_WRAPPED(transfer_real_write, void *value, int kind);
MADWARP_WRAPPED(transfer_character_write, void *text, size_t length);
MADWARP_WRAPPED(transfer_array_write, madwarp_fortran_array *array, int kind, size_t length);
MADWARP_WRAPPED(st_read);
MADWARP_WRAPPED(st_read_done);
MADWARP_WRAPPED(transfer_integer, void *value, int kind);

enum { MOST_ITEMS = 64, MOST_CHARACTERS = 2048 };

/* A function in an I/O list may start a second statement. That one goes to the library. */
static struct {
    madwarp_fortran_statement *statement;
    bool is_read;
    size_t count, character_count;
    madwarp_item items[MOST_ITEMS];
    char characters[MOST_CHARACTERS];
    madwarp_format format; /* of a READ, with what is left of its text */
    const char *unread;
} taken;

static bool take(madwarp_fortran_statement *statement, bool is_read)
{
    if (!madwarp_job_uses(MADWARP_FEATURE_formats) || taken.statement ||
        statement->flags != (MADWARP_FORTRAN_HAS_FORMAT | MADWARP_FORTRAN_HAS_TEXT) ||
        statement->unit != MADWARP_FORTRAN_TEXT_UNIT || statement->text_array || !statement->text_length)
        return false;
    taken.statement = statement;
    taken.is_read = is_read;
    taken.count = taken.character_count = 0;
    return true;
}

void madwarp_internal_io_hand_over(madwarp_fortran_statement *statement)
{
    if (statement != taken.statement)
        return;
    (taken.is_read ? __real__gfortran_st_read : __real__gfortran_st_write)(statement);
    for (madwarp_item *next = taken.items; next < taken.items + taken.count; next++)
        if (next->type == MADWARP_ITEM_INTEGER)
            __real__gfortran_transfer_integer_write(statement, &next->integer, sizeof(int));
        else if (next->type == MADWARP_ITEM_REAL)
            __real__gfortran_transfer_real_write(statement, &next->real, sizeof(double));
        else if (next->type == MADWARP_ITEM_CHARACTERS)
            __real__gfortran_transfer_character_write(statement, next->characters, next->length);
        else
            __real__gfortran_transfer_integer(statement, next->target, sizeof(int));
    taken.statement = NULL;
}

/* Whether `count` more items are the stand-in's business. If not, the statement is now the library's. */
static bool keeps(madwarp_fortran_statement *statement, bool are_known, size_t count)
{
    if (statement == taken.statement && are_known && count <= MOST_ITEMS - taken.count)
        return true;
    madwarp_internal_io_hand_over(statement);
    return false;
}

void __wrap__gfortran_st_write(madwarp_fortran_statement *statement)
{
    if (!take(statement, false))
        __real__gfortran_st_write(statement);
}

void __wrap__gfortran_transfer_integer_write(madwarp_fortran_statement *statement, void *value, int kind)
{
    if (keeps(statement, kind == sizeof(int), 1))
        taken.items[taken.count++] = (madwarp_item){MADWARP_ITEM_INTEGER, .integer = *(int *)value};
    else
        __real__gfortran_transfer_integer_write(statement, value, kind);
}

void __wrap__gfortran_transfer_real_write(madwarp_fortran_statement *statement, void *value, int kind)
{
    if (keeps(statement, kind == sizeof(double), 1))
        taken.items[taken.count++] = (madwarp_item){MADWARP_ITEM_REAL, .real = *(double *)value};
    else
        __real__gfortran_transfer_real_write(statement, value, kind);
}

/* The text is copied, because it may be a temporary that is freed before the statement ends. */
void __wrap__gfortran_transfer_character_write(madwarp_fortran_statement *statement, void *text,
                                               size_t length)
{
    if (!keeps(statement, length > 0 && length <= MOST_CHARACTERS - taken.character_count, 1)) {
        __real__gfortran_transfer_character_write(statement, text, length);
        return;
    }
    char *copy = memcpy(taken.characters + taken.character_count, text, length);
    taken.character_count += length;
    taken.items[taken.count++] =
        (madwarp_item){MADWARP_ITEM_CHARACTERS, .characters = copy, .length = length};
}

void __wrap__gfortran_transfer_array_write(madwarp_fortran_statement *statement, madwarp_fortran_array *array,
                                           int kind, size_t length)
{
    const bool is_real = array->type == MADWARP_FORTRAN_REAL && kind == sizeof(double);
    const bool is_integer = array->type == MADWARP_FORTRAN_INTEGER && kind == sizeof(int);
    const bool is_known = array->rank == 1 && (is_real || is_integer) && array->span == kind;
    const ptrdiff_t count = is_known ? (ptrdiff_t)madwarp_fortran_size(array) : 0;
    if (!keeps(statement, is_known, count)) {
        __real__gfortran_transfer_array_write(statement, array, kind, length);
        return;
    }
    for (ptrdiff_t index = 0; index < count; index++)
        taken.items[taken.count++] =
            is_real
                ? (madwarp_item){MADWARP_ITEM_REAL, .real = ((double *)array->data)[index * array->stride]}
                : (madwarp_item){MADWARP_ITEM_INTEGER,
                                 .integer = ((int *)array->data)[index * array->stride]};
}

void __wrap__gfortran_st_read(madwarp_fortran_statement *statement)
{
    if (!take(statement, true)) {
        __real__gfortran_st_read(statement);
        return;
    }
    madwarp_format_open(&taken.format, statement->format, statement->format_length);
    taken.unread = statement->text;
}

/* An item is read at once, because the rest of the list may depend on it. */
void __wrap__gfortran_transfer_integer(madwarp_fortran_statement *statement, void *value, int kind)
{
    const bool is_read =
        statement == taken.statement && kind == sizeof(int) &&
        madwarp_format_read(&taken.format, &taken.unread, statement->text + statement->text_length, value);
    if (keeps(statement, is_read, 1))
        taken.items[taken.count++] = (madwarp_item){MADWARP_ITEM_INTEGER_TO_READ, .target = value};
    else
        __real__gfortran_transfer_integer(statement, value, kind);
}

static bool write_items(const madwarp_fortran_statement *statement)
{
    madwarp_format format;
    madwarp_format_open(&format, statement->format, statement->format_length);
    return madwarp_format_write(&format, taken.items, taken.count, statement->text, statement->text_length);
}

static bool finish(madwarp_fortran_statement *statement)
{
    if (statement != taken.statement)
        return false;
    if (!keeps(statement, taken.is_read ? madwarp_format_can_stop(&taken.format) : write_items(statement), 0))
        return false;
    taken.statement = NULL;
    madwarp_standin_served(MADWARP_FEATURE_formats);
    return true;
}

void __wrap__gfortran_st_write_done(madwarp_fortran_statement *statement)
{
    if (!finish(statement))
        __real__gfortran_st_write_done(statement);
}

void __wrap__gfortran_st_read_done(madwarp_fortran_statement *statement)
{
    if (!finish(statement))
        __real__gfortran_st_read_done(statement);
}
