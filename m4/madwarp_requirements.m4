# MADWARP_MISSING(PROBLEM, DEBIAN'S PACKAGES, EL'S, CONDA'S)
AC_DEFUN([MADWARP_MISSING], [AC_MSG_ERROR([$1. Install it with one of:
  Debian, Ubuntu          apt install $2
  EL (Alma, Rocky, RHEL)  dnf install $3
  conda                   conda install -c conda-forge $4])])

AC_DEFUN([MADWARP_NEED_LINUX], [
  AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([madwarp needs Linux, and this is $host_os: it takes over
madevent's routines by editing ELF objects with GNU binutils. Use a Linux container or virtual machine.])])
])

# This goes ahead of AC_PROG_CC, whose own message names no package.
AC_DEFUN([MADWARP_NEED_C], [
  AC_CHECK_TOOLS([madwarp_any_cc], [gcc cc clang])
  AS_IF([test -z "$CC$madwarp_any_cc"], [MADWARP_MISSING([no C compiler was found], [gcc], [gcc], [c-compiler])])
])

# The stand-ins take the place of Fortran routines and of libgfortran's. Before release 8, gfortran passed
# strings, arrays and I/O statements to those in another way.
AC_DEFUN([MADWARP_NEED_GFORTRAN], [
  AS_IF([test -z "$FC"],
    [MADWARP_MISSING([gfortran was not found], [gfortran], [gcc-gfortran], [fortran-compiler])])
  AC_MSG_CHECKING([which gfortran $FC is])
  madwarp_gfortran=none
  AS_IF([$FC --version 2>&1 | grep -q '^GNU Fortran'], [madwarp_gfortran=`$FC -dumpversion`])
  AC_MSG_RESULT([$madwarp_gfortran])
  AS_CASE([$madwarp_gfortran], [none|[[0-7]]|[[0-7]].*],
    [MADWARP_MISSING([$FC is not gfortran 8 or later, whose calling conventions madwarp relies on],
      [gfortran], [gcc-gfortran], [fortran-compiler])])
])

AC_DEFUN([MADWARP_NEED_BINUTILS], [
  AC_CHECK_TOOL([OBJCOPY], [objcopy])
  AS_IF([test -z "$OBJCOPY"], [MADWARP_MISSING([objcopy was not found], [binutils], [binutils], [binutils])])
])

# 2.56 is EL8's. With a later one, the compiler warns of every call that 2.56 lacks.
AC_DEFUN([MADWARP_NEED_GLIB], [
  PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.56], [],
    [MADWARP_MISSING([pkg-config found no GLib 2.56 or later], [pkg-config libglib2.0-dev],
      [pkgconf-pkg-config glib2-devel], [pkg-config glib])])
  GLIB_CFLAGS="$GLIB_CFLAGS -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56"
])

# 1.4 is EL8's, and the same holds.
AC_DEFUN([MADWARP_NEED_JSON_GLIB], [
  PKG_CHECK_MODULES([JSON_GLIB], [json-glib-1.0 >= 1.4 gio-2.0], [],
    [MADWARP_MISSING([pkg-config found no json-glib 1.4 or later], [libjson-glib-dev], [json-glib-devel], [json-glib])])
  JSON_GLIB_CFLAGS="$JSON_GLIB_CFLAGS -DJSON_VERSION_MIN_REQUIRED=JSON_VERSION_1_4 -DJSON_VERSION_MAX_ALLOWED=JSON_VERSION_1_4"
])

# Gridpacks carry madwarp-events to machines that have zlib, for Python's sake, but seldom libdeflate. Not every
# distribution packages its archive.
AC_DEFUN([MADWARP_NEED_COMPRESSION], [
  AC_ARG_VAR([COMPRESSION_LIBS], [linker flags for zlib and libdeflate, in place of the search])
  AS_IF([test -z "$COMPRESSION_LIBS"], [
    AC_CHECK_HEADER([zlib.h], [], [MADWARP_MISSING([zlib was not found], [zlib1g-dev], [zlib-devel], [zlib])])
    AC_CHECK_HEADER([libdeflate.h], [],
      [MADWARP_MISSING([libdeflate was not found], [libdeflate-dev], [epel-release libdeflate-devel], [libdeflate])])
    AC_CHECK_LIB([:libdeflate.a], [libdeflate_gzip_compress], [COMPRESSION_LIBS="-lz -l:libdeflate.a"], [
      COMPRESSION_LIBS="-lz -ldeflate"
      AC_MSG_WARN([there is no libdeflate.a, so gridpacks will need the shared libdeflate where they run])
    ])
  ])
])
