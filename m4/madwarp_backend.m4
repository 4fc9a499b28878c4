# MADWARP_GPU_HEADER(HEADER, COMPILER, DEFINES, WHAT TO INSTALL)
# Lets the C compiler find HEADER where COMPILER does. That may be a wrapper far from its toolkit, so it is asked.
AC_DEFUN([MADWARP_GPU_HEADER], [
  echo '#include <$1>' >conftest.c
  madwarp_folder=`$2 -M conftest.c 2>&AS_MESSAGE_LOG_FD | tr ' ' '\n' | sed -n 's|/$1$||p' | head -n 1`
  AS_IF([test -n "$madwarp_folder"], [madwarp_folder=`realpath "$madwarp_folder"`])
  AS_CASE([$madwarp_folder], [''|/usr/include], [], [GPU_CPPFLAGS="$GPU_CPPFLAGS -isystem $madwarp_folder"])
  GPU_CPPFLAGS="$GPU_CPPFLAGS $3"
  madwarp_cppflags=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $GPU_CPPFLAGS"
  AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 was not found: install $4, or add its folder to CPPFLAGS])])
  CPPFLAGS=$madwarp_cppflags
])

AC_DEFUN([MADWARP_CUDA], [
  AC_PATH_PROG([NVCC], [nvcc], [], [$PATH:${CUDA_HOME:-/usr/local/cuda}/bin])
  AS_IF([test -z "$NVCC"], [AC_MSG_ERROR([nvcc was not found: install the CUDA Toolkit, or set NVCC or CUDA_HOME])])
  MADWARP_GPU_HEADER([cuda.h], ["$NVCC" -x cu], [], [the CUDA Toolkit])
  # The last architecture is kept as PTX too, which the driver compiles for later cards.
  for madwarp_arch in ${madwarp_cuda_archs:-sm_80 sm_90}; do
    madwarp_ptx=compute_${madwarp_arch#sm_}
    "$NVCC" --list-gpu-code | grep -qx "$madwarp_arch" ||
      AC_MSG_ERROR([$NVCC cannot build for $madwarp_arch: choose --with-gpu-arch from nvcc --list-gpu-code])
    CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=$madwarp_ptx,code=$madwarp_arch"
  done
  CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=$madwarp_ptx,code=$madwarp_ptx"
  # A jump table starts a task sooner than comparisons do. Older toolkits have no such option.
  AS_IF(["$NVCC" --help | grep -q -e --jump-table-density], [CUDA_SWITCH_FLAG=--jump-table-density=1])
])

AC_DEFUN([MADWARP_HIP], [
  AC_PATH_PROG([HIPCC], [hipcc], [], [$PATH:${ROCM_PATH:-/opt/rocm}/bin])
  AS_IF([test -z "$HIPCC"], [AC_MSG_ERROR([hipcc was not found: install ROCm or Debian's hipcc, or set HIPCC or ROCM_PATH])])
  for madwarp_arch in ${madwarp_hip_archs:-gfx90a}; do
    HIP_ARCH_FLAGS="$HIP_ARCH_FLAGS --offload-arch=$madwarp_arch"
  done
  MADWARP_GPU_HEADER([hip/hip_runtime_api.h], ["$HIPCC" -x hip $HIP_ARCH_FLAGS], [-D__HIP_PLATFORM_AMD__],
    [ROCm or libamdhip64-dev])
])

# MADWARP_BACKEND
# Reads --with-backend and --with-gpu-arch. The SIMD backend is always built.
AC_DEFUN([MADWARP_BACKEND], [
  AC_ARG_WITH([backend],
    [AS_HELP_STRING([--with-backend=LIST], [what evaluates matrix elements: cpp (also simd), cuda, hip @<:@cpp@:>@])],
    [], [with_backend=cpp])
  AC_ARG_WITH([gpu-arch],
    [AS_HELP_STRING([--with-gpu-arch=LIST], [the cards to build for @<:@sm_80,sm_90 and gfx90a@:>@])])
  AC_ARG_VAR([NVCC], [CUDA's compiler])
  AC_ARG_VAR([HIPCC], [HIP's compiler])
  madwarp_cuda=0 madwarp_hip=0
  for madwarp_name in `echo "$with_backend" | tr , ' '`; do
    AS_CASE([$madwarp_name],
      [cpp|simd], [],
      [cuda], [madwarp_cuda=1],
      [hip], [madwarp_hip=1],
      [AC_MSG_ERROR([$madwarp_name is not a backend: use --with-backend=cpp (or simd), cuda or hip])])
  done
  for madwarp_arch in `echo "$with_gpu_arch" | tr , ' '`; do
    AS_CASE([$madwarp_arch],
      [*[[!a-z0-9_]]*], [AC_MSG_ERROR([$madwarp_arch is not a GPU architecture: use names like sm_90 or gfx90a])],
      [sm_*], [madwarp_cuda_archs="$madwarp_cuda_archs $madwarp_arch"],
      [gfx*], [madwarp_hip_archs="$madwarp_hip_archs $madwarp_arch"],
      [AC_MSG_ERROR([$madwarp_arch is not a GPU architecture: use names like sm_90 or gfx90a])])
  done
  AS_IF([test $madwarp_cuda = 1], [MADWARP_CUDA])
  AS_IF([test $madwarp_hip = 1], [MADWARP_HIP])
  AC_DEFINE_UNQUOTED([WITH_CUDA], [$madwarp_cuda], [1 if the CUDA backend is built])
  AC_DEFINE_UNQUOTED([WITH_HIP], [$madwarp_hip], [1 if the HIP backend is built])
  AC_SUBST([GPU_CPPFLAGS])
  AC_SUBST([CUDA_ARCH_FLAGS])
  AC_SUBST([CUDA_SWITCH_FLAG])
  AC_SUBST([HIP_ARCH_FLAGS])
  AM_CONDITIONAL([WITH_CUDA], [test $madwarp_cuda = 1])
  AM_CONDITIONAL([WITH_HIP], [test $madwarp_hip = 1])
  AM_CONDITIONAL([HOST_X86_64], [test "$host_cpu" = x86_64])
  # As in cudacpp, cppsse4 means 128 bits: NEON on Arm, where it needs no flag.
  AM_CONDITIONAL([HOST_HAS_VECTORS], [test "$host_cpu" = x86_64 || test "$host_cpu" = aarch64])
  AS_IF([test "$host_cpu" = x86_64], [VECTOR_128_CFLAGS=-msse4.2])
  AC_SUBST([VECTOR_128_CFLAGS])
])
