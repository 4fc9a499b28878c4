/* The kinds of item that the `formats` stand-in leaves to libgfortran, along with their statement. */
#include "fortran_iface/standins/formats.h"

#include <float.h>

#define HAND_OVER(name, arguments, ...)                                                                      \
    MADWARP_WRAPPED(name, __VA_ARGS__);                                                                      \
    void __wrap__gfortran_##name(madwarp_fortran_statement *statement, __VA_ARGS__)                          \
    {                                                                                                        \
        madwarp_internal_io_hand_over(statement);                                                            \
        __real__gfortran_##name arguments;                                                                   \
    }

#define HAND_OVER_SCALAR(name) HAND_OVER(name, (statement, value, kind), void *value, int kind)
#define HAND_OVER_WIDE(name)                                                                                 \
    HAND_OVER(name, (statement, text, length, kind), void *text, size_t length, int kind)

HAND_OVER_SCALAR(transfer_real)
HAND_OVER_SCALAR(transfer_logical)
HAND_OVER_SCALAR(transfer_logical_write)
HAND_OVER_SCALAR(transfer_complex)
HAND_OVER_SCALAR(transfer_complex_write)
HAND_OVER_WIDE(transfer_character_wide)
HAND_OVER_WIDE(transfer_character_wide_write)
HAND_OVER(transfer_character, (statement, text, length), void *text, size_t length)
HAND_OVER(transfer_array, (statement, array, kind, length), void *array, int kind, size_t length)
HAND_OVER(transfer_derived, (statement, value, procedure), void *value, void *procedure)

/* libgfortran has these where quadruple precision is not C's long double. */
#if defined(__SIZEOF_FLOAT128__) && LDBL_MANT_DIG < 113
HAND_OVER_SCALAR(transfer_real128)
HAND_OVER_SCALAR(transfer_real128_write)
HAND_OVER_SCALAR(transfer_complex128)
HAND_OVER_SCALAR(transfer_complex128_write)
#endif
