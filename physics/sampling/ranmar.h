/* Marsaglia and Zaman's generator RANMAR, without the three branches that no processor can predict. */
#ifndef MADWARP_PHYSICS_SAMPLING_RANMAR_H
#define MADWARP_PHYSICS_SAMPLING_RANMAR_H

enum { MADWARP_RANMAR_LAGS = 97 };

/* A lagged Fibonacci sequence, and an arithmetic one that is subtracted from it. */
typedef struct madwarp_ranmar_numbers {
    double lagged[MADWARP_RANMAR_LAGS], carry, decrement, modulus;
} madwarp_ranmar_numbers;

/* The two entries of `lagged` that are used next, from 1. */
typedef struct madwarp_ranmar_places {
    int far, near;
} madwarp_ranmar_places;

static inline double madwarp_ranmar_wrap(double difference, double modulus)
{
    const double corrections[] = {0, modulus};
    return difference + corrections[difference < 0];
}

static inline double madwarp_ranmar_next(madwarp_ranmar_numbers *numbers, madwarp_ranmar_places *places)
{
    const int far = places->far, near = places->near;
    const double fibonacci = madwarp_ranmar_wrap(numbers->lagged[far - 1] - numbers->lagged[near - 1], 1);
    numbers->lagged[far - 1] = fibonacci;
    places->far = far == 1 ? MADWARP_RANMAR_LAGS : far - 1;
    places->near = near == 1 ? MADWARP_RANMAR_LAGS : near - 1;
    numbers->carry = madwarp_ranmar_wrap(numbers->carry - numbers->decrement, numbers->modulus);
    return madwarp_ranmar_wrap(fibonacci - numbers->carry, 1);
}

#endif
