/* The reference backend: one event and one helicity at a time, straight from the plan. */
#ifndef MADWARP_BACKENDS_REFERENCE_REFERENCE_H
#define MADWARP_BACKENDS_REFERENCE_REFERENCE_H

#include "backends/backend.h"

extern const backend reference_backend;

#endif
