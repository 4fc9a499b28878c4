/* The SIMD kernel with currents in double precision and the colour sum in single. */
#define SINGLE_CURRENTS 0
#define SINGLE_COLOURS 1
#include "backends/simd/kernel.h"

DEFINE_BACKEND(INSTRUCTION_SET, mixed);
