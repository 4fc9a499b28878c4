/* What the plan's operations mean, in plain double precision. */
#ifndef MADWARP_PLAN_ARITHMETIC_H
#define MADWARP_PLAN_ARITHMETIC_H

#include "plan/format.h"

#include <math.h>
#include <string.h>

static inline double plan_constant(const plan_instruction *instruction)
{
    const uint32_t bytes[] = {instruction->b, instruction->c};
    double constant;
    memcpy(&constant, bytes, sizeof constant);
    return constant;
}

static inline double plan_calculate(plan_operation operation, double a, double b, double c)
{
    switch (operation) {
    case PLAN_ADD:
        return a + b;
    case PLAN_MULTIPLY:
        return a * b;
    case PLAN_MULTIPLY_ADD:
        return a * b + c;
    case PLAN_RECIPROCAL:
        return 1 / a;
    case PLAN_SQRT:
        return sqrt(a);
    case PLAN_ABS:
        return fabs(a);
    case PLAN_COPYSIGN:
        return copysign(a, b);
    case PLAN_LESS:
        return a < b;
    case PLAN_EQUAL:
        return a == b;
    case PLAN_SELECT:
        return a != 0 ? b : c;
    case PLAN_EXP:
        return exp(a);
    case PLAN_LOG:
        return log(a);
    case PLAN_SIN:
        return sin(a);
    case PLAN_COS:
        return cos(a);
    case PLAN_ATAN2:
        return atan2(a, b);
    default:
        return NAN;
    }
}

/* How many of an instruction's arguments are results of earlier ones. */
static inline int plan_arity(plan_operation operation)
{
    switch (operation) {
    case PLAN_CONSTANT:
    case PLAN_LOAD:
        return 0;
    case PLAN_ADD:
    case PLAN_MULTIPLY:
    case PLAN_COPYSIGN:
    case PLAN_LESS:
    case PLAN_EQUAL:
    case PLAN_ATAN2:
        return 2;
    case PLAN_MULTIPLY_ADD:
    case PLAN_SELECT:
        return 3;
    default:
        return 1;
    }
}

#endif
