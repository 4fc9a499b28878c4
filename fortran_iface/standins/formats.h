/* The linker sends madevent's calls of gfortran's I/O library to the __wrap_ functions, and the __real_ ones
 * lead to the library. fortran_iface/host/hook_list.h names them all. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_FORMATS_H
#define MADWARP_FORTRAN_IFACE_STANDINS_FORMATS_H

#include "fortran_iface/host/gfortran.h"

#define MADWARP_WRAPPED(name, ...)                                                                           \
    void __wrap__gfortran_##name(madwarp_fortran_statement *statement, ##__VA_ARGS__),                       \
        __real__gfortran_##name(madwarp_fortran_statement *statement, ##__VA_ARGS__)

/* Leaves the statement to the library from here on, if it is one that the stand-in has taken. */
void madwarp_internal_io_hand_over(madwarp_fortran_statement *statement);

#endif
