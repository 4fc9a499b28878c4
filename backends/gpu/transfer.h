/* A part of a batch on its way to the device and back. Its arrays are packed, so one copy goes each way. */
#ifndef MADWARP_BACKENDS_GPU_TRANSFER_H
#define MADWARP_BACKENDS_GPU_TRANSFER_H

#include "backends/backend.h"

typedef struct transfer {
    const selection *events;
    const plan_header *header;
    size_t first, count; /* positions in the selection */
} transfer;

/* The inputs start the packed memory, and the outputs follow them. */
typedef struct transfer_size {
    size_t inputs, outputs;
} transfer_size;

transfer_size transfer_measure(const transfer *self);

/* Fills `pinned`, and describes the same arrays at `on_device`. */
void transfer_pack(const transfer *self, char *pinned, char *on_device, madwarp_batch *batch,
                   const double **helicity_weights);
void transfer_unpack(const transfer *self, const char *pinned);

#endif
