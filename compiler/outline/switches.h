/* The logical variables of a routine that only ever take one course. */
#ifndef MADWARP_COMPILER_OUTLINE_SWITCHES_H
#define MADWARP_COMPILER_OUTLINE_SWITCHES_H

#include "compiler/outline/scope.h"

typedef enum switch_kind {
    SWITCH_FREE,
    SWITCH_NEVER, /* it is always false, as DEBUG mostly is */
    SWITCH_FIRST  /* DATA makes it true, and statements only make it false */
} switch_kind;

/* Says for each action when it can run: a table of switch_kind, as long as the scope's actions. */
const switch_kind *switches_find(scope *unit);

#endif
