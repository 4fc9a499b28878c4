/* Estimates of the parton luminosities of a group's subprocesses, by which one of them is chosen. */
#ifndef MADWARP_PHYSICS_SAMPLING_LUMINOSITY_H
#define MADWARP_PHYSICS_SAMPLING_LUMINOSITY_H

#include "physics/momentum.h"

#include <stdbool.h>
#include <stddef.h>

/* Five antiquarks, the gluon and five quarks, each with its slot. */
enum { MADWARP_PARTONS = 11, MADWARP_GLUON_SLOT = 5 };

typedef struct madwarp_parton_pair {
    int subprocess, slots[2];
} madwarp_parton_pair;

/* Densities are taken from the cell in which x and the scale lie: a quarter of an octave in x / (1 - x), by
 * an octave in the scale. */
enum { MADWARP_X_CELLS = 128, MADWARP_SCALE_CELLS = 12 };

typedef struct madwarp_density_cell {
    bool is_known;
    float densities[MADWARP_PARTONS];
} madwarp_density_cell;

/* Beams count from 0. `parton` is a PDG code, with 0 for the gluon. */
typedef double madwarp_density_source(int beam, int parton, double x, double scale);

/* The caller sets `source`, gives `pairs` room for all that it adds and `values` for each subprocess, and
 * clears the rest. */
typedef struct madwarp_luminosities {
    madwarp_density_source *source;
    madwarp_parton_pair *pairs;
    size_t pair_count;
    int subprocess_count;
    bool needs[2][MADWARP_PARTONS]; /* by beam and slot */
    double *values;
    madwarp_density_cell cells[2][MADWARP_SCALE_CELLS][MADWARP_X_CELLS];
} madwarp_luminosities;

/* The PDG codes of one initial state. False for any other parton than those above. */
bool madwarp_luminosities_add(madwarp_luminosities *self, int subprocess, int first_code, int second_code);

/* Sets `values`, each of which is positive, from each beam's x and scale alone. */
void madwarp_luminosities_update(madwarp_luminosities *self, const double x[2], const double scales[2]);

/* A factorisation scale near to any usual one, in GeV. */
double madwarp_luminosity_scale(const momentum *outgoing, int count);

#endif
