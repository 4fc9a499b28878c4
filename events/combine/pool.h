/* The weights of all the events that the channels' jobs have left, which is all that unweighting looks at. */
#ifndef MADWARP_EVENTS_COMBINE_POOL_H
#define MADWARP_EVENTS_COMBINE_POOL_H

#include "base/error.h"

#include <stddef.h>

typedef struct madwarp_channel_file {
    const char *path;
    double cross_section; /* of the absolute weights */
    /* Those absolute weights, scaled to add up to the cross-section. */
    double *weights;
    size_t count;
} madwarp_channel_file;

typedef struct madwarp_pool {
    madwarp_channel_file *files;
    size_t file_count;
    double truncation; /* the share of the cross-section that may be cut off the largest weights */

    size_t event_count;
    double cross_section;
    double *largest; /* falling */
    size_t largest_count;
} madwarp_pool;

/* Given the truncation and each file's path and cross-section, reads the files and fills in the rest. */
int madwarp_pool_read(madwarp_pool *pool, int threads, madwarp_error *error);

/* The ceiling for the weights above which lies about that share of the cross-section. */
double madwarp_pool_ceiling(const madwarp_pool *pool, double truncation);

/* Frees `files` too. */
void madwarp_pool_free(madwarp_pool *pool);

#endif
