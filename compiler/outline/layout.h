/* Where the members of a COMMON block lie, as one routine declares it. */
#ifndef MADWARP_COMPILER_OUTLINE_LAYOUT_H
#define MADWARP_COMPILER_OUTLINE_LAYOUT_H

#include "compiler/outline/scope.h"

/* The member's access, as outline.h describes it. `known` is a table of pointers, at first empty, in which
 * the layouts of the unit's blocks are kept. */
char *layout_access(const scope *unit, GHashTable *known, const declared_name *member);

/* Whether gfortran may keep a local array in static memory, where it lasts as if it were saved. */
gboolean layout_may_be_static(scope *unit, const declared_name *array);

#endif
