/* The batch's shape, as madevent's vector.inc has it: up to nb_warp warps of warp_size events. */
#include "base/error.h"

int madwarp_shape_warps_used(const madwarp_shape *shape, size_t event_count, madwarp_error *error)
{
    if (!shape)
        return madwarp_error_set(error, "the shape is NULL: pass the batch's warp_size and nb_warp");
    if (shape->warp_size < 1 || shape->nb_warp < 1)
        return madwarp_error_set(error, "warp_size is %d and nb_warp is %d: both must be at least 1",
                                 shape->warp_size, shape->nb_warp);
    size_t warp_size = (size_t)shape->warp_size;
    size_t used = event_count / warp_size + (event_count % warp_size != 0);
    if (used > (size_t)shape->nb_warp)
        return madwarp_error_set(error,
                                 "%zu events do not fit in %d warps of %d: raise nb_warp, or split the batch",
                                 event_count, shape->nb_warp, shape->warp_size);
    return (int)used;
}

int madwarp_shape_expand(const madwarp_shape *shape, size_t event_count, const int *per_warp, int *per_event,
                         madwarp_error *error)
{
    if (madwarp_shape_warps_used(shape, event_count, error) < 0)
        return -1;
    if (event_count > 0 && (!per_warp || !per_event))
        return madwarp_error_set(error, "an array is NULL: pass one entry a warp, and room for one an event");
    for (size_t event = 0; event < event_count; event++)
        per_event[event] = per_warp[event / (size_t)shape->warp_size];
    return 0;
}
