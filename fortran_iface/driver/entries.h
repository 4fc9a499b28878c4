/* A growing array whose entries have one size, which is known only when the job runs. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_ENTRIES_H
#define MADWARP_FORTRAN_IFACE_DRIVER_ENTRIES_H

#include "fortran_iface/host/job.h"

typedef struct madwarp_entries {
    char *bytes;
    size_t size, count, capacity;
} madwarp_entries;

/* An empty array. Its entries are padded so that each may start with a double. */
static inline madwarp_entries madwarp_entries_of_size(size_t size)
{
    return (madwarp_entries){.size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double)};
}

static inline void *madwarp_entries_at(const madwarp_entries *entries, size_t index)
{
    return entries->bytes + index * entries->size;
}

/* The entry after the last, which belongs to the array only once `count` is raised. */
static inline void *madwarp_entries_spare(madwarp_entries *entries)
{
    if (entries->count == entries->capacity) {
        entries->capacity = 2 * entries->capacity + 1;
        entries->bytes = madwarp_job_resize(entries->bytes, entries->capacity, entries->size);
    }
    return madwarp_entries_at(entries, entries->count);
}

#endif
