/* The GPU's kernels with a codelet of each sort, as `madwarp compile` would put them together. The command's
 * own file is made too late for clang-tidy, which sees the kernels' headers through this one. */
#define SINGLE_CURRENTS 0
#define SINGLE_COLOURS 0
#define TABLE_NAME linted_kernels
#include "backends/gpu/emulation.h"

#include "backends/codelet.h"

CODELET_BODY body0(CODELET_PART, char *RESTRICT result, const char *RESTRICT operand1)
{
    STORE_KINEMATICS(result, 0, LOAD_KINEMATICS(operand1, 0));
}
CODELET(0, KINEMATICS, 0, 1, 2, OPERAND(1))

CODELET_BODY body1(CODELET_PART, char *RESTRICT result, const char *RESTRICT operand1)
{
    STORE_CURRENT(result, 0, LOAD_CURRENT(operand1, 0));
    STORE_CURRENT(result, 1, LOAD_CURRENT(operand1, 1));
}
CODELET(1, CURRENT, 0, 2, 2, OPERAND(1))

/* One flow. */
CODELET_BODY body2(CODELET_PART, char *RESTRICT result, const char *RESTRICT operand1,
                   const char *RESTRICT operand2)
{
    STORE_COLOUR(result, 0, LOAD_COLOUR(operand1, 0));
    STORE_COLOUR(result, 1, LOAD_COLOUR(operand1, 1));
    STORE_COLOUR(result, 2, LOAD_COLOUR(operand2, 2));
}
CODELET(2, COLOUR, 0, 2, 3, OPERAND(1), OPERAND(2))

/* Its colour sum. */
CODELET_BODY body3(CODELET_PART, char *RESTRICT result, const char *RESTRICT operand1)
{
    STORE_COLOUR(result, 0, LOAD_COLOUR(operand1, 0) * LOAD_COLOUR(operand1, 0));
}
CODELET(3, COLOUR, 1, 1, 2, OPERAND(1))

#define EACH_CODELET(DO) DO(0) DO(1) DO(2) DO(3)
#include "backends/gpu/kernels.h"
