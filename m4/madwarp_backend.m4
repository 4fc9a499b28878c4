# MADWARP_BACKEND
# Reads --with-backend, and decides which instruction sets the SIMD backend is built for.
AC_DEFUN([MADWARP_BACKEND], [
  AC_ARG_WITH([backend],
    [AS_HELP_STRING([--with-backend=NAME], [what evaluates matrix elements: cpp, also called simd @<:@cpp@:>@])],
    [], [with_backend=cpp])
  AS_CASE([$with_backend],
    [cpp|simd], [],
    [AC_MSG_ERROR([--with-backend=$with_backend is not a backend of this release: use cpp (or simd)])])
  AM_CONDITIONAL([HOST_X86_64], [test "$host_cpu" = x86_64])
  # As in cudacpp, cppsse4 means 128 bits: NEON on Arm, where it needs no flag.
  AM_CONDITIONAL([HOST_HAS_VECTORS], [test "$host_cpu" = x86_64 || test "$host_cpu" = aarch64])
  AS_IF([test "$host_cpu" = x86_64], [VECTOR_128_CFLAGS=-msse4.2])
  AC_SUBST([VECTOR_128_CFLAGS])
])
