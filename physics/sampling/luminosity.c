#include "physics/sampling/luminosity.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { GLUON = 21 };

/* A density that vanishes in a cell may not for the event itself. So each subprocess keeps this
 * share of the mean luminosity. */
static const double LEAST_SHARE = 1e-3;

/* In GeV, and well above the threshold of the bottom quark's density. */
enum { LEAST_SCALE = 10 };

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

/* Cells are numbered by the leading bits of a positive float, which grow with it. */
typedef union float_bits {
    float value;
    int32_t bits;
} float_bits;

typedef struct cell_axis {
    float_bits start;
    int count, ignored_bits;
} cell_axis;

static const cell_axis ODDS = {{0x1p-24F}, MADWARP_X_CELLS, FLT_MANT_DIG - 3};
static const cell_axis SCALES = {{LEAST_SCALE}, MADWARP_SCALE_CELLS, FLT_MANT_DIG - 1};

static int cell_on(cell_axis axis, double value)
{
    const float_bits number = {(float)value};
    const int cell =
        number.value > axis.start.value ? (number.bits - axis.start.bits) >> axis.ignored_bits : 0;
    return cell < axis.count ? cell : axis.count - 1;
}

static double start_of(cell_axis axis, int cell)
{
    return (float_bits){.bits = axis.start.bits + (cell << axis.ignored_bits)}.value;
}

/* A cell has the densities of its highest x and lowest scale, so it reaches no further towards the ends of a
 * PDF's grid than its trials do. */
static const float *densities_near(madwarp_luminosities *self, int beam, double x, double scale)
{
    const int x_cell = cell_on(ODDS, x < 1 ? x / (1 - x) : INFINITY), scale_cell = cell_on(SCALES, scale);
    madwarp_density_cell *cell = &self->cells[beam][scale_cell][x_cell];
    if (!cell->is_known) {
        const double odds = start_of(ODDS, x_cell + 1);
        for (int slot = 0; slot < MADWARP_PARTONS; slot++)
            if (self->needs[beam][slot])
                cell->densities[slot] = (float)fabs(self->source(
                    beam, slot - MADWARP_GLUON_SLOT, odds / (1 + odds), start_of(SCALES, scale_cell)));
        cell->is_known = true;
    }
    return cell->densities;
}

void madwarp_luminosities_update(madwarp_luminosities *self, const double x[2], const double scales[2])
{
    const float *first = densities_near(self, 0, x[0], scales[0]),
                *second = densities_near(self, 1, x[1], scales[1]);
    double total = 0;
    for (int subprocess = 0; subprocess < self->subprocess_count; subprocess++)
        self->values[subprocess] = 0;
    for (const madwarp_parton_pair *pair = self->pairs; pair < self->pairs + self->pair_count; pair++) {
        const double product = (double)first[pair->slots[0]] * second[pair->slots[1]];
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
    return sum / 2;
}
