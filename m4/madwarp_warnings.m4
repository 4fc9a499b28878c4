# MADWARP_WARNINGS
# Sets the warnings of each compiler for the source. --enable-werror makes the warnings fatal.
AC_DEFUN([MADWARP_WARNINGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
  WARN_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef"
  WARN_FCFLAGS="-std=f2008 -Wall -Wextra -fimplicit-none"
  WARN_NVCCFLAGS=
  WARN_HIPFLAGS="-Wall -Wextra -Wshadow"
  AS_IF([test "$enable_werror" = yes], [
    WARN_CFLAGS="$WARN_CFLAGS -Werror"
    WARN_FCFLAGS="$WARN_FCFLAGS -Werror"
    WARN_NVCCFLAGS="-Werror all-warnings"
    WARN_HIPFLAGS="$WARN_HIPFLAGS -Werror"
  ])
  AC_SUBST([WARN_CFLAGS])
  AC_SUBST([WARN_FCFLAGS])
  AC_SUBST([WARN_NVCCFLAGS])
  AC_SUBST([WARN_HIPFLAGS])
])
