/* Estimates of the parton luminosities of a group's subprocesses, by which one of them is chosen. */
#ifndef MADWARP_PHYSICS_SAMPLING_LUMINOSITY_H
#define MADWARP_PHYSICS_SAMPLING_LUMINOSITY_H

#include "physics/momentum.h"

#include <stdbool.h>
#include <stddef.h>

/* Five antiquarks, the gluon and five quarks, each with its slot. */
enum { MADWARP_PARTONS = 11, MADWARP_GLUON_SLOT = 5 };

/* The PDG code, with 0 for the gluon. */
static inline int madwarp_parton_in(int slot)
{
    return slot - MADWARP_GLUON_SLOT;
}

typedef struct madwarp_parton_pair {
    int subprocess, slots[2];
} madwarp_parton_pair;

/* The caller gives `pairs` room for all that it adds, and `values` for each subprocess. */
typedef struct madwarp_luminosities {
    madwarp_parton_pair *pairs;
    size_t pair_count;
    int subprocess_count;
    bool needs[2][MADWARP_PARTONS]; /* by beam and slot: the densities that the caller must fill in */
    double densities[2][MADWARP_PARTONS];
    double *values;
} madwarp_luminosities;

/* The PDG codes of one initial state. False for any other parton than those above. */
bool madwarp_luminosities_add(madwarp_luminosities *self, int subprocess, int first_code, int second_code);

/* From `densities` to `values`, each of which is positive. */
void madwarp_luminosities_update(madwarp_luminosities *self);

/* A factorisation scale near to any usual one, in GeV. */
double madwarp_luminosity_scale(const momentum *outgoing, int count);

#endif
