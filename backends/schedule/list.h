/* A growing array, for work that gives up as a whole when memory runs out. */
#ifndef MADWARP_BACKENDS_SCHEDULE_LIST_H
#define MADWARP_BACKENDS_SCHEDULE_LIST_H

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct list {
    void *items;
    uint32_t count, capacity;
} list;

/* Returns the new item, which is zero. */
static inline void *list_append(jmp_buf out_of_memory, list *to, size_t item_size)
{
    if (to->count == to->capacity) {
        void *larger = to->capacity < UINT32_MAX / 4
                           ? realloc(to->items, (2 * (size_t)to->capacity + 64) * item_size)
                           : NULL;
        if (!larger)
            longjmp(out_of_memory, 1);
        to->items = larger;
        to->capacity = 2 * to->capacity + 64;
    }
    return memset((char *)to->items + item_size * to->count++, 0, item_size);
}

/* For sorting. */
static inline int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

#define LIST_APPEND(self, to, type) ((type *)list_append((self)->out_of_memory, &(self)->to, sizeof(type)))

#endif
