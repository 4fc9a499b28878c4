#include "physics/sampling/luminosity.h"

#include <math.h>
#include <stdlib.h>

enum { GLUON = 21 };

/* A density that vanishes at the estimated scale may not at the event's own. So each subprocess keeps this
 * share of the mean luminosity. */
static const double LEAST_SHARE = 1e-3;

/* Well above the threshold of the bottom quark's density. */
static const double LEAST_SCALE = 10;

bool madwarp_luminosities_add(madwarp_luminosities *self, int subprocess, int first_code, int second_code)
{
    const int partons[] = {first_code == GLUON ? 0 : first_code, second_code == GLUON ? 0 : second_code};
    if (abs(partons[0]) > MADWARP_GLUON_SLOT || abs(partons[1]) > MADWARP_GLUON_SLOT)
        return false;
    madwarp_parton_pair *pair = &self->pairs[self->pair_count++];
    pair->subprocess = subprocess;
    for (int beam = 0; beam < 2; beam++) {
        pair->slots[beam] = partons[beam] + MADWARP_GLUON_SLOT;
        self->needs[beam][pair->slots[beam]] = true;
    }
    return true;
}

void madwarp_luminosities_update(madwarp_luminosities *self)
{
    double total = 0;
    for (int subprocess = 0; subprocess < self->subprocess_count; subprocess++)
        self->values[subprocess] = 0;
    for (const madwarp_parton_pair *pair = self->pairs; pair < self->pairs + self->pair_count; pair++) {
        const double product = fabs(self->densities[0][pair->slots[0]] * self->densities[1][pair->slots[1]]);
        self->values[pair->subprocess] += product;
        total += product;
    }
    const double least = LEAST_SHARE * total / self->subprocess_count;
    for (int subprocess = 0; subprocess < self->subprocess_count; subprocess++)
        self->values[subprocess] = isnormal(least) ? self->values[subprocess] + least : 1;
}

/* Half the sum of the transverse masses. */
double madwarp_luminosity_scale(const momentum *outgoing, int count)
{
    double sum = 0;
    for (const momentum *leg = outgoing; leg < outgoing + count; leg++)
        sum += sqrt(fabs((leg->e + leg->z) * (leg->e - leg->z)));
    return fmax(sum / 2, LEAST_SCALE);
}
