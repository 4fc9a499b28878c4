/* The SIMD kernel in double precision. */
#define SINGLE_CURRENTS 0
#define SINGLE_COLOURS 0
#include "backends/simd/kernel.h"

DEFINE_BACKEND(INSTRUCTION_SET, double);
