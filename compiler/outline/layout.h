/* Where the members of a COMMON block lie, as one routine declares it. */
#ifndef MADWARP_COMPILER_OUTLINE_LAYOUT_H
#define MADWARP_COMPILER_OUTLINE_LAYOUT_H

#include "compiler/outline/scope.h"

/* The member's access, as outline.h describes it. `known` is a table of pointers, at first empty, in which
 * the layouts of the unit's blocks are kept. */
char *layout_access(const scope *unit, GHashTable *known, const declared_name *member);

#endif
