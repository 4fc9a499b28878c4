/* The sums of a file's weights, which its <init> block is made from. */
#ifndef MADWARP_EVENTS_COMBINE_TOTALS_H
#define MADWARP_EVENTS_COMBINE_TOTALS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_process_sum {
    int process;
    double sum;
} madwarp_process_sum;

typedef struct madwarp_totals {
    size_t events;
    double absolute;
    madwarp_process_sum *processes; /* in the order in which they first appear; the caller frees them */
    size_t process_count, capacity;
} madwarp_totals;

/* Adds to totals that start as zeros. Without the bias, a file whose first event has none counts as empty. */
int madwarp_totals_read(madwarp_totals *self, const char *path, bool without_bias, madwarp_error *error);

#endif
