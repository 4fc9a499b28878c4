/* The Mersenne Twister, with the state and the draws of Python's `random`. */
#ifndef MADWARP_EVENTS_COMBINE_TWISTER_H
#define MADWARP_EVENTS_COMBINE_TWISTER_H

#include <stdint.h>

enum { MADWARP_TWISTER_WORDS = 624 };

/* In the order of random.getstate()[1]. */
typedef struct madwarp_twister {
    uint32_t words[MADWARP_TWISTER_WORDS], position;
} madwarp_twister;

/* random.random() */
double madwarp_twister_uniform(madwarp_twister *self);

/* random.randint(1, count) - 1, for a count above 0. */
uint32_t madwarp_twister_below(madwarp_twister *self, uint32_t count);

#endif
