/* Philox 4x64-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011): ten rounds of
 * multiplication turn a counter and a key into 256 random bits, with no state. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_PHILOX_H
#define MADWARP_PHYSICS_PHASE_SPACE_PHILOX_H

#include "base/cpu.h"

#include <stdint.h>

typedef struct philox_block {
    uint64_t words[4];
} philox_block;

enum { PHILOX_ROUNDS = 10 };

MADWARP_INLINE philox_block philox(philox_block block, uint64_t first_key, uint64_t second_key)
{
    MADWARP_UNROLL(10)
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        const __uint128_t first = (__uint128_t)block.words[0] * 0xD2E7470EE14C6C93;
        const __uint128_t second = (__uint128_t)block.words[2] * 0xCA5A826395121157;
        block.words[0] = (uint64_t)(second >> 64) ^ block.words[1] ^ first_key;
        block.words[1] = (uint64_t)second;
        block.words[2] = (uint64_t)(first >> 64) ^ block.words[3] ^ second_key;
        block.words[3] = (uint64_t)first;
        /* The fractions of the golden ratio and of sqrt(3). */
        first_key += 0x9E3779B97F4A7C15;
        second_key += 0xBB67AE8584CAA73B;
    }
    return block;
}

#endif
