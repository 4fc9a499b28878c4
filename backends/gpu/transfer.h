/* A part of a batch on its way to the device and back.
 *
 * A device reads only host memory whose pages cannot move. So a part's arrays are *packed* into pinned
 * memory, laid out as they will be on the device. One core does that several times more slowly than the bus
 * carries them, so the largest arrays of a large batch are *locked* where they lie, and sent from there. */
#ifndef MADWARP_BACKENDS_GPU_TRANSFER_H
#define MADWARP_BACKENDS_GPU_TRANSFER_H

#include "backends/backend.h"
#include "backends/gpu/device.h"
#include "backends/gpu/work.h"

/* A lock lasts for one batch, unless the caller has promised to keep the array. */
typedef enum route { ROUTE_PACKED, ROUTE_LOCKED, ROUTE_KEPT } route;

typedef struct transfer {
    const selection *events;
    const plan_header *header;
    size_t first, count; /* positions in the selection */
    route routes[LOCKABLE_COUNT];
} transfer;

/* The inputs start the packed memory, and the outputs follow them. */
typedef struct transfer_size {
    size_t inputs, outputs;
} transfer_size;

transfer_size transfer_measure(const transfer *self);

/* Replaces the locks on the `kept` ranges by locks on the `wanted` ones, as far as the device agrees. */
void transfer_keep(host_range *kept, const host_range *wanted, device *card);

/* Chooses the routes of a whole selection, for its parts to take over. Arrays outside the `kept` ranges are
 * locked if that pays, given an event's flops. */
void transfer_lock(transfer *whole, device *card, const host_range *kept, long flops);
void transfer_unlock(const transfer *whole, device *card);

/* Points the work's batch and helicity weights to their places in the packed memory at `on_device`. */
void transfer_describe(const transfer *self, char *on_device, gpu_work *work);

/* Starts the copies of all inputs. */
int transfer_send(const transfer *self, device *card, int stream, char *pinned, char *on_device,
                  madwarp_error *error);
void transfer_unpack(const transfer *self, const char *pinned);

#endif
