# MADWARP_WARNINGS
# Sets WARN_CFLAGS and WARN_FCFLAGS for the source. --enable-werror makes the warnings fatal.
AC_DEFUN([MADWARP_WARNINGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
  WARN_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef"
  WARN_FCFLAGS="-std=f2008 -Wall -Wextra -fimplicit-none"
  AS_IF([test "$enable_werror" = yes], [
    WARN_CFLAGS="$WARN_CFLAGS -Werror"
    WARN_FCFLAGS="$WARN_FCFLAGS -Werror"
  ])
  AC_SUBST([WARN_CFLAGS])
  AC_SUBST([WARN_FCFLAGS])
])
