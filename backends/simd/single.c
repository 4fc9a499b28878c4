/* The SIMD kernel in single precision. Momenta, denominators and external states are still computed in
 * double. */
#define SINGLE_CURRENTS 1
#define SINGLE_COLOURS 1
#include "backends/simd/kernel.h"

DEFINE_BACKEND(INSTRUCTION_SET, single);
