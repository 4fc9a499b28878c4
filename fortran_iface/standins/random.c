/* The `random` stand-in: Marsaglia and Zaman's generator on madevent's own state, without the three branches
 * that no processor can predict. */
#include "fortran_iface/standins/vegas.h"

void ranmar_(double *number), madwarp_stock_ranmar(double *number);

enum { LAGS = 97 };

extern struct {
    double lagged[LAGS], carry, decrement, modulus;
} raset1_;

extern struct {
    int far, near;
} raset2_;

const double *madwarp_ranmar_script;

static double wrapped(double difference, double modulus)
{
    const double corrections[] = {0, modulus};
    return difference + corrections[difference < 0];
}

void ranmar_(double *number)
{
    if (madwarp_ranmar_script) {
        *number = *madwarp_ranmar_script++;
        return;
    }
    if (!madwarp_job_uses(MADWARP_FEATURE_random)) {
        madwarp_stock_ranmar(number);
        return;
    }
    const int far = raset2_.far, near = raset2_.near;
    const double fibonacci = wrapped(raset1_.lagged[far - 1] - raset1_.lagged[near - 1], 1);
    raset1_.lagged[far - 1] = fibonacci;
    raset2_.far = far == 1 ? LAGS : far - 1;
    raset2_.near = near == 1 ? LAGS : near - 1;
    raset1_.carry = wrapped(raset1_.carry - raset1_.decrement, raset1_.modulus);
    *number = wrapped(fibonacci - raset1_.carry, 1);
    madwarp_standin_served(MADWARP_FEATURE_random);
}
