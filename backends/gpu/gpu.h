/* The GPU backend: the host's side, which is the same for every platform. */
#ifndef MADWARP_BACKENDS_GPU_GPU_H
#define MADWARP_BACKENDS_GPU_GPU_H

#include "backends/gpu/layout.h"

/* What to open: a vendor's card, or with a NULL vendor the emulator. */
typedef struct gpu_choice {
    const platform *vendor;
    const void *image;
    const char *precision;
    gpu_options options;
} gpu_choice;

/* program.c */
backend *gpu_open(const gpu_choice *choice, madwarp_error *error);

/* automatic.c: starts on `cpu`, and moves to the GPU once that pays. */
backend *automatic_open(const backend *cpu, const gpu_choice *choice, madwarp_error *error);

#endif
