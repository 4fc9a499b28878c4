AC_PREREQ([2.69])
AC_INIT([madwarp], [0.1.0])
AC_CONFIG_SRCDIR([bridge/madwarp.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_PROG_FC
AS_IF([test -z "$FC"], [AC_MSG_ERROR([no Fortran compiler found: install gfortran])])
AC_PROG_AWK
: "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
LT_INIT([pic-only])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.64])

MADWARP_BACKEND
MADWARP_WARNINGS

AC_CONFIG_FILES([Makefile madwarp.pc:bridge/madwarp.pc.in madwarp-uninstalled.pc:bridge/madwarp-uninstalled.pc.in])
AC_OUTPUT
