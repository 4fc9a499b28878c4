/* MT19937, after Matsumoto and Nishimura. */
#include "events/combine/twister.h"

enum { WORDS = MADWARP_TWISTER_WORDS, MIDDLE_WORD = 397 };

static void twist(madwarp_twister *self)
{
    for (int index = 0; index < WORDS; index++) {
        const uint32_t joined =
            (self->words[index] & 0x80000000U) | (self->words[(index + 1) % WORDS] & 0x7fffffffU);
        self->words[index] =
            self->words[(index + MIDDLE_WORD) % WORDS] ^ (joined >> 1) ^ (joined & 1 ? 0x9908b0dfU : 0);
    }
    self->position = 0;
}

static uint32_t next_word(madwarp_twister *self)
{
    if (self->position >= WORDS)
        twist(self);
    uint32_t word = self->words[self->position++];
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680U;
    word ^= (word << 15) & 0xefc60000U;
    return word ^ (word >> 18);
}

double madwarp_twister_uniform(madwarp_twister *self)
{
    const uint32_t upper_27_bits = next_word(self) >> 5;
    const uint32_t lower_26_bits = next_word(self) >> 6;
    return (upper_27_bits * 0x1p26 + lower_26_bits) * 0x1p-53;
}

/* Python draws as many bits as `count` has, until they give a smaller number. */
uint32_t madwarp_twister_below(madwarp_twister *self, uint32_t count)
{
    for (;;) {
        const uint32_t number = next_word(self) >> __builtin_clz(count);
        if (number < count)
            return number;
    }
}
