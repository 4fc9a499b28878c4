/* C11's complex numbers. glibc offers CMPLX to GCC alone. */
#ifndef MADWARP_PLAN_COMPLEX_H
#define MADWARP_PLAN_COMPLEX_H

#include <complex.h>

#ifndef CMPLX
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#endif

#endif
