AC_PREREQ([2.69])
AC_INIT([madwarp], [0.2.0])
AC_CONFIG_SRCDIR([bridge/madwarp.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

MADWARP_NEED_LINUX
MADWARP_NEED_C
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_PROG_FC
MADWARP_NEED_GFORTRAN
AC_PROG_AWK
: "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
MADWARP_NEED_BINUTILS
LT_INIT([pic-only])

MADWARP_NEED_GLIB
MADWARP_NEED_JSON_GLIB
MADWARP_NEED_COMPRESSION
# Before glibc 2.34 these are not part of libc.
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

MADWARP_BACKEND
MADWARP_WARNINGS

AC_CONFIG_FILES([Makefile madwarp.pc:bridge/madwarp.pc.in madwarp-uninstalled.pc:bridge/madwarp-uninstalled.pc.in])
AC_OUTPUT
